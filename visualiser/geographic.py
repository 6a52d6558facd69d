"""The geographic map: each country with its actors, and the links between countries."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from network.method.result import ENDS, tuples
from network.method.tuning import Network
from network.method.wording import counted, listed

from . import lettering, marks, selection
from .countries import countries, country_of
from .look import Look
from .packing import Packing
from .selection import Node
from .sheet import RULE, Box, Legend, Sheet
from .symbols import FAINT, INK

MAX_ACTORS = 10_000
MAX_ROWS = 240  # of actors' names, over all countries
MAX_LINKS = 150
TEXT, HEADING, PADDING = 7.2, 8, 4
_FRAME = 780, 400
_LEAST_SPAN = 620  # of the projected world, so that a single country has its neighbours
_LINK = "#17505c"


@dataclass
class Panel:
    """A country's list of actors."""

    code: str
    nodes: list[Node]
    total: int
    centre: marks.Point = (0, 0)

    @property
    def heading(self) -> str:
        return f"{countries()[self.code]['names'][0]} ({self.total:,})"

    @property
    def indent(self) -> float:
        return max(node.extent for node in self.nodes) + PADDING

    @property
    def size(self) -> tuple[float, float]:
        names = max(lettering.width(node.label, TEXT) for node in self.nodes) + 2 * self.indent
        rows = sum(map(_row_height, self.nodes)) + 10 * (self.total > len(self.nodes))
        wide = max(names, lettering.width(self.heading, HEADING) * 1.1 + PADDING, 56) + PADDING
        return wide, rows + HEADING + 2.5 * PADDING


def placed(network: Network) -> dict[str, str | None]:
    """The country of each of the first `MAX_ACTORS`, in order of rank."""
    rows = tuples(network.actors[:MAX_ACTORS], "name", "home", "tags")
    return {name: country_of({"home": home, "tags": tags}) for name, home, tags in rows}


def draw_geographic_map(network: Network, look: Look) -> str:
    sheet, codes = (
        Sheet(network, "Geographic map", look, landscape=True, largest=6),
        placed(network),
    )
    panels = _panels(sheet, codes)
    covered = sum(math.prod(panel.size) for panel in panels)
    growth = max(1, math.sqrt(3.2 * covered / math.prod(_FRAME)))
    frame = Box(0, 0, _FRAME[0] * growth, _FRAME[1] * growth)
    body = sheet.drawing.g(class_="map")
    _draw_land(sheet, body, panels, frame)
    lighter = _draw_links(sheet, body, {panel.code: panel for panel in panels}, codes)
    packing = Packing(step=7, within=frame)
    for panel in panels:
        x, y = panel.centre
        packing.take(Box(x - 9, y - 9, x + 9, y + 9))
    leaders = body.add(sheet.drawing.g(stroke=INK, stroke_width=0.5))
    for panel in panels:
        _draw_panel(sheet, body, leaders, panel, packing)
    packing.take(frame)
    nowhere = [
        lettering.shorten(lettering.brief(name), 7, 150) for name, code in codes.items() if not code
    ]
    notes = [
        "Actors are placed by their country tag, or else their country-code domain. Arrows join "
        "countries, and are wider for more links. Outlines: Natural Earth.",
        f"With no country ({len(nowhere):,}): {listed(nowhere, most=36)}." if nowhere else "",
        selection.left_out(
            {"weaker actor": len(network.actors) - len(codes), "lighter arrow": lighter}
        ),
    ]
    nodes = [node for panel in panels for node in panel.nodes]
    return sheet.finish(body, packing.bounds(), Legend(nodes, notes, has_links=False))


def _row_height(node: Node) -> float:
    return max(TEXT * 1.35, 2 * node.extent + 1)


