"""The Network Manager: finding, uploading, describing and deleting networks."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Privilege, Request, View, needs
from issuecrawler.forms import deletion, posted, typed
from issuecrawler.jobs.models import Job
from network.method.paragraph import methods_paragraph

from .. import saving
from ..forms import DetailsForm, UploadForm
from ..models import SavedNetwork

SHOW = {
    "": "All",
    "queued": "Queued or running",
    "done": "Finished",
    "failed": "Failed or cancelled",
    "upload": "Uploaded",
}
MAX_JOBS = 100


def own_network(request: Request, pk: int) -> SavedNetwork:
    return privileges.get(request.user, SavedNetwork.objects.all(), pk)


def for_its_owner(view: View) -> View:
    @needs(Privilege.CRAWL)
    def admit(request: Request, pk: int, **arguments: str) -> HttpResponseBase:
        return view(request, own_network(request, pk), **arguments)

    return admit


@needs(Privilege.CRAWL)
def manager(request: Request) -> HttpResponse:
    show, words = request.GET.get("show", ""), typed(request, "q")
    networks = privileges.own(request.user, SavedNetwork.objects.defer("decisions", "notes"))
    jobs = privileges.own(
        request.user, Job.objects.filter(queue__in=Job.LISTED).exclude(state=Job.State.DONE)
    )
    for word in words.split()[:10]:
        networks = networks.filter(
            Q(title__icontains=word) | Q(keywords__icontains=word) | Q(notes__icontains=word)
        )
        jobs = jobs.filter(title__icontains=word)
    is_upload, is_active = Q(source="upload"), Q(state__in=Job.ACTIVE)
    networks = networks.filter(
        {"": Q(), "done": ~is_upload, "upload": is_upload}.get(show, Q(pk=None))
    )
    jobs = jobs.filter({"": Q(), "queued": is_active, "failed": ~is_active}.get(show, Q(pk=None)))
    page = Paginator(networks.order_by("-pk"), 50).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "jobs": jobs.order_by("-pk")[: MAX_JOBS * (page.number == 1)],
        "kinds": SHOW,
        "show": show,
        "words": words,
        "tab": "networks",
    }
    return render(request, "archive/manager.html", context)


@needs(Privilege.CRAWL)
def upload(request: Request) -> HttpResponse:
    form = UploadForm(*posted(request))
    if not form.is_valid():
        return render(request, "archive/upload.html", {"form": form})
    return redirect(saving.save_upload(form.cleaned_data["file"], owner=request.user))


@needs(Privilege.CRAWL)
def details(request: Request, pk: int) -> HttpResponse:
    form = DetailsForm(*posted(request), instance=own_network(request, pk))
    if form.is_valid():
        form.instance.save(update_fields=form.fields)
        messages.success(request, "The details are saved.")
        return redirect("details", pk)
    saved = own_network(request, pk)
    context = {"saved": saved, "form": form, "paragraph": methods_paragraph(saved.view())}
    return render(request, "archive/details.html", context | {"tab": "details"})


@needs(Privilege.CRAWL)
def delete(request: Request, pk: int) -> HttpResponse:
    return deletion(request, own_network(request, pk), "archive/delete.html", "saved", "networks")
