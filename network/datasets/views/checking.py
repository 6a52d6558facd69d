"""A cut network's ledger, traces, raw rows and candidates."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from issuecrawler.forms import as_message
from network.archive import exports
from network.archive.models import SavedNetwork
from network.method.errors import InputError
from network.method.naming import Naming
from network.method.recipes import Recipe

from ..inspecting import Rows
from ..models import Slice

PAGE_ROWS = 100


def slice_of(saved: SavedNetwork) -> Slice:
    return get_object_or_404(Slice.objects.select_related("cut"), network=saved)


def ledger(request: HttpRequest, saved: SavedNetwork) -> HttpResponse:
    cut, text = slice_of(saved).cut, request.GET.get("trace", "")
    context = {
        "saved": saved,
        "tab": "ledger",
        "cut": cut,
        "ledger": cut.ledger,
        "datasets": cut.datasets.only("title"),
        "text": text,
        "steps": list(Naming(Recipe.from_json(cut.recipe)).trace(text)) if text else [],
    }
    return render(request, "datasets/ledger.html", context)


def candidates(request: HttpRequest, saved: SavedNetwork) -> HttpResponseBase:
    piece = slice_of(saved)
    if "csv" in request.GET:
        return exports.attachment(
            Rows(piece).write_candidates, f"{saved.title} candidates", "csv", exports.CSV
        )
    table = Rows(piece).candidates()
    page = Paginator(range(len(table)), PAGE_ROWS).get_page(request.GET.get("page"))
    rows = [
        list(row.values())
        for row in table.slice(max(0, page.start_index() - 1), PAGE_ROWS).to_pylist()
    ]
    context = {
        "saved": saved,
        "tab": "candidates",
        "cut": piece.cut,
        "dataset": piece.cut.datasets.first(),
        "page": page,
        "rows": rows,
    }
    return render(request, "datasets/candidates.html", context)


def each_link(request: HttpRequest, saved: SavedNetwork) -> HttpResponseBase:
    with as_message(request):
        return exports.attachment(
            Rows(slice_of(saved)).write_links, f"{saved.title} links", "csv", exports.CSV
        )
    return redirect("ledger", saved.pk)


def rows_of_edge(
    request: HttpRequest, saved: SavedNetwork, source: str, target: str
) -> dict[str, Any]:
    """The evidence for an edge, whose ends may be mergers of several actors."""
    moves, number = saved.result.about.moves, request.GET.get("page", "1")
    ends = (
        [name, *(old for old, new in moves.items() if new == name)] for name in (source, target)
    )
    start = PAGE_ROWS * max(0, int(number[:9]) - 1) if number.isdecimal() else 0
    try:
        rows, total = Rows(slice_of(saved)).of_edge(
            next(ends), next(ends), slice(start, start + PAGE_ROWS)
        )
    except InputError as error:
        return {"template": "datasets/rows.html", "error": error}
    return {
        "template": "datasets/rows.html",
        "rows": rows,
        "are_posts": all("cited" in row for row in rows),
        "page": Paginator(range(total), PAGE_ROWS).get_page(number),
    }
