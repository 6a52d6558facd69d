"""The sheet around a map: its paper size, title, legend and notes. Lengths are in points."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from svgwrite import Drawing

from network.formats.text import printable
from network.method.paragraph import day, span
from network.method.tuning import CORE, PERIPHERY, Network
from network.method.wording import counted

from . import lettering
from .look import Look, colouring
from .selection import Node, Sizes
from .symbols import FAINT, INK, Symbols

MARGIN = 34
PAPERS = {"A4": (210, 297), "A3": (297, 420), "A2": (420, 594), "A1": (594, 841), "A0": (841, 1189)}
# A map may shrink this far before it moves to larger paper, and grow this far to fill its sheet.
LEAST_SCALE, MOST_SCALE = 0.76, 1.2
MAX_LEGEND_GROUPS = 24
RULE = "#d5d8de"
_STAGE = 100, 690
_GREY = {"fill": "#c9cdd4", "stroke": FAINT, "stroke_width": 0.4}


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass
class Legend:
    nodes: Sequence[Node]
    notes: Sequence[str]
    has_links: bool = True


class Sheet:
    """Laid out as A4. Larger paper enlarges it all, and so gives a larger map the room it needs."""

    def __init__(
        self,
        network: Network,
        kind: str,
        look: Look,
        *,
        landscape: bool = False,
        largest: float = 8.5,
        stage: Network | None = None,
    ) -> None:
        self.network, self._look, self._is_staged = network, look, bool(stage)
        self._width, self._height = (842, 595) if landscape else (595, 842)
        self._ready_made: list[str] = []
        self._room = self._width - 2 * MARGIN
        self.drawing = Drawing(debug=False, font_family=lettering.FONT, class_="sheet")
        # Otherwise browsers round the widths of letters to pixels, and labels outgrow their room.
        self.drawing["text-rendering"] = "geometricPrecision"
        self.drawing.viewbox(0, 0, self._width, self._height)
        self.drawing.set_desc(title=f"{kind}: {printable(network.title)}")
        self.drawing.add(self.drawing.rect((0, 0), (self._width, self._height), fill="#fff"))
        self._colouring = colouring(stage or network, look.colour_by)
        self.symbols = Symbols(self.drawing, self._colouring.colours)
        self._sizes = Sizes(pc.max((stage or network).actors["authority"]).as_py() or 0, largest)

    def nodes(self, actors: pa.Table) -> list[Node]:
        return [
            Node(
                actor,
                self._sizes.radius(actor["authority"]),
                self._colouring.groups.get(actor["name"], actor["category"]),
            )
            for actor in actors.to_pylist()
        ]

    def finish(self, body: Any, box: Box, legend: Legend) -> str:
        top = self._write_heading()
        notes = [*legend.notes, _provenance(self.network)]
        lines = [line for note in notes for line in lettering.wrap(note, 7, self._room)]
        groups = self._group_rows(legend.nodes)
        bottom = self._height - MARGIN - 9.5 * len(lines) - 15 * len(groups) - 32
        # Sheets that share a stage give their maps the same room, whatever else they say.
        room = _STAGE if self._is_staged else (top + 8, bottom - 10)
        scale = self._place(body, box, *room)
        self._rule(bottom)
        y = self._write_groups(groups, bottom + 15)
        self._write_key(legend, y + 4, scale)
        for number, line in enumerate(lines):
            self._text(line, MARGIN, y + 25 + 9.5 * number, 7, fill=FAINT)
        drawn = self.drawing.tostring()
        for number, markup in enumerate(self._ready_made):
            drawn = drawn.replace(f'<g id="ready-{number}" />', markup)
        return drawn

    def ready_made(self, markup: str) -> Any:
        """An element that stands in for some markup, whose texts are escaped already."""
        self._ready_made.append(markup)
        return self.drawing.g(id=f"ready-{len(self._ready_made) - 1}")

    def _place(self, body: Any, box: Box, top: float, bottom: float) -> float:
        wide, high = box.right - box.left, box.bottom - box.top
        scale = min((self._room + 20) / wide, (bottom - top) / high, MOST_SCALE)
        fitting = (name for name, size in PAPERS.items() if scale * size[0] / 210 >= LEAST_SCALE)
        paper = self._look.paper or next(fitting, "A0")
        sides = sorted(PAPERS[paper], reverse=self._width > self._height)
        self.drawing["width"], self.drawing["height"] = (f"{side}mm" for side in sides)
        self.drawing["data-paper"] = paper
        x = self._width / 2 - scale * (box.left + box.right) / 2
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
        ends = (MARGIN, y), (self._width - MARGIN, y)
        self.drawing.add(self.drawing.line(*ends, stroke=RULE, stroke_width=0.6))

    def _write_heading(self) -> float:
        y, room = MARGIN - 4.0, self._room * 0.9  # bold letters are wider
        size = 17 if lettering.width(self.network.title, 17) < room else 13
        for line in lettering.wrap(self.network.title, size, room):
            y += size * 1.2
            self._text(line, MARGIN, y, size, font_weight="bold")
        self._text(_summary(self.network), MARGIN, y + 15, 9, fill=FAINT)
        self._rule(y + 24)
        return y + 24

    def _group_rows(self, nodes: Sequence[Node]) -> list[list[tuple[str | None, str, float]]]:
        """The legend's entries, as (group, words, x). One with no group is words alone."""
        drawn = Counter(node.group for node in nodes)
        largest = dict(drawn.most_common(MAX_LEGEND_GROUPS))
        entries: list[tuple[str | None, str]] = [
            (group, f"{lettering.shorten(group, 8, 150)} ({drawn[group]})")
            for group in self.symbols.colours
            if group in largest
        ]
        if len(drawn) > len(largest):
            entries.append((None, f"and {len(drawn) - len(largest)} smaller ones"))
        if self._colouring.title not in ("category", "community"):
            entries.insert(0, (None, f"{lettering.shorten(self._colouring.title, 8, 150)}:"))
        rows: list[list[tuple[str | None, str, float]]] = [[]]
        x = 0.0
        for group, words in entries:
            if x + lettering.width(words, 8) + 14 > self._room:
                rows.append([])
                x = 0
            rows[-1].append((group, words, MARGIN + x))
            x += lettering.width(words, 8) + (30 if group else 10)
        return rows

    def _write_groups(self, rows: list[list[tuple[str | None, str, float]]], y: float) -> float:
        for row in rows:
            for group, words, x in row:
                if group:
                    symbol = self.drawing.add(self.symbols.draw(group, x + 5, y - 2.8, 3.8))
                    symbol["data-legend"] = printable(group)
                self._text(words, x + 14 * bool(group), y, 8)
            y += 15
        return y

    def _write_key(self, legend: Legend, y: float, scale: float) -> None:
        add, x = self.drawing.add, self._write_sizes(legend.nodes, y, scale)
        if legend.has_links:
            is_directed = self.network.about.directed
            line = f"M{x:.1f} {y - 2.8}h16" + "m-3.5 -2l3.5 2l-3.5 2" * is_directed
            add(self.drawing.path(line, fill="none", stroke=FAINT, stroke_width=0.7))
            words = "links to, in its source’s colour" if is_directed else "linked"
            x = self._text(words, x + 21, y, 8) + 18
        if any(node.actor["is_start"] for node in legend.nodes):
            add(self.symbols.start_ring(x + 5, y - 2.8, 2.8))
            add(self.drawing.circle((round(x + 5, 1), y - 2.8), 2.8, **_GREY))
            x = self._text("starting point", x + 14, y, 8) + 18
        if any(node.is_unread for node in legend.nodes):
            hollow = {"fill": "#fff", "stroke": FAINT, "stroke_width": 1.1}
            add(self.drawing.circle((round(x + 4, 1), y - 2.8), 3.4, **hollow))
            self._text("not read: links unknown", x + 12, y, 8)

    def _write_sizes(self, nodes: Sequence[Node], y: float, scale: float) -> float:
        if not (authorities := sorted({node.actor["authority"] for node in nodes} - {0})):
            return MARGIN
        x = self._text("Authority", MARGIN, y, 8) + 6
        for authority in sorted({authorities[n] for n in (0, len(authorities) // 2, -1)}):
            radius = round(self._sizes.radius(authority) * scale, 1)
            self.drawing.add(self.drawing.circle((round(x + radius, 1), y - 2.8), radius, **_GREY))
            x = self._text(f"{authority:,}", x + 2 * radius + 2.5, y, 8) + 7
        return x + 12


def _summary(network: Network) -> str:
    core, periphery = len(network.ring(CORE)), len(network.ring(PERIPHERY))
    parts = [
        f"{counted(core, 'actor')} in the core, {periphery:,} in the periphery",
        counted(len(network.edges), "link"),
        span(network.about) if network.about.recipe else day(network.about.ended),
    ]
    is_upload = network.is_upload or network.about.source == "upload"
    return " · ".join(
        parts + ["uploaded"] * is_upload + ["partial crawl"] * bool(network.about.partial)
    )


def _provenance(network: Network) -> str:
    about = network.about
    origins = {"demo": "A fictional web.", "upload": about.file and f"From the file {about.file}."}
    origins |= dict.fromkeys(("dataset", "past"), f"From {about.dataset}.")
    origins["words"] = "Keywords that appear in the same blog posts."
    sentences = [origins.get(about.source, "")]
    if about.settings:
        sentences.append(f"{counted(len(about.starts), 'starting point')}; {about.how}.")
    elif about.recipe:
        sentences.append(f"Recipe: {about.how}.")
    sentences.append(f"Authority threshold {network.threshold}; diversity {network.diversity}.")
    if about.decisions:
        sentences.append(f"Curated by {counted(about.decisions, 'decision')}.")
    return " ".join([*sentences, f"Issue Crawler {about.version}."])
