"""A result seen at an authority threshold. Every map, table and export reads such a view."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import pyarrow as pa
import pyarrow.compute as pc

from . import categories
from .result import About, Result, Role

CORE, PERIPHERY, PROSPECT = "core", "periphery", "prospect"
HEAT_HALF_LIFE_DAYS = 30


@dataclass(frozen=True)
class Network:
    result: Result
    title: str
    threshold: int
    actors: pa.Table  # the result's columns and `ring`: the core, then the periphery, best first
    edges: pa.Table

    @property
    def about(self) -> About:
        return self.result.about

    def ring(self, ring: str) -> pa.Table:
        return self.actors.filter(pc.equal(self.actors["ring"], ring))

    @cached_property
    def colours(self) -> dict[str, str]:
        # Taken from the whole result, so that no colour changes with the threshold.
        return categories.colours(pc.unique(self.result.actors["category"]).to_pylist())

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
    result: Result, threshold: int | None = None, *, title: str = "", prospects: bool = False
) -> Network:
    """Core actors below the threshold go to the periphery, and stay while they touch the core."""
    actors, edges = result.actors, result.edges
    least = result.about.settings.least_threshold
    threshold = least if threshold is None else max(threshold, least)
    is_core = pc.and_(
        pc.equal(actors["role"], Role.CORE), pc.greater_equal(actors["authority"], threshold)
    )
    is_prospect = pc.equal(actors["role"], Role.PROSPECT)
    core = actors.filter(is_core)
    touches = pc.or_(*(pc.is_in(edges[end], core["name"]) for end in ("source", "target")))
    if not prospects:
        unread = actors["name"].filter(is_prospect)
        touches = pc.and_not(touches, pc.is_in(edges["target"], unread))
    edges = edges.filter(touches)
    linked = pc.or_(*(pc.is_in(actors["name"], edges[end]) for end in ("source", "target")))
    outside = pc.and_not(linked, is_core)
    rings = {
        CORE: core,
        PERIPHERY: actors.filter(pc.and_not(outside, is_prospect)),
        PROSPECT: actors.filter(pc.and_(outside, is_prospect)),
    }
    tables = [t.append_column("ring", pa.repeat(ring, len(t))) for ring, t in rings.items()]
    return Network(result, title, threshold, pa.concat_tables(tables), edges)
