"""Two years of the demo web as a library's link table, with the dirt that real ones have."""

import random
from collections.abc import Iterator

from .pages import ORGANISATIONS, Organisation, links_of

TITLE = "The Orra barrage in 2024 and 2025 (fictional example)"
_HEADER = "page URL", "URL found", "type", "date", "site id", "harvest id"
_SPELLINGS = "http://{}", "https://www.{}", "http://www2.{}"


def link_table() -> bytes:
    national = [one for one in ORGANISATIONS if not one.town]
    rows = [
        row
        for year in (2024, 2025)
        for site, one in enumerate(national, 1)
        for row in _harvests(one, site, year)
    ]
    return "".join("\t".join(row) + "\n" for row in [_HEADER, *rows]).encode()


def _harvests(one: Organisation, site: int, year: int) -> Iterator[tuple[str, ...]]:
    dice, home = random.Random(f"{one.name} {year}"), f"http://{one.name}.example"
    found = [(f"{home}/", f"{home}/logo.png", "embed"), (f"{home}/", f"{home}/news", "anchor")]
    found.append((f"{home}/news", "javascript://Print this page", "anchor"))
    # Half of the sites change their links in the second year.
    for path, cited in links_of(one, str(year) * (year > 2024 and site % 2)).items():
        for other, page in cited:
            address = dice.choice(_SPELLINGS).format(f"{other.name}.example{page}")
            found.append((home + path, address, "anchor"))
    for harvest, rows in enumerate([found, found[:6]][: 1 + (site % 8 == 0)], 1):
        for row in rows:
            yield *row, f"{year}-0{3 * harvest}-{site % 28 + 1:02}", str(site), f"{year}-{harvest}"
