from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Privilege, Request, needs
from issuecrawler.forms import as_message, posted, refusals
from issuecrawler.jobs import tasks
from network.archive.views.manager import own_network

from . import scheduling
from .models import Schedule
from .schedule_form import ScheduleForm, usual_values, values_of


def own_schedule(request: Request, pk: int) -> Schedule:
    return privileges.get(request.user, Schedule.objects.select_related("series", "owner"), pk)


@needs(Privilege.SCHEDULE)
def new(request: Request, pk: int) -> HttpResponse:
    saved = own_network(request, pk)
    if saved.series:
        return redirect(saved.series)
    form = ScheduleForm(*posted(request), initial=usual_values(saved.title))
    if form.is_valid():
        with refusals(form):
            return redirect(scheduling.create(saved, owner=request.user, **form.cleaned_data))
    return render(request, "crawls/schedule.html", {"form": form, "saved": saved})


@needs(Privilege.SCHEDULE)
def edit(request: Request, pk: int) -> HttpResponse:
    schedule = own_schedule(request, pk)
    form = ScheduleForm(*posted(request), initial=values_of(schedule))
    if not form.is_valid():
        return render(request, "crawls/schedule.html", {"form": form, "schedule": schedule})
    messages.success(request, "The schedule is saved.")
    return redirect(scheduling.change(pk, **form.cleaned_data))


@needs(Privilege.SCHEDULE)
@require_POST
def pause(request: Request, pk: int) -> HttpResponse:
    is_paused = "resume" not in request.POST
    return redirect(scheduling.change(own_schedule(request, pk).pk, is_paused=is_paused))


@needs(Privilege.SCHEDULE)
@require_POST
def run_now(request: Request, pk: int) -> HttpResponse:
    schedule = own_schedule(request, pk)
    with as_message(request):
        tasks.enqueue(scheduling.run_now(pk).job)
    return redirect(schedule)
