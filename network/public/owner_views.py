"""Saving to the Archive, publishing to the Atlas, and withdrawing from either."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Privilege, Request, needs
from issuecrawler.forms import back, posted, refusals
from network.archive.views.manager import own_network

from . import publishing
from .forms import PublicationForm
from .models import Publication


def _withdrawable(request: Request, key: str) -> Publication:
    return get_object_or_404(
        privileges.withdrawable(request.user, Publication.objects.all()), key=key
    )


@needs(Privilege.ARCHIVE)
def publish(request: Request, pk: int) -> HttpResponse:
    saved = own_network(request, pk)
    form = PublicationForm(*posted(request), saved=saved)
    if form.is_valid():
        with refusals(form):
            new = publishing.publish(saved, owner=request.user, **form.cleaned_data)
            messages.success(request, "This version is public now, at a permanent address.")
            return redirect(new)
    versions = saved.publications.order_by("-created")
    context = {"saved": saved, "tab": "publish", "form": form, "versions": versions}
    return render(request, "public/publish.html", context)


@needs(Privilege.ARCHIVE)
def own_publications(request: Request) -> HttpResponse:
    mine = privileges.own(request.user, Publication.objects.order_by("-created"))
    page = Paginator(mine, 50).get_page(request.GET.get("page"))
    return render(request, "public/own.html", {"page": page, "tab": "public"})


@needs(Privilege.PUBLISH)
@require_POST
def add_to_atlas(request: Request, key: str) -> HttpResponse:
    found = privileges.get(request.user, Publication.objects.all(), key)
    Publication.objects.filter(key=key).update(in_atlas=True)
    messages.success(request, f"“{found.title}” is in the Atlas.")
    return back(request, "own-publications")


@needs(Privilege.ARCHIVE)
@require_POST
def take_from_atlas(request: Request, key: str) -> HttpResponse:
    found = _withdrawable(request, key)
    Publication.objects.filter(key=key).update(in_atlas=False)
    messages.success(request, f"“{found.title}” is out of the Atlas, and still in the Archive.")
    return back(request, "own-publications")


@needs(Privilege.ARCHIVE)
def withdraw(request: Request, key: str) -> HttpResponse:
    found = _withdrawable(request, key)
    if request.method != "POST":
        return render(request, "public/withdraw.html", {"publication": found})
    publishing.withdraw(found)
    messages.success(request, f"“{found.title}” is withdrawn.")
    return redirect("own-publications")
