"""Checking a network against the rows that it was cut from."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from network.formats.link_rows import OTHER
from network.formats.tables import as_cells, write_batches, write_table
from network.method.actors import ActorRule
from network.method.columns import is_any
from network.method.parallel import in_parallel
from network.method.recipes import Recipe
from network.method.result import ENDS, among

from . import database, operations, parts
from .cutting import NAMES
from .labelling import UNDECLARED, label_path
from .models import Slice
from .parts import Json, Part
from .selecting import CODE, KEPT

LINK_COLUMNS = ("source", "destination", "shortened", "knownblog", "date")


class Rows:
    def __init__(self, piece: Slice) -> None:
        self._cut, self._period = piece.cut, piece.period
        self._names = parts.read(self._cut.path / NAMES)["name"]
        # Links to unknown actors belong in the export and among the candidates, kept or not.
        self._citing = [KEPT, (self._cut.ledger or {})["reasons"].get(UNDECLARED["target"], KEPT)]

    @cached_property
    def _declared(self) -> int:
        """Their number. They are the first actors."""
        return len(ActorRule(Recipe.from_json(self._cut.recipe).declared).declared)

    def _labelled(self) -> Iterator[tuple[Part, dict[str, pa.Array]]]:
        found = list(enumerate(parts.parts_of(operations.sources(self._cut))))
        return in_parallel(
            lambda one: (
                one[1],
                parts.read(label_path(self._cut.path, one[0]), *ENDS, "reason", "period"),
            ),
            found,
        )

    def _mask(self, labels: dict[str, pa.Array], reasons: list[int]) -> pa.Array:
        return pc.and_(
            pc.equal(labels["period"], self._period),
            pc.is_in(labels["reason"], pa.array(reasons, CODE)),
        )

    def of_edge(
        self, sources: Collection[str], targets: Collection[str], shown: slice
    ) -> tuple[list[Json], int]:
        """Some of the rows that make an edge, and how many there are."""
        ends = [
            pc.indices_nonzero(among(self._names, names)).cast(pa.int32())
            for names in (sources, targets)
        ]
        rows, total = list[Json](), 0
        for part, labels in self._labelled():
            joins = pc.and_(
                *(pc.is_in(labels[end], actors) for end, actors in zip(ENDS, ends, strict=True))
            )
            places = pc.indices_nonzero(pc.and_(joins, self._mask(labels, [KEPT])))
            if len(wanted := places[max(0, shown.start - total) : max(0, shown.stop - total)]):
                rows += map(_with_others, part.rows(wanted))
            total += len(places)
        return rows, total

    def write_links(self, out: BinaryIO) -> None:
        names = as_cells(self._names)

        def batches() -> Iterator[list[pa.Array]]:
            for part, labels in self._labelled():
                if is_any(mask := self._mask(labels, self._citing)):
                    raw, (sources, targets) = (
                        part.read("target", "date"),
                        (labels[end].filter(mask) for end in ENDS),
                    )
                    days = raw.get("date", pa.nulls(len(mask), pa.date32())).filter(mask)
                    known = pc.less(targets, self._declared).cast(pa.int8())
                    written = as_cells(pc.utf8_trim_whitespace(raw["target"].filter(mask)))
                    yield [
                        names.take(sources),
                        written,
                        names.take(targets),
                        as_cells(known),
                        as_cells(days),
                    ]

        write_batches(LINK_COLUMNS, batches(), out)

    def write_candidates(self, out: BinaryIO) -> None:
        write_table(self.candidates(), out)

    def candidates(self) -> pa.Table:
        """The targets that are not declared, by the number of actors that cite them."""
        path = self._cut.path / f"{self._period}.candidates"
        if not path.exists():
            with database.connection(self._cut.path) as query:
                counts = query.sql(
                    """SELECT target, count(DISTINCT source) AS actors, count(*) AS links
                       FROM read_parquet($1, union_by_name = true)
                       WHERE period = $2 AND reason IN $3
                         AND target >= $4 AND source <> target GROUP BY 1""",
                    params=[
                        list(map(str, self._cut.path.glob("*.labels"))),
                        self._period,
                        self._citing,
                        self._declared,
                    ],
                ).to_arrow_table()
            table = pa.table(
                {
                    "Actor": self._names.take(counts["target"]),
                    "Citing actors": counts["actors"],
                    "Links": counts["links"],
                }
            )
            parts.write(
                path,
                table.sort_by(
                    [
                        ("Citing actors", "descending"),
                        ("Links", "descending"),
                        ("Actor", "ascending"),
                    ]
                ),
            )
        return pa.table(parts.read(path))


def _with_others(row: Json) -> Json:
    own = {
        name: row[name] for name in ("kind", "weight", "site", "harvest", "page") if row.get(name)
    }
    return row | {
        "others": own
        | {name.removeprefix(OTHER): v for name, v in row.items() if name.startswith(OTHER) and v}
    }
