"""What anybody may see."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from issuecrawler.accounts.privileges import View
from issuecrawler.links import absolute
from network.method.paragraph import methods_paragraph

from . import publishing
from .forms import ActorsForm, SearchForm
from .models import Publication, Withdrawal
from .search import Presence, Search

NETWORKS_A_PAGE, MAPS_A_PAGE = 25, 12


def for_anybody(view: View) -> View:
    def admit(request: HttpRequest, key: str, **arguments: str) -> HttpResponseBase:
        if not (found := Publication.objects.filter(key=key).first()):
            gone = get_object_or_404(Withdrawal, key=key)
            return render(request, "public/withdrawn.html", {"withdrawal": gone}, status=410)
        found.citation = publishing.citation(found, absolute(request, found.get_absolute_url()))
        return view(request, found, **arguments)

    return admit


def method(request: HttpRequest, saved: Publication) -> HttpResponse:
    context = {"saved": saved, "tab": "method", "paragraph": methods_paragraph(saved.view())}
    return render(request, "public/method.html", context)


def archive(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        context["page"] = _page(request, form.search.networks(), NETWORKS_A_PAGE)
        context["is_narrowed"] = form.has_changed()
    return render(request, "public/archive.html", context)


def atlas(request: HttpRequest) -> HttpResponse:
    page = _page(request, Search(only_atlas=True).networks(), MAPS_A_PAGE)
    return render(request, "public/atlas.html", {"page": page})


def actors(request: HttpRequest) -> HttpResponse:
    form = ActorsForm(request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid() and (urls := form.cleaned_data["urls"]):
        presence = Presence(urls)
        page = _page(request, presence.networks, NETWORKS_A_PAGE)
        appearances = presence.in_each(list(page))
        context |= {
            "page": page,
            "rows": [(one, appearances[one.key]) for one in page],
            "summaries": presence.summaries(),
            "companions": presence.companions(),
        }
    return render(request, "public/actors.html", context)


def _page(request: HttpRequest, networks: Any, size: int) -> Any:
    return Paginator(networks, size).get_page(request.GET.get("page"))