def _panels(sheet: Sheet, codes: dict[str, str | None]) -> list[Panel]:
    places = defaultdict(list)
    for place, code in enumerate(codes.values()):
        if code:
            places[code].append(place)
    most = max(2, min(20, MAX_ROWS // max(len(places), 1)))
    panels = []
    for code, own in sorted(places.items(), key=lambda item: -len(item[1])):
        panels.append(Panel(code, sheet.nodes(sheet.network.actors.take(own[:most])), len(own)))
        for node in panels[-1].nodes:
            node.label = lettering.shorten(lettering.brief(node.name), TEXT, 120)
    return panels


def _draw_land(sheet: Sheet, body: Any, panels: list[Panel], frame: Box) -> None:
    """The part of the world that holds the panels' countries."""
    centres = [countries()[panel.code]["centre"] for panel in panels] or [
        (-1900, -900),
        (2200, 700),
    ]
    xs, ys = zip(*centres, strict=True)
    wide, high = (max(max(v) - min(v), 1) * 1.25 + _LEAST_SPAN for v in (xs, ys))
    scale = min(frame.right / wide, frame.bottom / high)
    x = frame.right / 2 - scale * (min(xs) + max(xs)) / 2
    y = frame.bottom / 2 - scale * (min(ys) + max(ys)) / 2
    for panel, centre in zip(panels, centres, strict=False):
        panel.centre = round(x + scale * centre[0], 1), round(y + scale * centre[1], 1)
    drawing, size = sheet.drawing, (round(frame.right), round(frame.bottom))
    drawing.defs.add(drawing.clipPath(id="frame")).add(drawing.rect((0, 0), size))
    body.add(drawing.rect((0, 0), size, fill="#f3f7f9"))
    land = drawing.g(transform=f"translate({x:.1f} {y:.1f}) scale({scale:.4f})", stroke="#fff")
    land["stroke-width"], land["stroke-linejoin"] = round(0.5 / scale, 2), "round"
    present = {panel.code for panel in panels}
    for code, country in countries().items():
        if country["outline"]:
            land.add(
                drawing.path(country["outline"], fill="#b5cfcf" if code in present else "#e2e2dc")
            )
    body.add(drawing.g(clip_path="url(#frame)")).add(land)


def _draw_links(
    sheet: Sheet, body: Any, panels: dict[str, Panel], codes: dict[str, str | None]
) -> int:
    ends, by_place = sheet.network.ends, pa.array(list(codes.values()), pa.string())
    ends = ends.filter(pc.less(pc.max_element_wise(*ends.columns), len(codes)))
    pairs = pa.table({end: by_place.take(ends[end]) for end in ENDS})
    between = Counter(tuples(pairs.filter(pc.not_equal(*pairs.columns)), *ENDS))
    layer = body.add(sheet.drawing.g(fill="none", stroke=_LINK, stroke_opacity=0.4))
    if sheet.network.about.directed:
        layer["marker-end"] = marks.arrowhead(sheet, _LINK)
    for (one, other), number in between.most_common(MAX_LINKS):
        (x1, y1), (x2, y2) = panels[one].centre, panels[other].centre
        bend = (x1 + x2) / 2 + 0.18 * (y2 - y1), (y1 + y2) / 2 - 0.18 * (x2 - x1)
        line = sheet.drawing.path(marks.curve((x1, y1), bend, (x2, y2), gap=3))
        line["stroke-width"] = round(min(3, 0.4 + 0.4 * math.log2(number)), 2)
        line.set_desc(title=f"{one} to {other}: {counted(number, 'link')}")
        layer.add(line)
    return max(0, len(between) - MAX_LINKS)


def _draw_panel(sheet: Sheet, body: Any, leaders: Any, panel: Panel, packing: Packing) -> None:
    drawing, (x, y), (wide, high) = sheet.drawing, panel.centre, panel.size
    across, down = packing.put(
        Box(x - wide / 2 - 3, y - high / 2 - 3, x + wide / 2 + 3, y + high / 2 + 3)
    )
    left, top = round(x + across - wide / 2, 1), round(y + down - high / 2, 1)
    nearest = round(min(max(x, left), left + wide), 1), round(min(max(y, top), top + high), 1)
    leaders.add(drawing.line(panel.centre, nearest))
    leaders.add(drawing.circle(panel.centre, 1.8, fill=INK))
    size = round(wide, 1), round(high, 1)
    body.add(drawing.rect((left, top), size, 3, 3, fill="#fff", fill_opacity=0.94, stroke=RULE))
    at = left + PADDING, top + PADDING + HEADING * 0.8
    body.add(drawing.text(panel.heading, at, font_size=HEADING, font_weight="bold", fill=INK))
    row = top + HEADING + 1.5 * PADDING
    for node in panel.nodes:
        node.x, node.y = left + panel.indent, row + _row_height(node) / 2
        at = round(node.x + panel.indent, 1), round(node.y + TEXT * 0.33, 1)
        body.add(
            marks.draw_actor(sheet, node, drawing.text(node.label, at, font_size=TEXT, fill=INK))
        )
        row += _row_height(node)
    if more := panel.total - len(panel.nodes):
        at = left + PADDING, round(row + 8, 1)
        body.add(drawing.text(f"and {more:,} more", at, font_size=TEXT, fill=FAINT))
