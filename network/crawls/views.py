from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Privilege, Request, needs
from issuecrawler.forms import posted, refusals
from issuecrawler.jobs import tasks
from network.archive.models import SavedNetwork
from network.method.errors import InputError
from network.method.harvester import Harvest
from network.method.settings import MAX_STARTS, MIN_STARTS
from network.method.wording import counted

from . import drafts, launching
from .harvest_form import HarvestForm
from .launch_form import LaunchForm
from .models import Crawl, Draft


@needs(Privilege.CRAWL)
def home(request: Request) -> HttpResponse:
    """The Harvester, before it has any starting points."""
    form = HarvestForm(*posted(request), draft=Draft())
    if form.is_valid():
        new = drafts.new(request.user)
        drafts.change(new, form.starts)
        _tell_rejected(request, form.found)
        return redirect(new)
    unfinished = Draft.objects.filter(owner=request.user).order_by("changed").last()
    return render(request, "crawls/home.html", {"form": form, "unfinished": unfinished})


@needs(Privilege.CRAWL)
def draft(request: Request, pk: int) -> HttpResponse:
    found = privileges.get(request.user, Draft.objects.select_related("job"), pk)
    form = HarvestForm(*posted(request), draft=found)
    if form.is_valid():
        added = len(form.starts) - len(found.starts)
        drafts.change(found, form.starts)
        messages.success(request, f"Added {counted(added, 'new starting point')}.")
        _tell_rejected(request, form.found)
        return redirect(found)
    rows = [(start, found.verdicts.get(start.key)) for start in drafts.addresses(found)]
    context = {
        "draft": found,
        "form": form,
        "rows": rows,
        "too_few": len(rows) < MIN_STARTS,
        "too_many": max(0, len(rows) - MAX_STARTS),
        "is_checking": bool(found.job and found.job.is_active),
        "checked": sum(verdict is not None for _, verdict in rows),
    }
    return render(request, "crawls/draft.html", context)


def _tell_rejected(request: Request, found: Harvest) -> None:
    reasons = [f"“{text[:60]}” ({why})" for text, why in found.rejected.items()]
    if reasons:
        more = f", and {len(reasons) - 5:,} more" if len(reasons) > 5 else ""
        messages.warning(request, f"Left out: {', '.join(reasons[:5])}{more}.")


@needs(Privilege.CRAWL)
@require_POST
def remove_starts(request: Request, pk: int) -> HttpResponse:
    found = privileges.get(request.user, Draft.objects.all(), pk)
    removed = set(request.POST.getlist("page"))
    drafts.change(found, [start for start in drafts.addresses(found) if start.key not in removed])
    return redirect(found)


@needs(Privilege.CRAWL)
def launch(request: Request, pk: int) -> HttpResponse:
    found = privileges.get(request.user, Draft.objects.all(), pk)
    may_choose = privileges.may(request.user, Privilege.CHANGE_SETTINGS)
    initial = {
        k: v for k, v in found.form.items() if may_choose or k in ("title", "keywords", "notes")
    }
    form = LaunchForm(*posted(request), initial=initial)
    if form.is_valid():
        launching.permit(request.user, form.settings)
        carried = {"decisions": found.decisions, "is_demo": found.is_demo} | form.description
        with refusals(form):
            with transaction.atomic():
                starts = drafts.addresses(found)
                crawl = launching.create(starts, form.settings, owner=request.user, **carried)
                found.delete()
            return _queue(crawl)
    return render(request, "crawls/launch.html", {"draft": found, "form": form})


@needs(Privilege.CRAWL)
@require_POST
def example(request: Request) -> HttpResponse:
    return _queue(launching.create_demo(owner=request.user))


@needs(Privilege.CHANGE_SETTINGS)
@require_POST
def try_again(request: Request, pk: int) -> HttpResponse:
    earlier = privileges.get(request.user, Crawl.objects.all(), pk, owner="job__owner")
    try:
        return _queue(launching.try_again(earlier, request.POST.get("how", ""), owner=request.user))
    except InputError as error:
        raise BadRequest(str(error)) from None


@needs(Privilege.CRAWL)
@require_POST
def crawl_again(request: Request, pk: int) -> HttpResponse:
    """From a network's own starting points or, with `chosen`, from some of its actors."""
    saved = privileges.get(request.user, SavedNetwork.objects.all(), pk)
    actors = request.POST.getlist("actor") if "chosen" in request.POST else None
    try:
        new = drafts.from_network(saved, actors, owner=request.user)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(saved)
    return redirect("launch" if actors is None else "draft", new.pk)


def _queue(crawl: Crawl) -> HttpResponse:
    tasks.enqueue(crawl.job)
    return redirect(crawl.job)
