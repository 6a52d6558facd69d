"""The sheet around a map: its paper size, title, legend and notes. Lengths are in points."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from svgwrite import Drawing

from network.method.tuning import CORE, PERIPHERY, Network
from network.method.wording import counted

from . import lettering
from .selection import Node, Sizes
from .symbols import FAINT, INK, Symbols

WIDTH, HEIGHT, MARGIN = 595, 842, 34
ROOM = WIDTH - 2 * MARGIN
PAPERS = {"A4": (210, 297), "A3": (297, 420), "A2": (420, 594), "A1": (594, 841), "A0": (841, 1189)}
# A map may shrink this far before it moves to larger paper, and grow this far to fill its sheet.
LEAST_SCALE, MOST_SCALE = 0.8, 1.2
RULE = "#d5d8de"


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass
class Legend:
    nodes: Sequence[Node]
    sizes: Sizes
    notes: Sequence[str]


class Sheet:
    """Laid out as A4. Larger paper enlarges it all, and so gives a larger map the room it needs."""

    def __init__(self, network: Network, kind: str) -> None:
        self.network = network
        self.drawing = Drawing(debug=False, font_family=lettering.FONT, class_="sheet")
        self.drawing.viewbox(0, 0, WIDTH, HEIGHT)
        self.drawing.set_desc(title=f"{kind}: {' '.join(lettering.wrap(network.title, 1, 999))}")
        self.drawing.add(self.drawing.rect((0, 0), (WIDTH, HEIGHT), fill="#fff"))
        self.symbols = Symbols(self.drawing, network.colours)

    def finish(self, body: Any, box: Box, legend: Legend) -> str:
        top = self._write_heading()
        notes = [line for note in legend.notes for line in lettering.wrap(note, 7, ROOM)]
        notes += lettering.wrap(_provenance(self.network), 7, ROOM)
        categories = self._category_rows(legend.nodes)
        bottom = HEIGHT - MARGIN - 9.5 * len(notes) - 15 * len(categories) - 42
        scale = self._place(body, box, top + 8, bottom - 10)
        self._rule(bottom)
        y = self._write_categories(categories, bottom + 15)
        self._write_key(legend, y + 3, scale)
        for number, line in enumerate(notes):
            self._text(line, MARGIN, y + 27 + 9.5 * number, 7, fill=FAINT)
        return self.drawing.tostring()

    def _place(self, body: Any, box: Box, top: float, bottom: float) -> float:
        wide, high = box.right - box.left, box.bottom - box.top
        scale = min((ROOM + 20) / wide, (bottom - top) / high, MOST_SCALE)
        fitting = (name for name, size in PAPERS.items() if scale * size[0] / 210 >= LEAST_SCALE)
        paper = next(fitting, "A0")
        self.drawing["width"], self.drawing["height"] = (f"{side}mm" for side in PAPERS[paper])
        self.drawing["data-paper"] = paper
        x = WIDTH / 2 - scale * (box.left + box.right) / 2
        y = (top + bottom) / 2 - scale * (box.top + box.bottom) / 2
        body["transform"] = f"translate({x:.1f} {y:.1f}) scale({scale:.4f})"
        self.drawing.add(body)
        return scale

    def _text(self, text: str, x: float, y: float, size: float, **paint: Any) -> float:
        """Write a line, and say where it ends."""
        at = round(x, 1), round(y, 1)
        self.drawing.add(self.drawing.text(text, at, font_size=size, **{"fill": INK} | paint))
        return x + lettering.width(text, size)

    def _rule(self, y: float) -> None:
        ends = (MARGIN, y), (WIDTH - MARGIN, y)
        self.drawing.add(self.drawing.line(*ends, stroke=RULE, stroke_width=0.6))

    def _write_heading(self) -> float:
        y = MARGIN - 4.0
        size = 17 if lettering.width(self.network.title, 17) < ROOM * 0.9 else 13
        for line in lettering.wrap(self.network.title, size, ROOM * 0.9):
            y += size * 1.2
            self._text(line, MARGIN, y, size, font_weight="bold")
        self._text(_summary(self.network), MARGIN, y + 15, 9, fill=FAINT)
        self._rule(y + 24)
        return y + 24

    def _category_rows(self, nodes: Sequence[Node]) -> list[list[tuple[str, str, float]]]:
        drawn = Counter(node.actor["category"] for node in nodes)
        rows: list[list[tuple[str, str, float]]] = [[]]
        x = 0.0
        for category in filter(drawn.__contains__, self.symbols.colours):
            words = f"{lettering.shorten(category, 8, 150)} ({drawn[category]})"
            if x + lettering.width(words, 8) + 14 > ROOM:
                rows.append([])
                x = 0
            rows[-1].append((category, words, MARGIN + x))
            x += lettering.width(words, 8) + 32
        return rows

    def _write_categories(self, rows: list[list[tuple[str, str, float]]], y: float) -> float:
        for row in rows:
            for category, words, x in row:
                self.drawing.add(self.symbols.draw(category, x + 5, y - 2.8, 3.8))
                self._text(words, x + 14, y, 8)
            y += 15
        return y

    def _write_key(self, legend: Legend, y: float, scale: float) -> None:
        add, grey = self.drawing.add, {"fill": "#c9cdd4", "stroke": FAINT, "stroke_width": 0.4}
        authorities = sorted({node.actor["authority"] for node in legend.nodes} - {0})
        x: float = MARGIN
        if authorities:
            x = self._text("Authority", x, y, 8) + 6
            middle = authorities[len(authorities) // 2]
            for authority in sorted({authorities[0], middle, authorities[-1]}):
                radius = round(legend.sizes.radius(authority) * scale, 1)
                add(self.drawing.circle((round(x + radius, 1), y - 2.8), radius, **grey))
                x = self._text(f"{authority:,}", x + 2 * radius + 2.5, y, 8) + 7
            x += 12
        arrow = f"M{x:.1f} {y - 2.8}h16m-3.5 -2l3.5 2l-3.5 2"
        add(self.drawing.path(arrow, fill="none", stroke=FAINT, stroke_width=0.7))
        x = self._text("links to, in its source’s colour", x + 21, y, 8) + 18
        if any(node.actor["is_start"] for node in legend.nodes):
            add(self.symbols.start_ring(x + 5, y - 2.8, 2.8))
            add(self.drawing.circle((round(x + 5, 1), y - 2.8), 2.8, **grey))
            x = self._text("starting point", x + 14, y, 8) + 18
        if any(node.is_unread for node in legend.nodes):
            hollow = {"fill": "#fff", "stroke": FAINT, "stroke_width": 1.1}
            add(self.drawing.circle((round(x + 4, 1), y - 2.8), 3.4, **hollow))
            self._text("not read: links unknown", x + 12, y, 8)


def _summary(network: Network) -> str:
    core, periphery = len(network.ring(CORE)), len(network.ring(PERIPHERY))
    parts = [
        f"{counted(core, 'actor')} in the core, {periphery:,} in the periphery",
        counted(len(network.edges), "link"),
        f"{network.about.ended.day} {network.about.ended:%B %Y}",
    ]
    return " · ".join(parts)


def _provenance(network: Network) -> str:
    about = network.about
    settings = ", ".join(about.settings.describe())
    origin = "A fictional web. " if about.source == "demo" else ""
    return (
        f"{origin}{counted(len(about.starts), 'starting point')}; {settings}. Authority threshold "
        f"{network.threshold}; diversity {network.diversity}. Issue Crawler {about.version}."
    )
