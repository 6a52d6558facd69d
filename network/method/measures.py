"""Measures of a network's graph. Each is the same for the same network."""

import random
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .columns import numbers
from .result import ENDS, tuples
from .tuning import Network

# Beyond these sizes a measure is left empty.
MAX_BETWEENNESS_WORK = 300_000_000  # actors times edges
MAX_EDGES = 1_000_000
MAX_PLACED_ACTORS = 10_000

Point = tuple[float, float]
_dice = threading.Lock()


def degrees(network: Network, end: str) -> pa.Array:
    """For each actor, the number of edges with other actors of which it is the `end`."""
    edges = network.ends.filter(pc.not_equal(*network.ends.columns))
    ends = [end] if network.about.directed else ENDS
    return tally([edges[one] for one in ends], len(network.actors))


def tally(columns: Sequence[pa.ChunkedArray], size: int) -> pa.Array:
    """How often each of `size` places occurs in some columns."""
    counts = pc.value_counts(
        pa.chunked_array([c for one in columns for c in one.chunks], pa.int32())
    )
    places = pc.index_in(numbers(size), counts.field("values"))
    return counts.field("counts").take(places).fill_null(0)


def betweenness(network: Network) -> list[float | None]:
    """The shortest paths between others that pass through each actor, whatever their weights."""
    size, edges = len(network.actors), len(network.edges)
    if edges > MAX_EDGES or size * edges > MAX_BETWEENNESS_WORK:
        return [None] * size
    graph = _graph(size, _pairs(network), directed=network.about.directed)
    return [round(value, 2) for value in graph.betweenness()]


def communities(network: Network) -> list[int | None]:
    """Leiden communities, without regard to direction or weight, numbered from the largest."""
    if len(network.edges) > MAX_EDGES:
        return [None] * len(network.actors)
    graph = _graph(len(network.actors), _pairs(network)).simplify()
    with _seeded():
        found = graph.community_leiden("modularity", n_iterations=4).membership
    ranks = {one: n for n, (one, _) in enumerate(Counter(found).most_common(), 1)}
    return [ranks[one] for one in found]


def positions(network: Network) -> list[Point] | None:
    if len(network.actors) > MAX_PLACED_ACTORS or len(network.edges) > MAX_EDGES:
        return None
    return layout(len(network.actors), _pairs(network))


def layout(size: int, pairs: Sequence[tuple[int, int]]) -> list[Point]:
    """Force-directed, around the origin."""
    graph = _graph(size + 1, pairs).simplify()
    degree = graph.degree()
    # Links between hubs pull less, or all the hubs end in one knot.
    weights = [min(degree[a], degree[b]) ** -0.5 for a, b in graph.get_edgelist()]
    # One more node, loosely tied to all, keeps unconnected parts from drifting off.
    graph.add_edges((size, node) for node in range(size))
    with _seeded():
        points = graph.layout_fruchterman_reingold(
            weights=weights + [0.03] * size, niter=max(100, min(300, 45_000 // (size + 1)))
        ).coords
    centre = points.pop()
    return [(x - centre[0], y - centre[1]) for x, y in points]


def _pairs(network: Network) -> list[tuple[int, int]]:
    return list(tuples(network.ends, *ENDS))


def _graph(size: int, pairs: Sequence[tuple[int, int]], *, directed: bool = False) -> Any:
    import igraph  # slow to load, and most commands never need it

    return igraph.Graph(size, pairs, directed=directed)


@contextmanager
def _seeded() -> Iterator[None]:
    import igraph

    with _dice:
        igraph.set_random_number_generator(random.Random(1))
        yield
