"""Several networks of one issue, in order of time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from .alignment import aligned
from .comparison import Change, Run, compare
from .result import Result
from .tuning import Network, view


class Moment(NamedTuple):
    result: Result
    title: str
    label: str  # its date or period, in brief


class Timeline:
    """All are seen at one threshold, so that tuning one cannot pass for a change on the web."""

    def __init__(self, title: str, moments: Sequence[Moment], threshold: int) -> None:
        self.title, self.threshold = title, threshold
        self.labels = [moment.label for moment in moments]
        results = aligned([moment.result for moment in moments])
        self.runs = [
            Run(view(result, threshold, title=moment.title))
            for result, moment in zip(results, moments, strict=True)
        ]

    @cached_property
    def changes(self) -> list[Change | None]:
        """From the run before, for each run."""
        return [None, *(compare(*pair) for pair in pairwise(self.runs))]

    @cached_property
    def whole(self) -> Network:
        """Every actor as at its strongest, and every edge as at its heaviest."""
        networks = [run.network for run in reversed(self.runs)]
        actors = pa.concat_tables(network.actors for network in networks)
        actors = actors.sort_by([("ring", "ascending"), ("authority", "descending")])
        actors = actors.take(pc.index_in(pc.unique(actors["name"]), actors["name"]))
        edges = pa.concat_tables((n.edges for n in networks), promote_options="permissive")
        edges = edges.group_by(["source", "target"], use_threads=False).aggregate(
            [("weight", "max")]
        )
        edges = edges.rename_columns({"weight_max": "weight"})
        result = Result(networks[0].about, actors.drop_columns("ring"), edges)
        return replace(networks[0], result=result, title=self.title, actors=actors, edges=edges)

    def turns(self, place: int) -> dict[str, tuple[str, str]]:
        """What became of each actor in a run, with its remark."""
        return change.by_actor if (change := self.changes[place]) else {}

    def rows(self) -> Iterator[tuple[object, ...]]:
        """Under `COLUMNS`: each actor on a run's map, or gone from its core."""
        for place, run in enumerate(self.runs):
            turns, coverage = self.turns(place), run.unread
            when = place + 1, self.labels[place], run.network.about.ended.isoformat("T", "seconds")
            for name in run.standings | turns:
                standing = run.standings.get(name, ("",) * 4)
                yield *when, name, *standing, coverage.get(name, ""), *turns.get(name, ("", ""))


COLUMNS = ["Run", "Label", "Date", "Actor", "Rank", "Authority", "Ring", "Category"]
COLUMNS += ["Unread", "Change", "Remark"]
