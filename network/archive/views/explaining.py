"""Tables, and the evidence for what a map shows."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

import pyarrow as pa
import pyarrow.compute as pc
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.module_loading import import_string

from issuecrawler.forms import typed
from network.formats.tables import write_table
from network.method.alignment import actor_key
from network.method.errors import InputError
from network.method.explanation import explain

from .. import evidence, exports, listings
from ..models import Viewable
from .maps import asked

PAGE_ROWS = 100


def table(request: HttpRequest, saved: Viewable, name: str) -> HttpResponseBase:
    if not (listing := listings.LISTINGS.get(name)):
        raise Http404
    shown, order = asked(request, saved)[1], request.GET.get("sort", "")
    rows = listings.arranged(listing.make(shown), words=typed(request, "q"), order=order)
    if "csv" in request.GET:
        write = partial(write_table, rows)
        return exports.attachment(write, f"{saved.title} {name}", "csv", exports.CSV)
    page = Paginator(range(len(rows)), PAGE_ROWS).get_page(request.GET.get("page"))
    columns = [_column(field, order) for field in rows.schema if _has_anything(rows[field.name])]
    some = rows.slice(max(page.start_index() - 1, 0), PAGE_ROWS).to_pylist()
    context = {
        "saved": saved,
        "network": shown,
        "tab": name,
        "listing": listing,
        "columns": columns,
        "rows": [(row, [(column, row[column["title"]]) for column in columns]) for row in some],
        "page": page,
        "can_select": name in ("actors", "prospects") and not saved.is_public,
    }
    return render(request, "archive/table.html", context)


def _has_anything(column: pa.ChunkedArray) -> bool:
    return (
        column.type != pa.string()
        or bool(pc.max(pc.binary_length(column)).as_py())
        or not len(column)
    )


def _column(field: pa.Field, order: str) -> dict[str, Any]:
    """Numbers sort from the highest at the first press, and words from A."""
    is_number = field.type != pa.string()
    orders = [field.name, f"-{field.name}"][:: -1 if is_number else 1]
    sorted_by = {field.name: "ascending", f"-{field.name}": "descending"}.get(order)
    return {
        "title": field.name,
        "is_number": is_number,
        "sorted": sorted_by,
        "next": orders[order == orders[0]],
    }


def actor(request: HttpRequest, saved: Viewable) -> HttpResponse:
    """Any name or address, on the map or not, with the reason why."""
    shown, text = asked(request, saved)[1], request.GET.get("name", "")
    context: dict[str, Any] = {"saved": saved, "network": shown, "text": text}
    try:
        context["why"] = why = explain(shown, saved.original, text)
    except InputError as error:
        return render(request, "archive/actor.html", context | {"error": error})
    if found := shown.result.actor(why.name):
        context |= {
            "actor": found,
            "key": actor_key(found["name"], found["home"]),
        } | evidence.of_actor(shown, found)
    return render(request, "archive/actor.html", context)


def edge(request: HttpRequest, saved: Viewable) -> HttpResponse:
    source = request.GET.get("source", "")
    if not (found := evidence.of_edge(saved.result, source, request.GET.get("target", ""))):
        return redirect(f"{reverse('actor', args=[saved.pk])}?{urlencode({'name': source})}")
    if not saved.is_public and (finder := evidence.ELSEWHERE.get(saved.source)):
        found["elsewhere"] = import_string(finder)(request, saved, source, found["target"])
    return render(request, "archive/edge.html", {"saved": saved, "edge": found})
