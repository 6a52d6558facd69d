"""A count for each month, as bars."""

from collections import Counter
from collections.abc import Mapping
from datetime import date

from svgwrite import Drawing

_WIDTH, _HEIGHT, _TOP, _LEFT, _FLOOR = 720, 170, 10, 46, 148
MAX_MONTHS = 120  # with more, there is a bar for each year


def draw_months(counts: Mapping[str, int], noun: str) -> str:
    """Months are written as `2020-05`."""
    bars = _bars(counts)
    highest, step = max(bars.values()) or 1, (_WIDTH - _LEFT) / max(len(bars), 8)
    label = f"{noun.capitalize()} from {next(iter(bars))} to {list(bars)[-1]}"
    drawing = Drawing(debug=False, class_="bars", role="img", aria_label=label, font_size=12)
    drawing.viewbox(0, 0, _WIDTH, _HEIGHT)
    for y, number in ((_TOP, highest), (_FLOOR, 0)):
        drawing.add(drawing.line((_LEFT, y), (_WIDTH, y), stroke="#dcdad2"))
        drawing.add(
            drawing.text(f"{number:,}", (_LEFT - 5, y + 4), text_anchor="end", fill="#5c6370")
        )
    for place, (name, number) in enumerate(bars.items()):
        x, height = round(_LEFT + place * step, 1), round((_FLOOR - _TOP) * number / highest, 1)
        bar = drawing.rect((x, _FLOOR - height), (round(step * 0.82, 1), height), fill="#17505c")
        bar.set_desc(title=f"{name}: {number:,}")
        drawing.add(bar)
        if place % -(-len(bars) // 8) == 0 and x < _WIDTH - 55:
            drawing.add(drawing.text(name, (x, _FLOOR + 16), fill="#5c6370"))
    return drawing.tostring()


def _bars(counts: Mapping[str, int]) -> dict[str, int]:
    numbers = {12 * int(month[:4]) + int(month[5:]) - 1: n for month, n in counts.items()}
    months = range(min(numbers), max(numbers) + 1)
    form, bars = "%b %Y" if len(months) <= MAX_MONTHS else "%Y", Counter[str]()
    for month in months:
        bars[date(month // 12, month % 12 + 1, 1).strftime(form)] += numbers.get(month, 0)
    return bars
