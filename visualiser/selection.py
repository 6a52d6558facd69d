"""The part of a network that a map draws. Only this part becomes Python objects."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from network.method import measures
from network.method.pages import READABLE
from network.method.result import among, tuples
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


def links_among(nodes: list[Node], network: Network, most: int) -> tuple[list[Link], int]:
    """The heaviest links between some nodes, and how many lighter ones that leaves out."""
    by_name, (sources, targets) = {node.name: node for node in nodes}, network.ends.columns
    is_drawn = among(network.actors["name"], by_name)
    inside = pc.and_(is_drawn.take(sources), is_drawn.take(targets))
    edges = network.edges.filter(pc.and_(inside, pc.not_equal(sources, targets)))
    total = len(edges)
    if total > most:
        edges = edges.sort_by([("weight", "descending")])[:most]
    rows = tuples(edges, "source", "target", "weight")
    return [Link(by_name[s], by_name[t], weight) for s, t, weight in rows], total - len(edges)


def strongest(actors: pa.Table, network: Network, most: int) -> pa.Table:
    """Those with the most authority, and then those with the most links."""
    if len(actors) <= most:
        return actors
    degree = measures.tally(network.ends.columns, len(network.actors))
    degree = degree.take(pc.index_in(actors["name"], network.actors["name"]))
    merit = pa.table({"authority": actors["authority"], "degree": degree})
    order = pc.sort_indices(merit, [("authority", "descending"), ("degree", "descending")])
    return actors.take(order[:most])


def left_out(numbers: dict[str, int]) -> str:
    things = [counted(number, noun) for noun, number in numbers.items() if number]
    return f"Not drawn: {listed(things)}." if things else ""
