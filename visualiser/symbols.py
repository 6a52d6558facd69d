"""An actor's symbol. Each category has a shape as well as a colour, for print in grey."""

import math
from collections.abc import Mapping
from itertools import cycle
from typing import Any

from svgwrite import Drawing

INK = "#1d2330"
FAINT = "#5c6370"

# Corners, the turn of the first one in degrees, and how far every second one is drawn in.
_SHAPES = {
    "gov": (4, 45, 1.0),
    "com": (4, 0, 1.0),
    "org": None,
    "edu": (3, 0, 1.0),
    "other": (6, 30, 1.0),
}
_FURTHER = [(3, 180, 1.0), (10, 0, 0.55), (5, 0, 1.0), (8, 0, 0.5), (3, 90, 1.0), (8, 45, 0.5)]
# No symbol reaches further from its centre than this many times its radius.
REACH = 1.25

Shape = tuple[int, int, float] | None


class Symbols:
    def __init__(self, drawing: Drawing, colours: Mapping[str, str]) -> None:
        self._drawing, self.colours = drawing, colours
        further = cycle(_FURTHER if "gov" in colours else [*_SHAPES.values(), *_FURTHER])
        self._shapes: dict[str, Shape] = {
            name: _SHAPES[name] if name in _SHAPES else next(further) for name in colours
        }

    def draw(
        self, category: str, x: float, y: float, radius: float, *, hollow: bool = False
    ) -> Any:
        colour = self.colours[category]
        paint = {"fill": colour, "stroke": darker(colour), "stroke_width": 0.5}
        if hollow:
            paint = {"fill": "#fff", "stroke": darker(colour, 0.85), "stroke_width": 1.1}
        if (shape := self._shapes[category]) is None:
            return self._drawing.circle((round(x, 1), round(y, 1)), round(radius, 1), **paint)
        corners, turn, dent = shape
        reach = radius * (REACH if corners < 5 or dent < 1 else 1.08)
        points = []
        for corner in range(corners):
            angle = math.radians(turn + 360 * corner / corners)
            far = reach * (dent if corner % 2 else 1)
            points.append(
                (round(x + far * math.sin(angle), 1), round(y - far * math.cos(angle), 1))
            )
        return self._drawing.polygon(points, stroke_linejoin="round", **paint)

    def start_ring(self, x: float, y: float, radius: float) -> Any:
        centre = round(x, 1), round(y, 1)
        size = round(extent(radius, is_start=True), 1)
        return self._drawing.circle(centre, size, fill="#fff", stroke=INK, stroke_width=0.7)


def extent(radius: float, *, is_start: bool) -> float:
    """The room that a symbol needs around its centre."""
    return radius * REACH + 1.4 * is_start


def darker(colour: str, share: float = 0.7) -> str:
    return "#" + bytes(round(part * share) for part in bytes.fromhex(colour[1:])).hex()
