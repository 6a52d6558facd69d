"""A small line that shows how a figure ran."""

from collections.abc import Sequence

from svgwrite import Drawing

_WIDTH, _HEIGHT, _EDGE = 150, 40, 4
_COLOUR = "#17505c"


def draw_spark(values: Sequence[float | None]) -> str:
    """From zero. An unknown value leaves a gap."""
    drawing = Drawing(debug=False, class_="spark", aria_hidden="true")
    drawing.viewbox(0, 0, _WIDTH, _HEIGHT)
    highest, floor = max([1, *filter(None, values)]), _HEIGHT - _EDGE
    drawing.add(drawing.line((0, floor), (_WIDTH, floor), stroke="#dcdad2"))
    before = None
    for place, value in enumerate(values):
        x = _EDGE + (_WIDTH - 2 * _EDGE) * place / max(1, len(values) - 1)
        at = (
            None
            if value is None
            else (round(x, 1), round(floor - (floor - _EDGE) * value / highest, 1))
        )
        if at:
            drawing.add(drawing.line(before or at, at, stroke=_COLOUR, stroke_width=1.5))
            drawing.add(drawing.circle(at, 2, fill=_COLOUR))
        before = at
    return drawing.tostring()
