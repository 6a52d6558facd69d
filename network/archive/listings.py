"""A network's tables, for reading, sorting and downloading."""

from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from network.method import measures
from network.method.pages import READABLE
from network.method.parallel import in_parallel
from network.method.result import Result, Role, among
from network.method.tuning import Network, view


class Listing(NamedTuple):
    title: str
    explanation: str
    make: Callable[[Network], pa.Table]  # its columns are named as users see them


@lru_cache(maxsize=2)
def _measures(result: Result, threshold: int) -> dict[str, pa.Array]:
    network = view(result, threshold)
    return {
        "In-degree": measures.degrees(network, "target"),
        "Out-degree": measures.degrees(network, "source"),
        "Betweenness": pa.array(measures.betweenness(network), pa.float64()),
        "Community": pa.array(measures.communities(network), pa.int64()),
    }


def _pick(table: pa.Table, **columns: str) -> dict[str, pa.Array]:
    return {title.replace("_", " "): table[column] for title, column in columns.items()}


def actors(network: Network) -> pa.Table:
    table, measured = network.actors, dict(_measures(network.result, network.threshold))
    # An actor that could not be read has an unknown number of outward links, and not none.
    is_unknown = pc.and_(
        pc.equal(measured["Out-degree"], 0), pc.invert(among(table["coverage"], (*READABLE, "")))
    )
    measured["Out-degree"] = pc.if_else(is_unknown, None, measured["Out-degree"])
    tags = [""] * len(table)
    if network.tags:
        tags = ["; ".join(map(": ".join, own)) for own in table["tags"].to_pylist()]
    return pa.table(
        _pick(
            table,
            Actor="name",
            Organisation="label",
            Ring="ring",
            Category="category",
            Authority="authority",
        )
        | measured
        | _pick(table, Coverage="coverage")
        | {"Tags": pa.array(tags, pa.string())}
    )


def prospects(network: Network) -> pa.Table:
    everyone = network.result.actors
    table = everyone.filter(pc.equal(everyone["role"], Role.PROSPECT))
    table = table.sort_by([("citing_actors", "descending")])
    columns = {"Citing_actors": "citing_actors", "Authority": "authority", "Category": "category"}
    return pa.table(_pick(table, Actor="name", Organisation="label", **columns))


def edges(network: Network) -> pa.Table:
    return pa.table(_pick(network.edges, Source="source", Target="target", Weight="weight"))


def pages(network: Network) -> pa.Table:
    def counts(batch: pa.RecordBatch) -> pa.Array:
        on_map = pc.is_in(batch["target"], network.actors["name"])
        return pc.and_(on_map, pc.equal(batch["dropped"], ""))

    citations = network.result.select("citations", counts)
    measured = [
        ("source", "count_distinct"),
        ("source_page", "count_distinct"),
        ("target_url", "min"),
    ]
    table = citations.group_by(["target_page", "target"]).aggregate(measured)
    citing = {
        "Citing_actors": "source_count_distinct",
        "Citing_pages": "source_page_count_distinct",
    }
    table = table.sort_by(
        [*((c, "descending") for c in citing.values()), ("target_page", "ascending")]
    )
    return pa.table(_pick(table, Page="target_url_min", Actor="target", **citing))


def category_links(network: Network) -> pa.Table:
    source, target = map(network.actors["category"].take, network.ends.columns)
    if not network.about.directed:
        source, target = pc.min_element_wise(source, target), pc.max_element_wise(source, target)
    pairs = pa.table({"From": source, "To": target, "w": network.edges["weight"]})
    table = pairs.group_by(["From", "To"]).aggregate([("w", "count"), ("w", "sum")])
    table = table.sort_by([("w_count", "descending"), ("From", "ascending"), ("To", "ascending")])
    return pa.table(_pick(table, From="From", To="To", Links="w_count", Weight="w_sum"))


LISTINGS = {
    "actors": Listing(
        "Actors",
        "Degrees count other actors on the map. Betweenness counts the shortest paths that run "
        "through an actor. A community is a group that links mostly within itself.",
        actors,
    ),
    "prospects": Listing(
        "Prospects",
        "Actors that were cited and never read, social accounts too, by how many actors cite them.",
        prospects,
    ),
    "edges": Listing(
        "Links",
        "Search for a name to list, or download, only its links. A weight opens onto its evidence.",
        edges,
    ),
    "pages": Listing(
        "Cited pages", "The pages of the actors on the map, by how many others cite them.", pages
    ),
    "categories": Listing(
        "Category links",
        "Links between actors on the map, by the categories of their ends.",
        category_links,
    ),
}


def arranged(table: pa.Table, *, words: str, order: str) -> pa.Table:
    """The rows that hold some words, by a column. A `-` before its name puts the highest first."""
    if words:
        texts = (column for column in table.columns if column.type == pa.string())
        holds = partial(pc.match_substring, pattern=words, ignore_case=True)
        table = table.filter(reduce(pc.or_, in_parallel(holds, texts)))
    if (column := order.removeprefix("-")) in table.column_names:
        table = table.sort_by([(column, "descending" if order.startswith("-") else "ascending")])
    return table
