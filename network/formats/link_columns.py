"""Which column of a link table holds what."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from network.method.errors import InputError
from network.method.graphs import web_address
from network.method.wording import listed

from .dates import read_date
from .tables import Row
from .text import printable

ROLES = {
    "source": "Linking page or site",
    "target": "Address found",
    "kind": "Anchor or embed",
    "date": "Date",
    "weight": "Weight",
    "site": "Site id",
    "harvest": "Harvest id",
    "page": "Page, if the source is a blog",
    "text": "Anchor text",
}
ANCHOR, EMBED = "anchor", "embed"
KINDS = dict.fromkeys(
    ["a", "anchor", "anchors", "a@/href", "area", "href", "hyperlink", "l", "link"], ANCHOR
)
KINDS |= dict.fromkeys(
    ["audio", "css", "e", "embed", "embeds", "embedded", "frame", "iframe"], EMBED
)
KINDS |= dict.fromkeys(["image", "img", "img@/src", "script", "src", "stylesheet", "video"], EMBED)

_OF = "( ?(url|uri|address|page|host|domain|id|name))?"
_TITLES = {  # for each role, in order of preference
    "source": [
        f"(source|src|from|origin|referr?er){_OF}",
        "blog url",
        "(linking )?page( ?url)?",
        "url",
    ],
    "target": [
        f"(target|dest|dst|destination|to){_OF}",
        "post links|url found|found url|(out ?)?links?( ?url)?|href|image url",
        "url",
    ],
    "kind": ["(link )?(kind|type)|anchor or embed"],
    "date": [
        "post date",
        "(crawl |harvest |capture )?(date|day|time ?stamp|date ?time)|year|datum",
    ],
    "weight": ["weight", "count|n|freq(uency)?|strength|(num(ber of)? )?links|link count"],
    "site": ["(web)?site ?id", "(web)?site|seed( id)?"],
    "harvest": ["harvest( ?id)?|crawl( ?id)?|instance( id)?"],
    "page": ["post url"],
    "text": ["anchor( text)?|link text|alt text"],
}
_HEADER_WITHIN = 20


@dataclass
class Layout:
    titles: list[str]
    skipped: int  # lines before the first row
    rows: list[list[str]]  # a sample, each as wide as the titles
    roles: dict[str, str] = field(default_factory=dict)  # the title of each that is present
    doubt: str = ""  # why these roles are only a guess

    def cells(self, title: str) -> list[str]:
        place = self.titles.index(title)
        return [row[place] for row in self.rows if row[place]]

    def share(self, title: str, test: Callable[[str], object]) -> float:
        cells = self.cells(title)[:200]
        return sum(bool(test(cell)) for cell in cells) / max(1, len(cells))

    def mostly(self, title: str, test: Callable[[str], object]) -> bool:
        return self.share(title, test) > 0.5

    def titled(self, wanted: str, name: str) -> str:
        """The column that somebody means, by its title in any case or by its number."""
        numbered = {str(number): title for number, title in enumerate(self.titles, 1)}
        known = numbered | {title.casefold(): title for title in self.titles}
        if (
            wanted in self.titles
            or (wanted := known.get(wanted.casefold().strip(), wanted)) in self.titles
        ):
            return wanted
        raise InputError(f"{name} has no column “{wanted}”. It has {listed(self.titles, most=25)}.")


def lay_out(sample: list[Row], name: str, chosen: Mapping[str, str]) -> Layout:
    """`chosen` overrules what is recognised. An empty choice says that there is no such column."""
    layout, has_header = _frame(sample, name)
    found = _by_title(layout) if has_header else {}
    if not found.keys() >= {"source", "target"}:
        found, layout.doubt = _by_content(layout, found, has_header=has_header)
    for title in layout.titles:
        if title not in found.values() and layout.share(title, _is_kind) > 0.9:
            found.setdefault("kind", title)
    given = {role: title and layout.titled(title, name) for role, title in chosen.items()}
    roles = {role: title for role, title in found.items() if title not in given.values()} | given
    layout.roles = {role: roles[role] for role in ROLES if roles.get(role)}
    if given.keys() >= {"source", "target"}:
        layout.doubt = ""
    if not layout.roles.keys() >= {"source", "target"}:
        layout.doubt = "its source and target were not recognised"
    return layout


def _frame(sample: list[Row], name: str) -> tuple[Layout, bool]:
    """The titles and rows, and whether the titles are the file's own."""
    if not sample or max(len(row.cells) for row in sample) < 2:
        raise InputError(f"{name} is no table of links: it needs a column for each end of a link.")
    for place, (line, cells) in enumerate(sample[:_HEADER_WITHIN]):
        if sum(map(_is_address, cells)) >= 2:
            break
        if sum(map(bool, cells)) > 1 and all(
            any(_fits(end, c) for c in cells) for end in ("source", "target")
        ):
            return _layout(cells, line, sample[place + 1 :]), True
    else:
        place = 1
    # Rows with a broken address may come before the first good one.
    start = max((n for n in range(place) if not any(map(_is_address, sample[n].cells))), default=-1)
    rows = sample[start + 1 :]
    if start >= 0 and sum(map(bool, sample[start].cells)) > 1:
        return _layout(sample[start].cells, sample[start].line, rows), True
    rows = rows or sample
    widths = sorted(len(row.cells) for row in rows)
    return _layout([""] * widths[len(widths) // 2], rows[0].line - 1, rows), False


def _layout(header: list[str], skipped: int, rows: list[Row]) -> Layout:
    titles: list[str] = []
    for number, cell in enumerate(header, 1):
        title = " ".join(printable(cell).split())[:100]
        titles.append(title if title and title not in titles else f"column {number}")
    return Layout(
        titles, skipped, [(row.cells + [""] * len(titles))[: len(titles)] for row in rows]
    )


def _by_title(layout: Layout) -> dict[str, str]:
    # Gephi's Type is no kind of link, and `links` may be addresses or their number.
    tests = {"weight": _is_number, "kind": _is_kind, "target": lambda cell: not _is_number(cell)}
    found: dict[str, str] = {}
    for role, patterns in _TITLES.items():
        fitting = (
            title
            for pattern in patterns
            for title in layout.titles
            if re.fullmatch(pattern, plain(title)) and title not in found.values()
            if role not in tests or not layout.cells(title) or layout.share(title, tests[role])
        )
        found |= {role: title} if (title := next(fitting, "")) else {}
    return found


def _by_content(
    layout: Layout, found: dict[str, str], *, has_header: bool
) -> tuple[dict[str, str], str]:
    addresses = [title for title in layout.titles if layout.share(title, _is_address) >= 0.3]
    found = {role: title for role, title in found.items() if title not in addresses}
    found |= dict(zip(("source", "target"), addresses, strict=False))
    if has_header or len(addresses) != 2:
        return found, "no header says which column links to which"
    rest = [title for title in layout.titles if title not in addresses]
    for title in rest:
        # After the addresses, a short number is more likely a count than a year.
        is_first = layout.titles.index(title) < layout.titles.index(addresses[0])
        if layout.mostly(title, read_date) and (is_first or len(layout.cells(title)[0]) > 7):
            found.setdefault("date", title)
    counts = [
        title for title in rest if title != found.get("date") and layout.mostly(title, _is_number)
    ]
    if counts == layout.titles[-1:] and len(layout.titles) <= 4:
        return found | {"weight": counts[0]}, ""
    return found, "no header says what its numbers are" * bool(counts)


def _fits(role: str, cell: str) -> bool:
    return any(re.fullmatch(pattern, plain(cell)) for pattern in _TITLES[role])


def plain(title: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", title.lower()))


def kind_of(cell: str) -> str:
    word = unicodedata.normalize("NFKC", cell[:30]).strip(" .").lower()
    return KINDS.get(word, word)


def _is_kind(cell: str) -> bool:
    return kind_of(cell) in (ANCHOR, EMBED)


def _is_address(cell: str) -> bool:
    return bool(re.match(r"(?i)https?://", cell) or web_address(cell[:2000]))


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"-?[\d.,' \xa0\u202f]+([eE][-+]?\d+)?", cell))
