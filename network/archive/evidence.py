"""What lies behind an actor or an edge."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from network.method.result import About, Result
from network.method.tuning import Network

MAX_ROWS = 300
# For a source whose results hold no citations: the dotted path of a function that finds an edge's.
ELSEWHERE: dict[str, str] = {}


def _first(table: pa.Table) -> dict[str, Any]:
    return {
        "rows": table[:MAX_ROWS].to_pylist(),
        "total": len(table),
        "more": max(0, len(table) - MAX_ROWS),
    }


def of_actor(network: Network, actor: dict[str, Any]) -> dict[str, Any]:
    result, name = network.result, actor["name"]
    edges = result.edges
    cited_by, cites = (
        edges.filter(pc.equal(edges[end], name)).sort_by([("weight", "descending")])
        for end in ("target", "source")
    )
    pages = result.select("pages", lambda batch: pc.equal(batch["actor"], name))
    firsts = pc.index_in(pc.unique(pages["page"]), pages["page"])
    return {
        "cited_by": _first(cited_by),
        "cites": _first(cites),
        "pages": _first(pages.take(firsts)),
        "entry": _entry(result.about, actor),
    }


def _entry(about: About, actor: dict[str, Any]) -> str:
    number = actor["entered"]
    if number == 1 or (actor["is_start"] and not number):
        return "as a starting point"
    if not number:
        return ""
    return (
        f"as a co-link of iteration {number - 1}" if about.is_colink else f"in degree {number - 1}"
    )


def of_edge(result: Result, source: str, target: str) -> dict[str, Any] | None:
    def joins(rows: pa.Table | pa.RecordBatch) -> pa.Array:
        return pc.and_(pc.equal(rows["source"], source), pc.equal(rows["target"], target))

    if not (edge := result.edges.filter(joins(result.edges)).to_pylist()):
        return None
    citations = result.select("citations", lambda b: pc.and_(joins(b), pc.equal(b["dropped"], "")))
    return edge[0] | {"citations": _first(citations)}
