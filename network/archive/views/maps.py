"""A network's map, its Tuner and its downloads."""

import io
from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from issuecrawler.accounts.privileges import Privilege, Request, needs
from network.formats import issue_xml
from network.method.errors import InputError
from network.method.tuning import CORE, Network, Tuner
from visualiser import geographic
from visualiser.look import TAG
from visualiser.maps import MAPS
from visualiser.sheet import PAPERS

from .. import exports, findings
from ..forms import MapForm
from ..models import SavedNetwork
from .manager import own_network

RANKED_ROWS = 50
BLOCK = 11  # the height of a category in the chart


def _asked(request: Request, pk: int) -> tuple[SavedNetwork, MapForm, Network]:
    saved, form = own_network(request, pk), MapForm(request.GET)
    return saved, form, saved.view(form.threshold, prospects=form.with_prospects)


def _drawn(form: MapForm, shown: Network) -> str:
    # svgwrite has escaped all that users and pages wrote.
    return mark_safe(MAPS[form.kind](shown, form.look))


@needs(Privilege.CRAWL)
def network(request: Request, pk: int) -> HttpResponse:
    saved, form, shown = _asked(request, pk)
    context = {
        "saved": saved,
        "tab": "map",
        "network": shown,
        "form": form,
        "map": _drawn(form, shown),
        "maps": list(MAPS),
        "colourings": {"category": "Category", "community": "Community"}
        | {TAG + tag: f"Tag: {tag}" for tag in shown.tags},
        "papers": PAPERS,
        "exports": exports.DATA,
        "actors": shown.actors[:RANKED_ROWS].to_pylist(),
        "passes": findings.passes(shown.result),
        "why_empty": findings.why_empty(shown),
        "is_barren": shown.about.is_colink and not Tuner(saved.original).at(0).actors,
    }
    if form.kind == "geographic":
        context["nowhere"] = [name for name, code in geographic.placed(shown).items() if not code][
            :2000
        ]
    return render(request, "archive/network.html", context | _tuner(shown))


def _tuner(shown: Network) -> dict[str, Any]:
    tuner, present = Tuner(shown.result), shown.threshold
    steps = tuner.steps(present)
    height = BLOCK * max(1, *(len(step.categories) for step in steps))
    columns = [
        (
            step,
            [
                (height - BLOCK * n, shown.colours[name])
                for n, name in enumerate(step.categories, 1)
            ],
        )
        for step in steps
    ]
    return {
        "columns": columns,
        "chart_height": height,
        "highest": steps[-1].threshold,
        "core": len(shown.ring(CORE)),
        "keeping_diversity": tuner.keeping_diversity(present),
        "fitting_a4": tuner.fitting_a4(),
    }


@needs(Privilege.CRAWL)
def map_file(request: Request, pk: int) -> HttpResponseBase:
    saved, form, shown = _asked(request, pk)
    data = exports.map_file(form.kind, shown, form.look)
    return attachment(data, f"{saved.title} {form.kind}", "svg", exports.SVG)


@needs(Privilege.CRAWL)
def for_print(request: Request, pk: int) -> HttpResponse:
    saved, form, shown = _asked(request, pk)
    return render(
        request,
        "archive/print.html",
        {"saved": saved, "kind": form.kind, "map": _drawn(form, shown)},
    )


@needs(Privilege.TUNE)
@require_POST
def tune(request: Request, pk: int) -> HttpResponse:
    saved, form = own_network(request, pk), MapForm(request.POST)
    if form.threshold is None:
        messages.error(request, "The threshold must be a whole number, 0 or more.")
    else:
        saved.threshold = form.threshold
        saved.recount()
        saved.save(update_fields=["threshold", "core_size"])
    query = request.GET.copy()
    query.pop("authority", None)
    return redirect(f"{saved.get_absolute_url()}?{query.urlencode()}".rstrip("?"))


@needs(Privilege.CRAWL)
def download(request: Request, pk: int, ending: str) -> HttpResponseBase:
    (saved, _, shown), out = _asked(request, pk), io.BytesIO()
    if not (export := next((one for one in exports.EXPORTS if one.ending == ending), None)):
        raise Http404
    try:
        export.write(shown, out)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(saved)
    return attachment(out.getvalue(), saved.title, ending, export.content_type)


def attachment(data: bytes, title: str, ending: str, content_type: str) -> FileResponse:
    name = f"{slugify(title, allow_unicode=True)[:80] or 'network'}.{ending}"
    return FileResponse(
        io.BytesIO(data), as_attachment=True, filename=name, content_type=content_type
    )


def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(issue_xml.SCHEMA.read_bytes(), content_type=exports.XML)
