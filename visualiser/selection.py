"""The part of a network that a map draws. Only this part becomes Python objects."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from network.method import measures
from network.method.pages import READABLE
from network.method.parallel import in_parallel
from network.method.result import ENDS, tuples
from network.method.tuning import Network
from network.method.wording import counted, listed

from . import symbols


@dataclass(slots=True, eq=False)
class Node:
    actor: dict[str, Any]
    radius: float
    group: str  # that gives it its colour and shape
    x: float = 0.0
    y: float = 0.0
    angle: float = 0.0  # of its label, clockwise from the top, in radians
    label: str = ""

    @property
    def name(self) -> str:
        return self.actor["name"]

    @property
    def extent(self) -> float:
        return symbols.extent(self.radius, is_start=self.actor["is_start"])

    @property
    def is_unread(self) -> bool:
        return self.actor["coverage"] not in (*READABLE, "")


class Link(NamedTuple):
    source: Node
    target: Node
    weight: float


@dataclass(frozen=True)
class Sizes:
    """A symbol's area is in proportion to its authority, down to the smallest that can be seen."""

    highest: int
    largest: float
    smallest: float = 2.2

    def radius(self, authority: int) -> float:
        # Where every authority is low, full-sized symbols would only crowd the sheet.
        return max(self.smallest, self.largest * math.sqrt(authority / max(self.highest, 6)))


def edges_among(nodes: Sequence[Node], network: Network) -> pa.Table:
    """Those between two different nodes, with their ends as places among the nodes."""
    places = pc.index_in(network.actors["name"], pa.array([n.name for n in nodes], pa.string()))
    edges, is_drawn = (
        network.ends.append_column("weight", network.edges["weight"]),
        pc.is_valid(places),
    )
    for end in ENDS:
        edges = edges.filter(is_drawn.take(edges[end]))
    edges = edges.filter(pc.not_equal(edges["source"], edges["target"]))
    return pa.table({end: places.take(edges[end]) for end in ENDS} | {"weight": edges["weight"]})


def links_among(nodes: Sequence[Node], network: Network, most: int) -> tuple[list[Link], int]:
    """The heaviest links between some nodes, and how many lighter ones that leaves out."""
    total = len(edges := edges_among(nodes, network))
    if total > most:
        edges = edges.sort_by([("weight", "descending")])[:most]
    rows = tuples(edges, *ENDS, "weight")
    return [Link(nodes[s], nodes[t], weight) for s, t, weight in rows], total - len(edges)


def strongest(actors: pa.Table, network: Network, most: int) -> pa.Table:
    """Those with the most authority, and then those with the most links."""
    if len(actors) <= most or not most:
        return actors[:most]
    # Links are counted only for those that can make it: there may be millions.
    least = actors["authority"].take(pc.top_k_unstable(actors["authority"], most))[-1]
    actors = actors.filter(pc.greater_equal(actors["authority"], least))
    is_in = pc.is_in(network.actors["name"], actors["name"])
    ends = in_parallel(lambda end: end.filter(is_in.take(end)), network.ends.columns)
    degree = measures.tally(list(ends), len(network.actors))
    degree = degree.take(pc.index_in(actors["name"], network.actors["name"]))
    merit = pa.table({"authority": actors["authority"], "degree": degree})
    order = pc.sort_indices(merit, [("authority", "descending"), ("degree", "descending")])
    return actors.take(order[:most])


def left_out(numbers: dict[str, int]) -> str:
    things = [counted(number, noun) for noun, number in numbers.items() if number]
    return f"Not drawn: {listed(things)}." if things else ""
