import io

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Privilege, Request, needs
from network.formats import issue_xml
from network.method.errors import InputError
from network.method.tuning import CORE
from visualiser.circle import draw_circle_map

from . import exports, findings
from .forms import ThresholdForm
from .models import SavedNetwork

MAX_ROWS = 500


def _own(request: Request, pk: int) -> SavedNetwork:
    return privileges.get(request.user, SavedNetwork.objects.all(), pk)


@needs(Privilege.CRAWL)
def manager(request: Request) -> HttpResponse:
    networks = privileges.own(request.user, SavedNetwork.objects.order_by("-pk"))
    page = Paginator(networks, 50).get_page(request.GET.get("page"))
    return render(request, "archive/manager.html", {"page": page})


@needs(Privilege.CRAWL)
def network(request: Request, pk: int) -> HttpResponse:
    saved = _own(request, pk)
    shown = saved.view(prospects="prospects" in request.GET)
    context = {
        "saved": saved,
        "network": shown,
        "map": mark_safe(draw_circle_map(shown)),
        "core": len(shown.ring(CORE)),
        "actors": shown.actors[:MAX_ROWS].to_pylist(),
        "why_empty": findings.why_empty(shown),
        "passes": findings.passes(shown.result),
        "prospects": findings.prospects(shown.result)[:50].to_pylist(),
        "exports": exports.EXPORTS,
    }
    return render(request, "archive/network.html", context)


@needs(Privilege.TUNE)
@require_POST
def tune(request: Request, pk: int) -> HttpResponse:
    saved, form = _own(request, pk), ThresholdForm(request.POST)
    if form.is_valid():
        shown = saved.view(form.cleaned_data["authority"])
        saved.threshold, saved.core_size = shown.threshold, len(shown.ring(CORE))
        saved.save(update_fields=["threshold", "core_size"])
    return redirect(saved)


@needs(Privilege.CRAWL)
def download(request: Request, pk: int, ending: str) -> FileResponse:
    saved, out = _own(request, pk), io.BytesIO()
    try:
        export = exports.for_file(f".{ending}")
    except InputError:
        raise Http404 from None
    export.write(saved.view(prospects="prospects" in request.GET), out)
    out.seek(0)
    name = f"{slugify(saved.title, allow_unicode=True)[:80] or 'network'}.{export.ending}"
    return FileResponse(out, as_attachment=True, filename=name, content_type=export.content_type)


def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(issue_xml.SCHEMA.read_bytes(), content_type="application/xml")
