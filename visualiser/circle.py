"""The circle map, or "eye": the core on an inner circle, and the periphery on one around it."""

import math
from collections.abc import Sequence
from typing import Any

import pyarrow.compute as pc

from network.method.tuning import CORE, PROSPECT, Network

from . import eye as geometry
from . import marks, selection
from .eye import CORE_TEXT, LABEL_GAP, OUTER_TEXT, Eye
from .look import Look
from .selection import Link, Node
from .sheet import Legend, Sheet
from .symbols import FAINT, INK

MAX_CORE = 300
MAX_LINKS = 4000


def draw_circle_map(network: Network, look: Look = Look()) -> str:
    sheet = Sheet(network, "Circle map", look)
    actors = network.actors
    inside, outside = network.ring(CORE), actors.filter(pc.not_equal(actors["ring"], CORE))
    core = sheet.nodes(selection.strongest(inside, network, MAX_CORE))
    eye = geometry.arrange_core(core, sheet.symbols.colours)
    most = int(eye.outer_room / OUTER_TEXT)
    periphery = geometry.fitting(sheet.nodes(selection.strongest(outside, network, most)), eye)
    links, lighter = selection.links_among(core + periphery, network, MAX_LINKS)
    geometry.arrange_periphery(periphery, links, eye)

    body = sheet.drawing.g(class_="map")
    _draw_circles(sheet, body, eye, has_outer=bool(periphery), is_empty=not core)
    _draw_links(sheet, body, links, eye, set(core))
    for nodes, size, colour in ((periphery, OUTER_TEXT, FAINT), (core, CORE_TEXT, INK)):
        layer = body.add(sheet.drawing.g(font_size=size, fill=colour))
        for node in nodes:
            layer.add(marks.draw_actor(sheet, node, _label(sheet, node)))
    notes = _notes(network, len(inside) - len(core), len(outside) - len(periphery), lighter)
    box = geometry.bounds(eye, core, periphery, has_outer=bool(periphery))
    return sheet.finish(body, box, Legend(core + periphery, notes))


def _draw_circles(sheet: Sheet, body: Any, eye: Eye, *, has_outer: bool, is_empty: bool) -> None:
    drawing, line = sheet.drawing, {"stroke": "#c3c8d0", "stroke_width": 0.6}
    if has_outer:
        centre = 0, round(eye.outer_centre, 1)
        body.add(drawing.circle(centre, round(eye.outer, 1), fill="#f7f8fa", **line))
    body.add(drawing.circle((0, 0), round(eye.inner, 1), fill="#fff", **line))
    if is_empty:
        words = "No actor is in the core."
        body.add(drawing.text(words, (0, 3), font_size=9, fill=FAINT, text_anchor="middle"))


def _draw_links(sheet: Sheet, body: Any, links: Sequence[Link], eye: Eye, core: set[Node]) -> None:
    def across(source: Node, target: Node) -> marks.Point:
        """Neighbours are joined near the rim and far ends near the centre, each way apart."""
        dx, dy = target.x - source.x, target.y - source.y
        span = math.hypot(dx, dy) / (2 * eye.inner)
        pull = max(0.05, min(1 - 42 / eye.inner, 0.8 - 0.75 * span))
        x, y = (source.x + target.x) / 2 * pull, (source.y + target.y) / 2 * pull
        return x - 0.07 * dy, y + 0.07 * dx

    def between(source: Node, target: Node) -> marks.Point:
        """Links with the periphery reach a core actor from inside, away from its label."""
        inner = source if source in core else target
        side = 1 if source in core else -1
        return inner.x * 0.3 + side * 4, inner.y * 0.3 - eye.inner * 0.2

    inner = [link for link in links if link.source in core and link.target in core]
    outer = [link for link in links if link.source not in core or link.target not in core]
    behind = 0.7 - 0.43 * min(1, len(inner) / 100)  # the core's own links come first
    for some, bend, most in ((outer, between, behind), (inner, across, 0.7)):
        # The more links share the circle, the lighter each is drawn.
        density = max(1, len(some) / eye.inner)
        body.add(marks.draw_links(sheet, some, bend, opacity=max(0.12, most / density**0.45)))


def _label(sheet: Sheet, node: Node) -> Any:
    """A name that points away from its circle, and is never upside down."""
    is_left = math.sin(node.angle) < 0
    turn = math.degrees(node.angle) + (90 if is_left else -90)
    away = round((node.extent + LABEL_GAP) * (-1 if is_left else 1), 1)
    return sheet.drawing.text(
        node.label,
        x=[away],
        dy=["0.33em"],
        transform=f"translate({node.x:.1f} {node.y:.1f}) rotate({turn:.1f})",
        text_anchor="end" if is_left else "start",
        **marks.HALO,
    )


def _notes(network: Network, core: int, periphery: int, links: int) -> list[str]:
    outside = "periphery and the prospects" if len(network.ring(PROSPECT)) else "periphery"
    whose = "of the last iteration" if network.about.is_colink else "in the network"
    who = "voices" if network.about.has_voices else "actors"
    has_outer = len(network.actors) > len(network.ring(CORE))
    rings = f"Inner circle: the core. Outer circle: the {outside}. " * has_outer
    numbers = {
        "weaker core actor": core,
        "weaker peripheral actor": periphery,
        "lighter link": links,
    }
    return [
        f"{rings}Authority is the number of other {who} {whose} that link to an actor. "
        "Wider links are heavier.",
        selection.left_out(numbers),
    ]
