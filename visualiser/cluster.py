"""The cluster map: actors that link to each other stand together."""

import math
from collections.abc import Sequence
from statistics import pstdev

from network.method import measures
from network.method.result import ENDS, among, tuples
from network.method.tuning import CORE, Network

from . import lettering, marks, selection
from .look import Look
from .packing import Packing
from .selection import Node
from .sheet import RULE, Box, Legend, Sheet
from .symbols import FAINT, INK

MAX_ACTORS = 400
MAX_LINKS = 4000
LONGEST_LABEL = 110
# The map's area, as a multiple of what its symbols and labels cover.
_AIR = 3.2
_LEAST_RADIUS = 235


def draw_cluster_map(network: Network, look: Look, stage: Network | None = None) -> str:
    """A `stage` holds several networks' actors, and gives each one place on all their maps."""
    whole = stage or network
    largest = 11 + min(len(whole.actors), MAX_ACTORS) / 50
    planner = Sheet(whole, "Cluster map", look, largest=largest)
    nodes, box = _placed(planner)
    sheet, absent = planner, list[Node]()
    if stage:
        sheet = Sheet(network, "Cluster map", look, largest=largest, stage=stage)
        places = {node.name: node for node in nodes}
        nodes = sheet.nodes(network.actors.filter(among(network.actors["name"], places)))
        for node in nodes:
            place = places.pop(node.name)
            node.x, node.y, node.label = place.x, place.y, place.label
        absent = list(places.values())
    links, lighter = selection.links_among(nodes, network, MAX_LINKS)

    body = sheet.drawing.g(class_="map")
    for node in absent:
        body.add(sheet.drawing.circle((round(node.x, 1), round(node.y, 1)), 1.6, fill=RULE))
    density = max(1, len(links) / max(len(nodes), 1) / 2)
    body.add(marks.draw_links(sheet, links, _bend, opacity=max(0.2, 0.7 / density**0.55)))
    for node in reversed(nodes):
        size, colour = _text_size(node), INK if node.actor["ring"] == CORE else FAINT
        below = round(node.x, 1), round(node.y + node.extent + size * 0.95, 1)
        paint = {"font_size": size, "fill": colour, "text_anchor": "middle"} | marks.HALO
        body.add(marks.draw_actor(sheet, node, sheet.drawing.text(node.label, below, **paint)))
    notes = [
        "Linked actors are drawn near each other; directions and exact distances mean nothing. "
        "Names outside the core are grey. Wider links are heavier.",
        "A pale dot keeps the place of an actor that is only on the other maps." * bool(stage),
        selection.left_out(
            {"weaker actor": len(network.actors) - len(nodes), "lighter link": lighter}
        ),
    ]
    return sheet.finish(body, box, Legend(nodes, notes))


def _placed(sheet: Sheet) -> tuple[list[Node], Box]:
    network = sheet.network
    nodes = sheet.nodes(selection.strongest(network.actors, network, MAX_ACTORS))
    for node in nodes:
        node.label = lettering.shorten(lettering.brief(node.name), _text_size(node), LONGEST_LABEL)
    return nodes, _arrange(nodes, list(tuples(selection.edges_among(nodes, network), *ENDS)))


def _text_size(node: Node) -> float:
    return round(6.9 + 0.25 * node.radius, 1) if node.actor["ring"] == CORE else 7.2


def _footprint(node: Node) -> Box:
    size = _text_size(node)
    half = max(node.extent, lettering.width(node.label, size) / 2) + 2
    bottom = node.y + node.extent + size * 1.25 + 1
    return Box(node.x - half, node.y - node.extent - 2, node.x + half, bottom)


def _arrange(nodes: Sequence[Node], pairs: Sequence[tuple[int, int]]) -> Box:
    """Lay the nodes out by force, and then move each just clear of the stronger ones."""
    points = _spread(measures.layout(len(nodes), pairs))
    covered = sum((b.right - b.left) * (b.bottom - b.top) for b in map(_footprint, nodes))
    least = _LEAST_RADIUS * min(1, math.sqrt(len(nodes) / 12))
    radius, packing = max(least, math.sqrt(_AIR * covered / math.pi)), Packing(step=4)
    for node, (x, y) in zip(nodes, points, strict=True):
        node.x, node.y = x * radius * 0.9, y * radius * 1.15
        across, down = packing.put(_footprint(node))
        node.x, node.y = node.x + across, node.y + down
    return packing.bounds()


def _spread(points: list[measures.Point]) -> list[measures.Point]:
    """Into the unit disc, longest way upright, with stragglers drawn in and the middle opened."""
    if len(points) < 2:
        return [(0, 0)] * len(points)
    places = [complex(*point) for point in points]
    centre = sum(places) / len(places)
    places = [place - centre for place in places]
    axis = sum(place**2 / (abs(place) or 1) ** 2 for place in places) ** 0.5 or 1
    ranks = {
        n: rank for rank, n in enumerate(sorted(range(len(places)), key=lambda n: abs(places[n])))
    }
    usual = sorted(map(abs, places))[int(len(places) * 0.85)] or 1
    spread = []
    for number, place in enumerate(places):
        far = (min(abs(place) / usual, 1.1) + math.sqrt((ranks[number] + 0.5) / len(places))) / 2.1
        turned = place / (abs(place) or 1) * far * 1j * abs(axis) / axis
        spread.append((turned.real, turned.imag))
    # A long, thin layout is widened, to use the sheet.
    widening = min(1.8, pstdev(y for _, y in spread) / (pstdev(x for x, _ in spread) or 1))
    return [(x * max(1, widening * 0.85), y) for x, y in spread]


def _bend(source: Node, target: Node) -> marks.Point:
    across, down = target.x - source.x, target.y - source.y
    return source.x + across / 2 - 0.12 * down, source.y + down / 2 + 0.12 * across
