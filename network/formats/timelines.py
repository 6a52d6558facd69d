"""A series as a table, and as dynamic GEXF."""

from collections import defaultdict
from datetime import UTC, timedelta
from typing import Any, BinaryIO

from network.method import measures
from network.method.result import tuples
from network.method.timeline import COLUMNS, Timeline

from .gexf import document, write_look
from .markup import XmlWriter
from .tables import write_rows

Span = dict[str, str]
_FIXED = ["category", "url", "organisation"]
_CHANGING = {"ring": "string", "authority": "integer", "coverage": "string"}


def write_table(timeline: Timeline, out: BinaryIO) -> None:
    write_rows(COLUMNS, timeline.rows(), out, for_spreadsheet=True)


def write_dynamic_gexf(timeline: Timeline, out: BinaryIO) -> None:
    form, spans = _spans(timeline)
    nodes: dict[str, list[tuple[Span, dict[str, Any]]]] = defaultdict(list)
    edges: dict[tuple[str, str], list[tuple[Span, dict[str, Any]]]] = defaultdict(list)
    for run, span in zip(timeline.runs, spans, strict=True):
        for name, *values in tuples(run.network.actors, "name", *_CHANGING):
            nodes[name].append((span, dict(zip(_CHANGING, values, strict=True))))
        for source, target, weight in tuples(run.network.edges, "source", "target", "weight"):
            edges[source, target].append((span, {"weight": weight}))
    whole, points = timeline.whole, measures.positions(timeline.whole)
    with document(out, whole, {"mode": "dynamic", "timeformat": form}) as xml:
        _declare(xml, "node", "static", dict.fromkeys(_FIXED, "string"))
        _declare(xml, "node", "dynamic", _CHANGING)
        _declare(xml, "edge", "dynamic", {"weight": "double"})
        with xml.parent("nodes"):
            rows = tuples(whole.actors, "name", "authority", "category", "page", "label")
            for place, (name, authority, *fixed) in enumerate(rows):
                with xml.parent("node", {"id": name, "label": name}):
                    _write_life(xml, nodes[name], dict(zip(_FIXED, fixed, strict=True)))
                    point = points[place] if points else None
                    write_look(xml, whole.colours[fixed[0]], authority, point)
        with xml.parent("edges"):
            for number, ((source, target), life) in enumerate(edges.items()):
                with xml.parent("edge", {"id": number, "source": source, "target": target}):
                    _write_life(xml, life, {})


def _spans(timeline: Timeline) -> tuple[str, list[Span]]:
    """Each run holds until just before the next. Days are used where they tell the runs apart."""
    moments = [run.network.about.ended.astimezone(UTC) for run in timeline.runs]
    by_day = len({moment.date() for moment in moments}) == len(moments)
    step = timedelta(days=1) if by_day else timedelta(seconds=1)
    form = "%Y-%m-%d" if by_day else "%Y-%m-%dT%H:%M:%SZ"
    ends = [*(moment - step for moment in moments[1:]), moments[-1]]
    return "date" if by_day else "dateTime", [
        {"start": start.strftime(form), "end": max(start, end).strftime(form)}
        for start, end in zip(moments, ends, strict=True)
    ]


def _declare(xml: XmlWriter, of: str, mode: str, types: dict[str, str]) -> None:
    with xml.parent("attributes", {"class": of, "mode": mode}):
        for title, kind in types.items():
            xml.leaf("attribute", {"id": title, "title": title, "type": kind})


def _write_life(
    xml: XmlWriter, life: list[tuple[Span, dict[str, Any]]], fixed: dict[str, str]
) -> None:
    with xml.parent("attvalues"):
        for span, values in [({}, fixed), *life]:
            for title, value in values.items():
                xml.leaf("attvalue", {"for": title, "value": value} | span)
    with xml.parent("spells"):
        for span, _ in life:
            xml.leaf("spell", span)
