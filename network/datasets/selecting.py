"""Which rows a recipe takes, and for which period, before any address is looked at."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from network.formats.link_columns import ANCHOR, EMBED
from network.method.columns import by_value, each, is_any
from network.method.errors import InputError
from network.method.naming import Naming
from network.method.origins import as_address
from network.method.parallel import in_parallel
from network.method.recipes import Recipe
from network.method.result import tuples

from .filtering import ColumnFilter
from .parts import Json, Part, Source

CODE = pa.int16()
KEPT = 0
OTHER_HARVEST = "in the smaller of a site’s harvests"


class Reasons:
    """Why links are dropped, each with a number from 1."""

    def __init__(self) -> None:
        self.codes: dict[str, int] = {}
        self._lock = threading.Lock()

    def code(self, words: str) -> int:
        with self._lock:
            return self.codes.setdefault(words, len(self.codes) + 1)

    def where(self, mask: pa.Array, words: str) -> pa.Array:
        return pc.if_else(mask, pa.scalar(self.code(words), CODE), pa.scalar(None, CODE))


class Selected(NamedTuple):
    reasons: pa.Array  # null for the rows that go on
    periods: pa.Array
    days: list[date]  # the first and last of those


@dataclass
class Harvest:
    site: str
    name: str
    rows: int = 0  # that pass the filters
    start: date | None = None
    source: int = 0


class Selection:
    def __init__(
        self, recipe: Recipe, sources: Sequence[Source], naming: Naming, reasons: Reasons
    ) -> None:
        self._recipe, self._naming, self._reasons = recipe, naming, reasons
        self._filters = [
            {one: ColumnFilter(one, source) for one in recipe.filters} for source in sources
        ]
        self._is_dated = bool(recipe.since or recipe.until or recipe.series in ("month", "year"))
        for source in sources:
            if self._is_dated and "date" not in source.contents["roles"]:
                raise InputError(f"{source.title} has no dates, so it cannot be cut by date.")
        self.harvests: dict[str, Harvest] = {}
        self.twice: list[Json] = []
        self._smaller: set[str] = set()

    def survey(self, parts: Sequence[Part]) -> None:
        """Find each harvest's size and start, and the sites that were harvested twice."""
        for part, found in zip(parts, in_parallel(self._harvests_in, parts), strict=True):
            for key, rows, start in found:
                site, _, name = key.partition("\x1f")
                harvest = self.harvests.setdefault(key, Harvest(site, name, source=part.source))
                harvest.rows += rows
                harvest.start = min(filter(None, (harvest.start, start)), default=None)
        rivals = defaultdict(list)
        starts = pa.array([harvest.start for harvest in self.harvests.values()], pa.date32())
        is_out = pc.is_valid(
            pc.coalesce(pa.nulls(len(starts), CODE), *self._by_date(starts))
        ).to_pylist()
        periods = self._periods(starts, 0).to_pylist()
        for (key, harvest), out, period in zip(self.harvests.items(), is_out, periods, strict=True):
            if harvest.rows and not out:
                rivals[
                    harvest.site, harvest.source if self._recipe.series == "dataset" else period
                ].append(key)
        for (site, _), keys in sorted(rivals.items()):
            if len(keys) > 1:
                ranked = sorted(
                    keys,
                    key=lambda key: (
                        -self.harvests[key].rows,
                        self.harvests[key].start or date.min,
                        key,
                    ),
                )
                self._smaller.update(ranked[1:] * self._recipe.one_harvest)
                facts = map(self.harvests.__getitem__, ranked)
                self.twice.append(
                    {
                        "site": site,
                        "harvests": [[h.name, h.rows, str(h.start or "")] for h in facts],
                    }
                )

    def _harvests_in(self, part: Part) -> list[tuple[str, int, date | None]]:
        if (keys := self._harvest_keys(part)) is None:
            return []
        days = part.read("date").get("date", pa.nulls(len(keys), pa.date32()))
        passes = pc.is_null(
            pc.coalesce(pa.nulls(len(keys), CODE), *self._by_filters(part, len(keys)))
        )
        rows = pa.table({"key": keys, "passes": passes, "day": days}).filter(pc.is_valid(keys))
        found = rows.group_by("key", use_threads=False).aggregate(
            [("passes", "sum"), ("day", "min")]
        )
        return list(tuples(found, "key", "passes_sum", "day_min"))

    def _harvest_keys(self, part: Part) -> pa.Array | None:
        """With no site ids, a site is its pages' host."""
        if "harvest" not in (columns := part.read("site", "harvest")):
            return None
        sites = columns.get("site")
        if sites is None or is_any(pc.equal(sites, "")):
            hosts = by_value(
                part.read("source_origin")["source_origin"], each(self._host, pa.string())
            )
            sites = hosts if sites is None else pc.if_else(pc.equal(sites, ""), hosts, sites)
        keys = pc.binary_join_element_wise(sites, columns["harvest"], "\x1f")
        return pc.if_else(pc.equal(columns["harvest"], ""), None, keys)

    def _host(self, origin: str) -> str:
        actor = self._naming.name(as_address(origin)).actor
        return actor.name if actor else origin

    def __call__(self, part: Part, size: int) -> Selected:
        columns = part.read("problem", "kind", "date")
        days, found = columns.get("date", pa.nulls(size, pa.date32())), [pa.nulls(size, CODE)]
        if "problem" in columns:
            found.append(by_value(columns["problem"], each(self._reasons.code, CODE)))
        found += self._by_filters(part, size)
        if self.harvests and (keys := self._harvest_keys(part)) is not None:
            keys = keys.dictionary_encode()
            # All of a harvest belongs to the day on which it began.
            days = pc.coalesce(
                by_value(keys, each(lambda key: self.harvests[key].start, pa.date32())), days
            )
            is_smaller = by_value(keys, each(self._smaller.__contains__, pa.bool_()))
            found.append(self._reasons.where(is_smaller, OTHER_HARVEST))
        found += self._by_date(days)
        if "kind" in columns:
            found.append(by_value(columns["kind"], each(self._by_kind, CODE)))
        reasons = pc.coalesce(*found)
        span = pc.min_max(days.filter(pc.is_null(reasons))).as_py().values()
        return Selected(reasons, self._periods(days, part.source), list(filter(None, span)))

    def _by_filters(self, part: Part, size: int) -> list[pa.Array]:
        return [
            self._reasons.where(pc.invert(test.holds(part, size)), f"fails the filter: {one}")
            for one, test in self._filters[part.source].items()
        ]

    def _by_date(self, days: pa.Array) -> list[pa.Array]:
        since, until, where = self._recipe.since, self._recipe.until, self._reasons.where
        return [
            *([where(pc.is_null(days), "has no date that can be read")] if self._is_dated else ()),
            *([where(pc.less(days, since), f"before {since}")] if since else ()),
            *([where(pc.greater(days, until), f"after {until}")] if until else ()),
        ]

    def _by_kind(self, kind: str) -> int | None:
        if not kind or self._recipe.kind in (kind, "all"):
            return None
        return self._reasons.code(f"an {kind}" if kind in (ANCHOR, EMBED) else "of an unknown kind")

    def _periods(self, days: pa.Array, source: int) -> pa.Array:
        """A year, a year and its month as 201009, or the number of a dataset."""
        if self._recipe.series not in ("month", "year"):
            return pa.repeat(
                pa.scalar(source * (self._recipe.series == "dataset"), pa.int32()), len(days)
            )
        months = self._recipe.series == "month"
        return by_value(
            days, each(lambda day: day.year * 100 + day.month if months else day.year, pa.int32())
        ).fill_null(0)
