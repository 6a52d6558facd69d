"""Actors and links as SVG elements, the same on every kind of map."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

from network.formats.text import printable

from .selection import Link, Node
from .sheet import Sheet

_ARROW_LENGTH = 3.6
# A pale edge keeps a name clear of the links that pass under it.
HALO = {
    "stroke": "#fff",
    "stroke_width": 2.2,
    "stroke_opacity": 0.9,
    "stroke_linejoin": "round",
    "paint_order": "stroke",
}
Point = tuple[float, float]


def draw_actor(sheet: Sheet, node: Node, label: Any) -> Any:
    """An actor's symbol and label, which lead to its page."""
    drawing, actor = sheet.drawing, node.actor
    if re.match(r"https?://", actor["page"]):
        group = drawing.a(printable(actor["page"]), target="_blank", rel="noopener noreferrer")
    else:
        group = drawing.g()
    group["class"], group["data-actor"] = "actor", printable(node.name)
    group["data-group"] = printable(node.group)
    facts = [actor["category"], f"authority {actor['authority']}", actor["coverage"]]
    title = f"{actor['label']} ({node.name})" if actor["label"] else node.name
    group.set_desc(title=printable(f"{title}: {', '.join(filter(None, facts))}"))
    if actor["is_start"]:
        group.add(sheet.symbols.start_ring(node.x, node.y, node.radius))
    hollow = node.is_unread
    group.add(sheet.symbols.draw(node.group, node.x, node.y, node.radius, hollow=hollow))
    if label is not None:
        group.add(label)
    return group


def draw_links(
    sheet: Sheet, links: Iterable[Link], bend: Callable[[Node, Node], Point], *, opacity: float
) -> Any:
    """Arrows in their source's colour, wider for more linking pages, curved towards `bend`."""
    by_source, names = defaultdict(list), dict[Node, str]()
    for link in links:
        by_source[link.source].append(link)
        for node in link[:2]:
            names[node] = names.get(node) or escape(printable(node.name))
    # Thousands of svgwrite's elements would take half of a map's time.
    parts = [f'<g class="links" fill="none" stroke-opacity="{round(opacity, 2)}">']
    for source, own in by_source.items():
        colour, start = sheet.symbols.colours[source.group], (source.x, source.y)
        is_directed = sheet.network.about.directed
        head = f' marker-end="{escape(arrowhead(sheet, colour))}"' if is_directed else ""
        parts.append(f'<g data-source="{names[source]}"{head} stroke="{escape(colour)}">')
        for _, target, weight in own:
            path = curve(start, bend(source, target), (target.x, target.y), gap=target.extent)
            width = min(1.5, 0.45 + 0.2 * math.log2(max(weight, 1)))
            parts.append(
                f'<path d="{path}" data-target="{names[target]}" stroke-width="{width:.2f}" />'
            )
        parts.append("</g>")
    return sheet.ready_made("".join([*parts, "</g>"]))


def curve(start: Point, control: Point, end: Point, *, gap: float) -> str:
    """A path that stops short of its end, with room for an arrowhead and a gap."""
    (cx, cy), (x, y) = control, end
    share = min(0.9, (gap + _ARROW_LENGTH) / (math.hypot(cx - x, cy - y) or 1))
    x, y = x + (cx - x) * share, y + (cy - y) * share
    return f"M{start[0]:.1f} {start[1]:.1f}Q{cx:.1f} {cy:.1f} {x:.1f} {y:.1f}"


def arrowhead(sheet: Sheet, colour: str) -> str:
    drawing, name = sheet.drawing, f"arrow-{colour[1:]}"
    if not any(marker["id"] == name for marker in drawing.defs.elements):
        size = _ARROW_LENGTH, 2.8
        marker = drawing.marker((0, 1.4), size, "auto", id=name, markerUnits="userSpaceOnUse")
        marker.add(drawing.path(f"M0 0L{_ARROW_LENGTH} 1.4L0 2.8z", fill=colour, stroke="none"))
        drawing.defs.add(marker)
    return f"url(#{name})"
