from datetime import timedelta

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Privilege, Request, needs
from issuecrawler.forms import as_message, back

from . import leases, queues, tasks
from .models import Job

RECENT = timedelta(days=2)
MAX_RECENT = 8


def _with_places(jobs: list[Job]) -> list[tuple[Job, int | None]]:
    lines = map(queues.waiting, {job.queue for job in jobs if job.state == Job.State.QUEUED})
    places = {job.pk: place for line in lines for place, job in enumerate(line, 1)}
    return [(job, places.get(job.pk)) for job in jobs]


@needs(Privilege.CRAWL)
def lobby(request: Request) -> HttpResponse:
    jobs = Job.objects.filter(queue__in=Job.LISTED).select_related("owner")
    mine = privileges.own(request.user, jobs)
    active = mine.filter(state__in=Job.ACTIVE)
    recent = mine.filter(
        ~Q(state__in=Job.ACTIVE), is_routine=False, ended__gt=timezone.now() - RECENT
    )
    context = {
        "active": _with_places(list(active.order_by("-state", "pk"))),
        "is_idle": not queues.workers(),
        "recent": recent.order_by("-ended")[:MAX_RECENT],
    }
    return render(request, "jobs/lobby.html", context)


@needs(Privilege.MANAGE_JOBS)
def all_jobs(request: Request) -> HttpResponse:
    jobs = Job.objects.select_related("owner")
    ended = jobs.exclude(state__in=Job.ACTIVE).filter(queue__in=Job.LISTED).order_by("-ended")
    context = {
        "active": _with_places(list(jobs.filter(state__in=Job.ACTIVE).order_by("-state", "pk"))),
        "page": Paginator(ended, 50).get_page(request.GET.get("page")),
        "workers": queues.workers(),
        "tab": "jobs",
    }
    return render(request, "jobs/all.html", context)


@needs(Privilege.CRAWL)
def job(request: Request, pk: int) -> HttpResponse:
    found = privileges.get(request.user, Job.objects.filter(queue__in=Job.LISTED), pk)
    if found.result_url:
        return redirect(found.result_url)
    return render(
        request,
        "jobs/job.html",
        {"job": found, "place": _with_places([found])[0][1], "is_idle": not queues.workers()},
    )


@needs(Privilege.CRAWL)
@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    jobs = privileges.cancellable(request.user, Job.objects.filter(pk=pk))
    found = get_object_or_404(jobs)
    leases.cancel(jobs)
    if found.is_active:
        messages.success(request, f"“{found.title}” is cancelled. It can be resumed.")
    return back(request, "lobby")


@needs(Privilege.CRAWL)
@require_POST
def resume(request: Request, pk: int) -> HttpResponse:
    found = privileges.get(request.user, Job.objects.filter(queue__in=Job.LISTED), pk)
    with as_message(request):
        leases.resume(found)
        tasks.enqueue(found)
    return redirect(found)


@needs(Privilege.CRAWL)
@require_POST
def discard(request: Request, pk: int) -> HttpResponse:
    """Delete a job that has stopped short, with all that it stored."""
    found = privileges.get(request.user, Job.objects.all(), pk)
    if found.is_stopped:
        found.delete()
        messages.success(request, f"“{found.title}” is deleted.")
    return redirect("networks")
