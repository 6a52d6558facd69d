"""A network's map, its Tuner and its downloads."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from issuecrawler.accounts.privileges import Privilege, Request, needs
from issuecrawler.forms import as_message
from network.formats import issue_xml
from network.method.tuning import CORE, Network, Tuner
from visualiser import geographic
from visualiser.look import colourings
from visualiser.maps import MAPS
from visualiser.sheet import PAPERS

from .. import exports, findings
from ..forms import MapForm
from ..models import Viewable
from .manager import own_network

RANKED_ROWS = 50
BLOCK = 11  # the height of a category in the chart


def asked(request: HttpRequest, saved: Viewable) -> tuple[MapForm, Network]:
    form = MapForm(saved.look | request.GET.dict())
    return form, saved.view(form.threshold, prospects=form.with_prospects)


def _drawn(form: MapForm, shown: Network) -> str:
    # svgwrite has escaped all that users and pages wrote.
    return mark_safe(MAPS[form.kind](shown, form.look))


def network(request: HttpRequest, saved: Viewable) -> HttpResponse:
    form, shown = asked(request, saved)
    context = {
        "saved": saved,
        "tab": "map",
        "network": shown,
        "form": form,
        "map": _drawn(form, shown),
        "maps": list(MAPS),
        "colourings": colourings(shown),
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


def map_file(request: HttpRequest, saved: Viewable) -> HttpResponseBase:
    form, shown = asked(request, saved)
    data = exports.map_file(form.kind, shown, form.look)
    return exports.attachment(
        lambda out: out.write(data), f"{saved.title} {form.kind}", "svg", exports.SVG
    )


def for_print(request: HttpRequest, saved: Viewable) -> HttpResponse:
    form, shown = asked(request, saved)
    context = {"saved": saved, "kind": form.kind, "map": _drawn(form, shown)}
    return render(request, "archive/print.html", context)


@needs(Privilege.TUNE)
@require_POST
def tune(request: Request, pk: int) -> HttpResponse:
    saved, form = own_network(request, pk), MapForm(request.POST)
    if form.threshold is None:
        messages.error(request, "The threshold must be a whole number, 0 or more.")
    else:
        saved.tune(form.threshold)
    query = request.GET.copy()
    query.pop("authority", None)
    return redirect(f"{saved.get_absolute_url()}?{query.urlencode()}".rstrip("?"))


def download(request: HttpRequest, saved: Viewable, ending: str) -> HttpResponseBase:
    with as_message(request):
        return exports.download(asked(request, saved)[1], ending)
    return redirect(saved)


def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(issue_xml.SCHEMA.read_bytes(), content_type=exports.XML)
