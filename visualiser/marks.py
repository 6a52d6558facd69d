"""Actors and links as SVG elements, the same on every kind of map."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from network.formats.text import printable

from .selection import Link, Node
from .sheet import Sheet

_ARROW_LENGTH = 3.6
Point = tuple[float, float]


def draw_actor(sheet: Sheet, node: Node, label: Any) -> Any:
    """An actor's symbol and label, which lead to its page."""
    drawing, actor = sheet.drawing, node.actor
    if re.match(r"https?://", actor["page"]):
        group = drawing.a(printable(actor["page"]), target="_blank", rel="noopener noreferrer")
    else:
        group = drawing.g()
    group["class"], group["data-actor"] = "actor", printable(node.name)
    group["data-category"] = printable(actor["category"])
    facts = [actor["category"], f"authority {actor['authority']}", actor["coverage"]]
    title = f"{actor['label']} ({node.name})" if actor["label"] else node.name
    group.set_desc(title=printable(f"{title}: {', '.join(filter(None, facts))}"))
    if actor["is_start"]:
        group.add(sheet.symbols.start_ring(node.x, node.y, node.radius))
    hollow = node.is_unread
    group.add(sheet.symbols.draw(actor["category"], node.x, node.y, node.radius, hollow=hollow))
    if label is not None:
        group.add(label)
    return group


def draw_links(
    sheet: Sheet, links: Iterable[Link], bend: Callable[[Node, Node], Point], *, opacity: float
) -> Any:
    """Arrows in their source's colour, wider for more linking pages, curved towards `bend`."""
    drawing, by_source = sheet.drawing, defaultdict(list)
    for link in links:
        by_source[link.source].append(link)
    layer = drawing.g(class_="links", fill="none", stroke_opacity=round(opacity, 2))
    for source, own in by_source.items():
        colour = sheet.symbols.colours[source.actor["category"]]
        group = layer.add(drawing.g(stroke=colour, marker_end=_arrowhead(sheet, colour)))
        group["data-source"] = printable(source.name)
        for _, target, weight in own:
            line = drawing.path(_curve(source, bend(source, target), target))
            line.attribs["stroke-width"] = f"{min(1.5, 0.45 + 0.2 * math.log2(max(weight, 1))):.2f}"
            line.attribs["data-target"] = printable(target.name)
            group.add(line)
    return layer


def _curve(source: Node, control: Point, target: Node) -> str:
    (cx, cy), gap = control, target.extent + _ARROW_LENGTH
    share = min(0.9, gap / (math.hypot(cx - target.x, cy - target.y) or 1))
    x, y = target.x + (cx - target.x) * share, target.y + (cy - target.y) * share
    return f"M{source.x:.1f} {source.y:.1f}Q{cx:.1f} {cy:.1f} {x:.1f} {y:.1f}"


def _arrowhead(sheet: Sheet, colour: str) -> str:
    drawing, name = sheet.drawing, f"arrow-{colour[1:]}"
    if not any(marker["id"] == name for marker in drawing.defs.elements):
        size = _ARROW_LENGTH, 2.8
        marker = drawing.marker((0, 1.4), size, "auto", id=name, markerUnits="userSpaceOnUse")
        marker.add(drawing.path(f"M0 0L{_ARROW_LENGTH} 1.4L0 2.8z", fill=colour, stroke="none"))
        drawing.defs.add(marker)
    return f"url(#{name})"
