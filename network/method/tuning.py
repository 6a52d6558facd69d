"""A result seen at an authority threshold. Every map, table and export reads such a view."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from . import categories
from .parallel import in_parallel
from .result import ENDS, About, Result, Role, marked, places, tuples

CORE, PERIPHERY, PROSPECT = "core", "periphery", "prospect"
HEAT_HALF_LIFE_DAYS = 30
A4_ACTORS = 35
MAX_STEPS = 60


@dataclass(frozen=True, eq=False)
class Network:
    result: Result
    title: str
    threshold: int
    actors: pa.Table  # the result's columns and `ring`: the core, then the periphery, best first
    edges: pa.Table
    is_upload: bool = False  # so that what it says of itself is only the file's word

    @property
    def about(self) -> About:
        return self.result.about

    @cached_property
    def ends(self) -> pa.Table:
        """The places of each edge's ends among `actors`."""
        return places(self.edges, self.actors)

    def ring(self, ring: str) -> pa.Table:
        """A slice, as the actors are in the order of their rings."""
        is_in = pc.equal(self.actors["ring"], ring)
        return self.actors.slice(max(0, pc.index(is_in, True).as_py()), pc.sum(is_in).as_py() or 0)

    @cached_property
    def colours(self) -> dict[str, str]:
        # Taken from the whole result, so that no colour changes with the threshold.
        usual = categories.colours(pc.unique(self.result.actors["category"]).to_pylist())
        return {name: self.about.colours.get(name, colour) for name, colour in usual.items()}

    @cached_property
    def tags(self) -> list[str]:
        pairs = self.actors["tags"].cast(
            pa.list_(pa.struct({"key": pa.string(), "value": pa.string()}))
        )
        return sorted(pc.unique(pc.struct_field(pc.list_flatten(pairs), "key")).to_pylist())

    @property
    def diversity(self) -> int:
        """The number of categories in the core."""
        return len(pc.unique(self.ring(CORE)["category"]))

    @property
    def heat(self) -> float | None:
        """How fresh the core was when it was read, from 0 to 1. With no dates it is unknown."""
        dates = self.ring(CORE)["modified"].drop_null().to_pylist()
        days = [max(0, (self.about.ended - date).total_seconds()) / 86_400 for date in dates]
        return fmean(0.5 ** (age / HEAT_HALF_LIFE_DAYS) for age in days) if days else None


def view(
    result: Result,
    threshold: int | None = None,
    *,
    title: str = "",
    prospects: bool = False,
    is_upload: bool = False,
) -> Network:
    """Core actors below the threshold go to the periphery, and stay while they touch the core."""
    actors, edges = result.actors, result.edges
    least = result.about.least_threshold
    threshold = least if threshold is None else max(threshold, least)
    is_core = pc.and_(
        pc.equal(actors["role"], Role.CORE), pc.greater_equal(actors["authority"], threshold)
    )
    is_prospect = pc.equal(actors["role"], Role.PROSPECT)
    if not pc.any(pc.invert(is_core)).as_py():
        everyone = actors.append_column("ring", pa.repeat(CORE, len(actors)))
        return _with_ends(
            Network(result, title, threshold, everyone, edges, is_upload), result.ends
        )
    touches = pc.or_(*(is_core.take(result.ends[end]) for end in ENDS))
    if not prospects:
        touches = pc.and_not(touches, is_prospect.take(result.ends["target"]))
    ends = result.ends.filter(touches)
    outside = pc.and_not(pc.or_(*(marked(ends[end], len(actors)) for end in ENDS)), is_core)
    rings = {
        CORE: is_core,
        PERIPHERY: pc.and_not(outside, is_prospect),
        PROSPECT: pc.and_(outside, is_prospect),
    }
    tables = [actors.filter(is_in) for is_in in rings.values()]
    shown = pa.concat_tables(
        table.append_column("ring", pa.repeat(ring, len(table)))
        for ring, table in zip(rings, tables, strict=True)
    )
    moved = pc.index_in(actors["name"], shown["name"])
    kept = in_parallel(lambda column: column.filter(touches), edges.columns)
    network = Network(
        result, title, threshold, shown, pa.table(list(kept), schema=edges.schema), is_upload
    )
    return _with_ends(network, pa.table({end: moved.take(ends[end]) for end in ENDS}))


def _with_ends(network: Network, ends: pa.Table) -> Network:
    network.__dict__["ends"] = ends
    return network


class Step(NamedTuple):
    """The core at one threshold."""

    threshold: int
    actors: int
    categories: list[str]


class Tuner:
    """What each threshold would leave of a result's core."""

    def __init__(self, result: Result) -> None:
        self._least = result.about.least_threshold
        core = result.actors.filter(pc.equal(result.actors["role"], Role.CORE))
        self._authorities: list[int] = sorted(core["authority"].to_pylist())
        best = core.group_by("category").aggregate([("authority", "max")])
        highest = dict(tuples(best, "category", "authority_max"))
        self._highest = {c: highest[c] for c in categories.colours(highest) if c in highest}

    def at(self, threshold: int) -> Step:
        actors = len(self._authorities) - bisect_left(self._authorities, threshold)
        return Step(threshold, actors, [c for c, top in self._highest.items() if top >= threshold])

    def keeping_diversity(self, threshold: int) -> int | None:
        """The highest threshold that keeps every category that this one has."""
        return min((top for top in self._highest.values() if top >= threshold), default=None)

    def fitting_a4(self) -> int | None:
        """The lowest threshold that leaves a core, of at most `A4_ACTORS`."""
        excess = self._authorities[:-A4_ACTORS]
        threshold = max(self._least, excess[-1] + 1 if excess else 0)
        return threshold if self.at(threshold).actors else None

    def steps(self, present: int) -> list[Step]:
        """Every threshold up to the highest authority or, if they are many, a spread of them."""
        top = max(self._authorities[-1:] or [0])
        thresholds = set(range(self._least, min(top, self._least + MAX_STEPS) + 1))
        if top > self._least + MAX_STEPS:
            first = MAX_STEPS // 3
            higher = sorted({a for a in self._authorities if a >= self._least + first})
            thresholds = {*range(self._least, self._least + first), top}
            thresholds.update(higher[:: len(higher) // (MAX_STEPS - first) + 1])
        offers = self.keeping_diversity(present), self.fitting_a4(), present, self._least
        return [self.at(one) for one in sorted(thresholds | {t for t in offers if t is not None})]
