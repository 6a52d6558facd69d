"""Counting the last iteration again, over the same pages, after a regrouping."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from .regrouping import Regrouping
from .result import SCHEMAS, Result, among, tuples


class Standing(NamedTuple):
    authority: int = 0
    citing_pages: int = 0
    page: str | None = None  # its highest-ranked page, unless that is its home


class Recount:
    """Only the actors that changed, and those that they cite, are counted again."""

    def __init__(self, result: Result, regrouping: Regrouping) -> None:
        edges, changed = result.edges, regrouping.changed
        cited = edges["target"].filter(among(edges["source"], changed))
        self.affected: set[str] = changed | set(pc.unique(cited).to_pylist())
        batches = map(regrouping.citations, _links_to(result, self.affected))
        links = pa.Table.from_batches(list(batches), _schema(result))
        links = links.filter(pc.equal(links["dropped"], ""))
        self.standings = _standings(links)
        again = _weigh(links).cast(edges.schema)
        self.citing_actors = Counter(t for s, t in tuples(again, "source", "target") if s != t)
        others = edges.filter(pc.invert(among(edges["target"], self.affected)))
        both = pa.concat_tables([others, again])
        self.edges = in_order(both)


def in_order(edges: pa.Table) -> pa.Table:
    """By the names of their ends, which are ranked first because numbers sort far faster."""
    ends = (edges[end].combine_chunks().dictionary_encode() for end in ("source", "target"))
    source, target = (pc.rank(end.dictionary).take(end.indices) for end in ends)
    return edges.take(
        pc.sort_indices(pc.add(pc.shift_left(source, pa.scalar(32, pa.uint64())), target))
    )


def _schema(result: Result) -> pa.Schema:
    return SCHEMAS["citations"].append(result.edges.schema.field("weight"))


def _links_to(result: Result, targets: Iterable[str]) -> Iterator[pa.RecordBatch]:
    """Citations, with the weight that each page adds to its edge."""
    wanted, schema = pa.array(list(targets), pa.string()), _schema(result)
    if "citations" not in result.evidence:
        yield from _edges_as_citations(result, wanted, schema)
    for batch in result.batches("citations"):
        batch = batch.filter(pc.is_in(batch["target"], wanted))
        ones = pa.repeat(1, len(batch)).cast(schema.field("weight").type)
        yield pa.record_batch([*batch.columns, ones], schema)


def _edges_as_citations(
    result: Result, wanted: pa.Array, schema: pa.Schema
) -> Iterator[pa.RecordBatch]:
    """Where a file gave only edges, each stands for pages of its own that cite a home."""
    if "page_links" in result.evidence:
        edges = result.select("page_links", lambda batch: pc.is_in(batch["target"], wanted))
        edges, pages = (
            edges.append_column("weight", pa.repeat(1, len(edges))),
            edges["page"].cast(pa.string()),
        )
    else:
        edges = result.edges.filter(pc.is_in(result.edges["target"], wanted))
        pages = pc.binary_join_element_wise(edges["source"], edges["target"], "\n")
    source, target, actors = edges["source"], edges["target"], result.actors
    columns: dict[str, Any] = {
        "source": source,
        "source_page": pa.repeat("", len(edges)) if result.about.weight == "once" else pages,
        "target": target,
        "target_page": target,
        "dropped": pa.repeat("", len(edges)),
        "voice": actors["voice"].take(pc.index_in(source, actors["name"])),
        "target_voice": actors["voice"].take(pc.index_in(target, actors["name"])),
        "counted_as": target,
        "as_home": pa.repeat(True, len(edges)),
        "weight": edges["weight"],
    }
    arrays = [columns.get(field.name, pa.nulls(len(edges), field.type)) for field in schema]
    yield from pa.table(arrays, schema).to_batches()


def _weigh(links: pa.Table) -> pa.Table:
    pages = links.group_by(["source", "target", "source_page"]).aggregate([("weight", "max")])
    edges = pages.group_by(["source", "target"]).aggregate([("weight_max", "sum")])
    return edges.select(["source", "target", "weight_max_sum"]).rename_columns(
        SCHEMAS["edges"].names
    )


def _standings(links: pa.Table) -> dict[str, Standing]:
    """Each actor has the authority of its highest-ranked page."""
    votes = links.filter(pc.not_equal(links["voice"], links["target_voice"]))
    counts = [("voice", "count_distinct"), ("source_page", "count_distinct")]
    targets = votes.group_by(["target", "counted_as"], use_threads=False).aggregate(
        [*counts, ("as_home", "any"), ("target_url", "first")]
    )
    merit = ["voice_count_distinct", "source_page_count_distinct"]
    worst_first = targets.sort_by(
        [*((m, "ascending") for m in merit), ("counted_as", "descending")]
    )
    rows = tuples(worst_first, "target", *merit, "as_home_any", "target_url_first")
    return {
        target: Standing(voices, pages, None if as_home else url)
        for target, voices, pages, as_home, url in rows
    }
