"""A dataset standing in for the live web, as it was on some day."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from network.formats.link_columns import ANCHOR
from network.method.addresses import Address, Rejected
from network.method.colink import Findings, locate
from network.method.columns import each, encoded, is_any
from network.method.naming import read_cell
from network.method.pages import Outcome, Page
from network.method.reading import Reader
from network.method.settings import Settings

from . import parts
from .labelling import page_key
from .parts import Json, Report, Source
from .revisits import UNRESOLVED


def crawl(
    source: Source, starts: Sequence[Address], settings: Settings, day: date, report: Report
) -> Findings:
    """The method says which pages it lacks, as it does for the crawler."""
    web = _PastWeb(source, day)
    reader = Reader(settings, lambda address: web.pages.get(address.key))
    while not (findings := locate(starts, reader)).complete:
        done = next(n for n, one in enumerate(findings.passes) if one.lacking)
        report(settings.pass_names[done], done / len(findings.passes))
        web.look_up([address for one in findings.passes for address in one.lacking])
    return findings


class _PastWeb:
    def __init__(self, source: Source, day: date) -> None:
        self.pages: dict[str, Page] = {}
        self._day = day
        self._links = [part.path for part in parts.parts_of([source])]
        self._captures = sorted(source.folder.glob("*.captures"))
        self._keys: dict[Path, pa.Array] = {}

    def look_up(self, addresses: Sequence[Address]) -> None:
        wanted = pa.array({address.key for address in addresses}, pa.string())
        links = self._rows(self._links, wanted, "target", "text", "kind", "problem")
        captures = self._rows(
            self._captures, wanted, "outcome", "detail", "redirect", "frames", "title", "modified"
        )
        for address in addresses:
            self.pages[address.key] = self._page(address, links[address.key], captures[address.key])

    def _rows(
        self, paths: Sequence[Path], wanted: pa.Array, *columns: str
    ) -> dict[str, list[Json]]:
        found = defaultdict(list)
        for path in paths:
            if path not in self._keys:
                self._keys[path] = each(page_key, pa.string())(_sources(path).dictionary)
            if is_any(is_wanted := pc.is_in(self._keys[path], wanted)):
                places = _sources(path).indices
                rows = pa.table(parts.read(path, "date", *columns) | {"place": places}).filter(
                    is_wanted.take(places)
                )
                for key, row in zip(
                    self._keys[path].take(rows["place"]).to_pylist(), rows.to_pylist(), strict=True
                ):
                    found[key].append(row)
        return found

    def _page(self, address: Address, links: list[Json], captures: list[Json]) -> Page:
        """From the capture nearest in time: of two, the earlier, and the one that could be read."""

        def distance(row: Json) -> tuple[int, bool, bool]:
            days = (row["date"] - self._day).days if row.get("date") else 10**6
            return abs(days), days > 0, row.get("outcome", Outcome.READ) != Outcome.READ

        # A redirect to another spelling of the same page says nothing of that page.
        captures = [
            c
            for c in captures
            if c["outcome"] != UNRESOLVED and page_key(c["redirect"]) != address.key
        ]
        if not (nearest := min(captures + links, key=distance, default=None)):
            return Page(address.url, Outcome.NOT_VISITED, "not in the dataset")
        day = nearest.get("date")
        own = (row for row in links if row.get("date") == day and not row.get("problem"))
        return Page(
            address.url,
            Outcome(nearest.get("outcome", Outcome.READ)),
            nearest.get("detail", ""),
            hops=nearest.get("redirect", "").split(),
            base=address.url,
            links=[
                (_absolute(row["target"]), " ".join(row.get("text", "").split()))
                for row in own
                if row.get("kind", "") in (ANCHOR, "")
            ],
            frames=nearest.get("frames", "").splitlines(),
            title=nearest.get("title", ""),
            modified=nearest.get("modified"),
            fetched=day and int(datetime.combine(day, time(12), UTC).timestamp()),
        )


def _sources(path: Path) -> pa.DictionaryArray:
    return encoded(parts.read(path, "source")["source"])


def _absolute(cell: str) -> str:
    """A table's `b.org` is a host, where a page's would be a path."""
    try:
        return read_cell(cell).url
    except Rejected:
        return cell
