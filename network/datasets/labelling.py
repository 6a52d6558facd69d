"""Giving each link its two actors, its period, and the reason if it is dropped.

A part's labels stand row for row in a file of their own. All that follows reads those numbers.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from network.method.addresses import Rejected
from network.method.bulk_naming import BulkNaming, stems
from network.method.columns import by_value, each, is_any, numbers
from network.method.naming import read_cell
from network.method.origins import as_address
from network.method.parallel import in_parallel
from network.method.recipes import Recipe
from network.method.result import ENDS

from . import parts
from .parts import Part, Report
from .selecting import CODE, KEPT, Reasons, Selection

GROUP_PARTS = 24  # whose distinct origins are in memory together
UNDECLARED = {end: f"its {end} is not a declared actor" for end in ENDS}
SELF_LINK = "a link from an actor to itself"


class _End(NamedTuple):
    """One end of a part's links, as far as their origins tell."""

    actors: pa.Array
    needs_path: pa.Array
    stems: pa.DictionaryArray  # of those that do


def label_path(folder: Path, number: int) -> Path:
    return folder / f"{number}.labels"


def write_labels(path: Path, labels: dict[str, pa.Array]) -> None:
    parts.write(path, pa.table(labels), plain=("target", "page"))


class Labelling:
    def __init__(
        self, recipe: Recipe, bulk: BulkNaming, selection: Selection, reasons: Reasons
    ) -> None:
        self._recipe, self._bulk, self._selection, self._reasons = recipe, bulk, selection, reasons
        self.days: dict[int, list[date]] = defaultdict(list)  # of each dataset's selected rows
        self.sites: set[int] = set()  # the actors that links come from

    def run(self, all_parts: Sequence[Part], folder: Path, report: Report) -> None:
        for start in range(0, len(all_parts), GROUP_PARTS):
            report("Finding the actors", start / len(all_parts))
            group = all_parts[start : start + GROUP_PARTS]
            actors = self._actors(group)
            tasks: Iterator[Any] = (
                (label_path(folder, start + n), part, *actors[2 * n : 2 * n + 2])
                for n, part in enumerate(group)
            )
            for _ in in_parallel(lambda task: self._label(*task), tasks):
                pass

    def _actors(self, group: Sequence[Part]) -> list[pa.Array]:
        """For each part, its sources' numbers and then its targets'."""
        ends = [(part, end) for part in group for end in ENDS]
        origins = list(in_parallel(lambda one: one[0].read(f"{one[1]}_origin").popitem()[1], ends))
        by_origin = self._bulk.number([column.dictionary for column in origins], as_address)
        tasks = (
            (*end, column.indices, *found)
            for end, column, found in zip(ends, origins, by_origin, strict=True)
        )
        found = list(in_parallel(lambda task: _by_origin(*task), tasks))
        del origins, by_origin
        by_path = self._bulk.number([end.stems.dictionary for end in found])
        return [
            pc.replace_with_mask(end.actors, end.needs_path, actors.take(end.stems.indices))
            if len(end.stems)
            else end.actors
            for end, (actors, _) in zip(found, by_path, strict=True)
        ]

    def _label(self, path: Path, part: Part, sources: pa.Array, targets: pa.Array) -> None:
        selected, ends = (
            self._selection(part, len(sources)),
            dict(zip(ENDS, (sources, targets), strict=True)),
        )
        found = [selected.reasons, *(self._rejections(end, actors) for end, actors in ends.items())]
        if not self._recipe.self_links:
            found.append(self._reasons.where(pc.equal(sources, targets), SELF_LINK))
        if self._recipe.only_declared:
            declared = len(self._bulk.naming.rule.declared)
            found += [
                self._reasons.where(pc.greater_equal(ends[end], declared), UNDECLARED[end])
                for end in ENDS
            ]
        labels = ends | {
            "reason": pc.coalesce(*found, pa.scalar(KEPT, CODE)),
            "period": selected.periods,
            "is_selected": pc.is_null(selected.reasons),
        }
        labels |= part.read("weight")
        if self._recipe.weight == "pages":
            labels["page"] = _pages(part)
        write_labels(path, labels)
        self.days[part.source] += selected.days
        self.sites.update(pc.unique(sources.filter(pc.greater_equal(sources, 0))).to_pylist())

    def _rejections(self, end: str, actors: pa.Array) -> pa.Array:
        codes = [
            None,
            *(
                self._reasons.code(f"its {end} is rejected: {words}")
                for words in self._bulk.reasons
            ),
        ]
        return pa.array(codes, CODE).take(pc.negate(pc.min_element_wise(actors, 0)))


def _by_origin(part: Part, end: str, places: pa.Array, actors: pa.Array, depths: pa.Array) -> _End:
    depths = depths.take(places)
    needs_path, cut = pc.greater(depths, 0), pa.array([], pa.string()).dictionary_encode()
    if is_any(needs_path):
        long = part.read(end)[end].filter(needs_path).cast(pa.string()).dictionary_encode()
        firsts = pc.index_in(numbers(len(long.dictionary)), long.indices)
        cut = (
            stems(long.dictionary, depths.filter(needs_path).take(firsts))
            .dictionary_encode()
            .take(long.indices)
        )
    return _End(actors.take(places), needs_path, cut)


def page_key(text: str) -> str:
    try:
        return read_cell(text).key
    except Rejected:
        return text


def _pages(part: Part) -> pa.Array:
    """A number that all spellings of a page share. It need only differ within one edge."""
    columns = part.read("page", "source")
    return by_value(
        columns.get("page", columns["source"]), each(lambda text: hash(page_key(text)), pa.int64())
    )
