"""From labelled links to the result for each period."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from network.method.actors import Declared
from network.method.bulk_naming import BulkNaming
from network.method.columns import is_any, numbers, whole
from network.method.graphs import plain_actors
from network.method.measures import tally
from network.method.pages import Coverage
from network.method.parallel import in_parallel, together
from network.method.recipes import Recipe
from network.method.result import ENDS, About, Batches, Result, marked

from . import parts
from .labelling import write_labels
from .selecting import CODE, KEPT, Reasons

SORTED_BATCH = 500_000

_KEPT_LINKS = f"""FROM labels JOIN ranks s ON s.actor = source JOIN ranks t ON t.actor = target
    WHERE reason = {KEPT} AND period = $1"""


class Weighing:
    def __init__(
        self, query: duckdb.DuckDBPyConnection, labels: list[Path], recipe: Recipe, bulk: BulkNaming
    ) -> None:
        self._query, self._recipe, self._bulk = query, recipe, bulk
        files = query.read_parquet(
            list(map(str, labels)), union_by_name=True, filename=True, file_row_number=True
        )
        files.create_view("labels")
        links = "sum(coalesce(weight, 1))" if "weight" in files.columns else "count(*)"
        self._weight = {"links": links, "pages": "count(DISTINCT page)", "once": "1::BIGINT"}[
            recipe.weight
        ]
        # Edges come in the order of their names, whatever the order of the rows.
        self._order = pc.sort_indices(bulk.names).cast(pa.int32())
        ranks = pa.table({"actor": self._order, "place": numbers(len(bulk.names))})
        query.from_arrow(ranks).to_table("ranks")

    def drop_light_edges(self, reasons: Reasons) -> None:
        least = self._recipe.least_weight
        light = self._query.sql(
            f"""SELECT filename, list(file_row_number) FROM labels SEMI JOIN (
                    SELECT period, source, target FROM labels WHERE reason = {KEPT}
                    GROUP BY ALL HAVING {self._weight} < $least) USING (period, source, target)
                WHERE reason = {KEPT} GROUP BY ALL""",
            params={"least": least},
        ).to_arrow_table()
        code = pa.scalar(reasons.code(f"on an edge lighter than {least:g}"), CODE)
        for name, rows in zip(light[0].to_pylist(), light[1], strict=True):
            labels = parts.read(Path(name))
            is_light = marked(rows.values.cast(pa.int32()), len(labels["reason"]))
            write_labels(
                Path(name), labels | {"reason": pc.if_else(is_light, code, labels["reason"])}
            )

    def periods(self) -> list[int]:
        rows = self._query.sql("SELECT DISTINCT period FROM labels WHERE is_selected ORDER BY 1")
        return [period for (period,) in rows.fetchall()]

    def result(self, period: int, about: About, *, has_coverage: bool) -> Result:
        edges, names = self._edges(period), self._bulk.names.take(self._order)
        is_outward, size = pc.not_equal(edges["source"], edges["target"]), len(names)
        columns, citing, *is_end = together(
            lambda: self._bulk.describe(names),
            lambda: tally([edges["target"].filter(is_outward)], size),
            *(partial(marked, edges[end], size) for end in ENDS),
        )
        columns |= {
            "name": names,
            "page": columns["home"],
            "citing_actors": citing,
            "citing_pages": citing,
        }
        columns["authority"] = pc.subtract(
            citing, _repeated_voices(edges, is_outward, columns["voice"])
        )
        columns |= self._as_declared(self._order)
        if has_coverage:
            rows = self._query.sql(
                "SELECT DISTINCT source FROM labels WHERE is_selected AND period = $1",
                params=[period],
            )
            is_read = pc.is_in(self._order, whole(rows.to_arrow_table()["source"]))
            columns["coverage"] = pc.if_else(is_read, Coverage.READ, Coverage.NOT_VISITED)
        actors = plain_actors(columns)
        order = pc.sort_indices(
            actors, [("authority", "descending"), ("citing_actors", "descending")]
        )
        order = order.filter(pc.or_(*is_end).take(order)).cast(pa.int32())
        place = pc.index_in(numbers(len(names)), order)
        edges = pa.table(
            [*in_parallel(place.take, edges.select(ENDS).columns), edges["weight"]],
            edges.column_names,
        )
        evidence: dict[str, Batches] = (
            {"page_links": partial(self._page_links, period)}
            if self._recipe.weight == "pages"
            else {}
        )
        pa.default_memory_pool().release_unused()  # the edges' names need the room
        return Result.numbered(about, actors.take(order), edges, evidence)

    def _edges(self, period: int) -> pa.Table:
        is_count = self._weight == "count(*)"
        return self._counted_edges(period) if is_count else self._summed_edges(period)

    def _counted_edges(self, period: int) -> pa.Table:
        """Sorting the links and measuring their runs takes half as long as grouping them."""
        rows = self._query.sql(
            f"SELECT s.place::BIGINT << 32 | t.place AS edge {_KEPT_LINKS} ORDER BY 1",
            params=[period],
        )
        found, carried, rest = [], 0, pa.array([], pa.int64())
        for batch in rows.to_arrow_reader(SORTED_BATCH):
            # A batch's last run may go on in the next, so one of its links goes there with a count.
            runs = pc.run_end_encode(
                pa.concat_arrays([rest, batch["edge"]]), run_end_type=pa.int64()
            )
            weights = pc.coalesce(pc.pairwise_diff(runs.run_ends), pc.add(runs.run_ends, carried))
            found.append(_as_edges(runs.values[:-1], weights[:-1]))
            rest, carried = runs.values[-1:], weights[-1].as_py() - 1
        return pa.Table.from_batches([*found, _as_edges(rest, pa.repeat(carried + 1, len(rest)))])

    def _summed_edges(self, period: int) -> pa.Table:
        edges = self._query.sql(
            f"SELECT s.place AS source, t.place AS target, {self._weight} AS weight "
            f"{_KEPT_LINKS} GROUP BY 1, 2 ORDER BY 1, 2",
            params=[period],
        ).to_arrow_table()
        weights = edges["weight"]
        if pa.types.is_floating(weights.type):
            weights = pc.round(weights, 9)  # the order in which they were added must not show
            is_whole = pc.all(pc.equal(weights, pc.floor(weights)), min_count=0).as_py()
            weights = weights.cast(pa.int64(), safe=False) if is_whole else weights
        return edges.set_column(2, "weight", weights)

    def _as_declared(self, actors: pa.Array) -> dict[str, pa.Array]:
        declared = [*self._bulk.naming.rule.declared.values(), Declared(())]
        places = pc.min_element_wise(actors, len(declared) - 1)
        tags = pa.array(
            [list(one.tags.items()) for one in declared], pa.map_(pa.string(), pa.string())
        )
        return {
            "label": pa.array([one.label for one in declared]).take(places),
            "tags": tags.take(places),
        }

    def _page_links(self, period: int) -> Iterator[pa.RecordBatch]:
        rows = self._query.sql(
            f"SELECT DISTINCT source, target, page FROM labels "
            f"WHERE reason = {KEPT} AND period = $1",
            params=[period],
        )
        for batch in rows.to_arrow_reader(200_000):
            yield pa.record_batch(
                {end: self._bulk.names.take(batch[end]) for end in ENDS} | {"page": batch["page"]}
            )


def _as_edges(packed: pa.Array, weights: pa.Array) -> pa.RecordBatch:
    ends = pc.shift_right(packed, 32), pc.bit_wise_and(packed, 2**32 - 1)
    return pa.record_batch([*(end.cast(pa.int32()) for end in ends), weights], [*ENDS, "weight"])


def _repeated_voices(edges: pa.Table, is_outward: pa.Array, voices: pa.Array) -> pa.Array:
    """For each actor, the citing actors that give no authority: its own voice, or a repeat."""
    size, voices = len(voices), voices.dictionary_encode().indices
    is_shared = pc.greater(tally([pa.chunked_array([voices])], size), 1).take(voices)
    if not is_any(is_shared):
        return pa.repeat(0, size)
    shared = edges.filter(pc.and_(is_shared.take(edges["source"]), is_outward))
    votes = pa.table({"target": shared["target"], "voice": voices.take(shared["source"])})
    votes = votes.filter(pc.not_equal(votes["voice"], voices.take(votes["target"])))
    once = votes.group_by(["target", "voice"]).aggregate([])
    return pc.subtract(tally([shared["target"]], size), tally([once["target"]], size))
