"""The geometry of the circle map. The core's circle has its centre at the origin."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from . import lettering
from .selection import Link, Node
from .sheet import Box

CORE_TEXT, OUTER_TEXT = 8.2, 7.4
LONGEST_LABEL = 150
LABEL_GAP = 3.5
_LEAST_RADIUS = 136
_GROUP_GAP = 9
_WIDEST_ARC = math.radians(62)  # of the periphery, to each side of the top


@dataclass(frozen=True)
class Eye:
    inner: float
    outer: float
    arc: float  # how far the periphery may run to each side of the top

    @property
    def outer_centre(self) -> float:
        """The two circles touch at the bottom."""
        return self.inner - self.outer

    @property
    def outer_room(self) -> float:
        return 2 * self.arc * self.outer


def label_width(node: Node, size: float) -> float:
    return node.extent + LABEL_GAP + lettering.width(node.label, size)


def slot(node: Node, size: float) -> float:
    """The length of arc that a node and its label need."""
    return max(2 * node.extent + 1.5, size * 1.35)


def arrange_core(nodes: Sequence[Node], order: Iterable[str]) -> Eye:
    """Clockwise from the top, a group at a time, each from its highest authority down."""
    groups = [[node for node in nodes if node.group == name] for name in order]
    groups = [group for group in groups if group]
    for node in nodes:
        node.label = lettering.shorten(lettering.brief(node.name), CORE_TEXT, LONGEST_LABEL)
    gap = _GROUP_GAP * (len(groups) > 1)
    length = sum(slot(node, CORE_TEXT) for node in nodes) + gap * len(groups)
    inner = max(_LEAST_RADIUS, length / math.tau)
    travelled = gap / 2
    for group in groups:
        for node in group:
            _put(node, math.tau * (travelled + slot(node, CORE_TEXT) / 2) / length, inner, 0)
            travelled += slot(node, CORE_TEXT)
        travelled += gap
    return _surround(inner, nodes)


def _surround(inner: float, nodes: Sequence[Node]) -> Eye:
    """An outer circle whose upper arc clears the core's labels."""
    upper = [node for node in nodes if math.cos(node.angle) > -0.3]
    clear = inner + max((label_width(node, CORE_TEXT) for node in upper), default=0) + 18
    outer = max(1.5 * inner, inner + 85)
    while _distance_from_core(inner, outer, _WIDEST_ARC) < clear:
        outer += 2
    return Eye(inner, outer, _WIDEST_ARC)


def _distance_from_core(inner: float, outer: float, angle: float) -> float:
    return math.hypot(outer * math.sin(angle), outer * math.cos(angle) + outer - inner)


def fitting(nodes: Sequence[Node], eye: Eye) -> list[Node]:
    """As many of the first nodes as the outer arc holds."""
    kept, length = [], 0.0
    for node in nodes:
        length += slot(node, OUTER_TEXT)
        if length > eye.outer_room:
            break
        kept.append(node)
    return kept


def arrange_periphery(nodes: Sequence[Node], links: Iterable[Link], eye: Eye) -> None:
    """From left to right by where their partners in the core are, so that fewer links cross."""
    outside, partners = set(nodes), defaultdict(list)
    for source, target, _ in links:
        if (source in outside) != (target in outside):
            node, partner = (source, target) if source in outside else (target, source)
            partners[node].append(partner.x)
    length = sum(slot(node, OUTER_TEXT) for node in nodes)
    stretch = min(eye.outer_room / max(length, 1), 3)
    travelled = -length / 2
    for node in sorted(nodes, key=lambda node: fmean(partners[node] or [0])):
        node.label = lettering.shorten(lettering.brief(node.name), OUTER_TEXT, LONGEST_LABEL * 0.8)
        middle = travelled + slot(node, OUTER_TEXT) / 2
        _put(node, stretch * middle / eye.outer, eye.outer, eye.outer_centre)
        travelled += slot(node, OUTER_TEXT)


def bounds(eye: Eye, core: Sequence[Node], periphery: Sequence[Node], *, has_outer: bool) -> Box:
    radius = eye.outer if has_outer else eye.inner
    xs, ys = [radius], [eye.inner, eye.inner - 2 * radius]
    for nodes, size in ((core, CORE_TEXT), (periphery, OUTER_TEXT)):
        for node in nodes:
            reach = label_width(node, size) + size / 2
            xs.append(abs(node.x + reach * math.sin(node.angle)))
            ys.append(node.y - reach * math.cos(node.angle))
    return Box(-max(xs), min(ys), max(xs), max(ys))


def _put(node: Node, angle: float, radius: float, centre: float) -> None:
    node.angle = angle
    node.x, node.y = radius * math.sin(angle), centre - radius * math.cos(angle)
