"""A chart of rank over time."""

from itertools import groupby
from typing import Any

from svgwrite import Drawing

from network.formats.text import printable
from network.method.comparison import Turn
from network.method.timeline import Timeline

from . import lettering
from .marks import HALO
from .sheet import RULE
from .symbols import FAINT, INK, Symbols

ROWS = 20
_WIDTH, _NAMES, _TOP, _ROW, _TEXT = 900, 185, 34, 19, 10.5


def draw_rank_chart(timeline: Timeline) -> str:
    """A line for each of the highest-ranked actors, for as long as it stays among them."""
    leaders = [run.core[:ROWS] for run in timeline.runs]
    rows = max(1, *map(len, leaders))
    drawing = Drawing(debug=False, font_family=lettering.FONT, class_="ranks", role="img")
    drawing.viewbox(0, 0, _WIDTH, _TOP + _ROW * rows + 20)
    drawing["text-rendering"], drawing["font-size"] = "geometricPrecision", _TEXT
    drawing.set_desc(title=f"Rank over time: {printable(timeline.title)}")
    step = (_WIDTH - 2 * _NAMES) / max(1, len(leaders) - 1)
    xs = [round(_NAMES + step * place, 1) for place in range(len(leaders))]
    _draw_axes(drawing, timeline.labels, xs, rows)
    symbols = Symbols(drawing, timeline.whole.colours)
    lines, dots = (
        drawing.add(drawing.g(fill="none", stroke_linecap="round")),
        drawing.add(drawing.g()),
    )
    turns = [timeline.turns(place) for place in range(len(leaders))]
    for name in dict.fromkeys(name for some in leaders for name in some):
        ys = {p: _TOP + _ROW * some.index(name) for p, some in enumerate(leaders) if name in some}
        category = timeline.runs[max(ys)].standings[name].category
        category = category if category in symbols.colours else "other"
        line = lines.add(drawing.g(stroke=symbols.colours[category], class_="rank"))
        line.set_desc(title=printable(name))
        for _, together in groupby(enumerate(ys), key=lambda pair: pair[1] - pair[0]):
            line.add(drawing.path(_curve([(xs[p], ys[p]) for _, p in together]), stroke_width=2.2))
        for place, y in ys.items():
            standing = timeline.runs[place].standings[name]
            dot = dots.add(symbols.draw(category, xs[place], y, 4))
            dot.set_desc(
                title=printable(f"{name}: rank {standing.rank}, authority {standing.authority}")
            )
            if place + 1 < len(xs) and turns[place + 1].get(name, ("",))[0] == Turn.UNREAD:
                line.add(
                    drawing.path(
                        f"M{xs[place]} {y}h{step / 2:.0f}", stroke_width=2, stroke_dasharray="1 5"
                    )
                )
        _write_names(drawing, dots, name, ys, xs)
    return drawing.tostring()


def _draw_axes(drawing: Drawing, labels: list[str], xs: list[float], rows: int) -> None:
    widest = max(lettering.width(label, _TEXT) for label in labels) + 14
    free = _WIDTH + widest
    for label, x in zip(reversed(labels), reversed(xs), strict=True):
        drawing.add(drawing.line((x, _TOP - 10), (x, _TOP + _ROW * rows - 8), stroke=RULE))
        if x + widest <= free:
            drawing.add(drawing.text(label, (x, 14), fill=FAINT, text_anchor="middle"))
            free = x
    for row in range(rows):
        drawing.add(
            drawing.text(row + 1, (14, _TOP + _ROW * row + 3.5), fill=FAINT, text_anchor="end")
        )
    words = "Highest authority first. Dotted: the next run could not read enough to tell."
    drawing.add(
        drawing.text(words, (_WIDTH / 2, _TOP + _ROW * rows + 12), fill=FAINT, text_anchor="middle")
    )


def _curve(points: list[tuple[float, int]]) -> str:
    (x, y), path = points[0], "M{} {}".format(*points[0])
    for next_x, next_y in points[1:]:
        middle = round((x + next_x) / 2, 1)
        path, x, y = f"{path}C{middle} {y} {middle} {next_y} {next_x} {next_y}", next_x, next_y
    return path


def _write_names(
    drawing: Drawing, layer: Any, name: str, ys: dict[int, int], xs: list[float]
) -> None:
    """At both edges. One that is at neither is named where it appears, if there is room."""
    last = len(xs) - 1
    for place, side in ((0, -1), (last, 1)):
        if place in ys:
            label = lettering.shorten(name, _TEXT, _NAMES - 32)
            at, anchor = (xs[place] + 10 * side, ys[place] + 3.5), "start" if side > 0 else "end"
            layer.add(drawing.text(label, at, fill=INK, text_anchor=anchor))
    if 0 not in ys and last not in ys and (room := xs[1] - xs[0] - 8) > 40:
        at = xs[min(ys)], ys[min(ys)] - 6.5
        label = lettering.shorten(name, 8.5, room)
        layer.add(drawing.text(label, at, font_size=8.5, fill=INK, text_anchor="middle", **HALO))
