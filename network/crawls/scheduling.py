"""Making schedules, and launching their runs. A job's mutex keeps runs from overlapping."""

import logging
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from issuecrawler.accounts import privileges
from issuecrawler.accounts.models import User
from issuecrawler.jobs import leases
from issuecrawler.jobs.models import Job
from network.archive.models import SavedNetwork, Series
from network.method.addresses import Address, parse
from network.method.errors import InputError
from network.method.harvester import check_starts
from network.method.paragraph import day
from network.method.settings import MAX_STARTS, Settings
from network.method.tuning import CORE

from . import launching
from .models import Crawl, Schedule

log = logging.getLogger(__name__)


@transaction.atomic
def create(saved: SavedNetwork, *, owner: User, title: str, **timing: Any) -> Schedule:
    """A series that begins with a network, and repeats its crawl."""
    about = saved.original.about
    if not about.settings:
        raise InputError("This network was not found by a crawl, so there is none to repeat.")
    about.settings.check()
    check_starts([parse(url) for url in about.starts], about.settings)
    series = Series.objects.create(owner=owner, title=title)
    if not SavedNetwork.objects.filter(pk=saved.pk, series=None).update(series=series, owner=owner):
        raise InputError("This network is in a series already.")
    crawl = {"starts": about.starts, "settings": about.settings.to_json()}
    schedule = Schedule(owner=owner, series=series, is_demo=about.source == "demo", **crawl)
    return _retimed(schedule, timing)


@transaction.atomic
def change(pk: int, **changes: Any) -> Schedule:
    """Edit, pause or resume. What was due during a pause is not made up for."""
    schedule = Schedule.objects.select_for_update().get(pk=pk)
    if "title" in changes:
        schedule.series.title = changes.pop("title")
        schedule.series.save()
    return _retimed(schedule, changes)


def _retimed(schedule: Schedule, changes: dict[str, Any]) -> Schedule:
    was_running = schedule.pk and not schedule.is_paused and schedule.timetable
    for name, value in changes.items():
        setattr(schedule, name, value)
    # Under an unchanged timetable, a run that is waiting for the one before it stays due.
    if was_running != schedule.timetable:
        schedule.next_run = _next(schedule, timezone.now())
    if not schedule.pk and not schedule.next_run:
        raise InputError("No run is left between these dates. Choose a later last day.")
    schedule.save()
    return schedule


def _next(schedule: Schedule, now: datetime) -> datetime | None:
    timetable = schedule.timetable
    if not timetable.longest:
        return timetable.after(now)
    if now >= timetable.end:
        return None
    if not schedule.launched:
        return timetable.first
    # Until the latest run has a network, its heat is unknown.
    latest = schedule.series.runs.filter(dated__gte=schedule.launched).last()
    return timetable.after_run(schedule.launched, latest.view().heat if latest else None)


def note_run(network: SavedNetwork) -> None:
    """A run has ended, so its heat can set the time of the next."""
    by_heat = Schedule.objects.filter(series=network.series_id or 0, longest__isnull=False)
    if schedule := by_heat.select_for_update().first():
        schedule.next_run = _next(schedule, timezone.now())
        schedule.save(update_fields=["next_run"])


def launch_due() -> None:
    """However many runs were missed, one is launched. It waits for any that is still active."""
    now, active = (
        timezone.now(),
        Job.objects.filter(state__in=Job.ACTIVE, crawl__series__isnull=False),
    )
    allowed = privileges.holders(privileges.Privilege.SCHEDULE)
    due = Schedule.objects.filter(next_run__lte=now, is_paused=False, owner__in=allowed)
    for pk in due.exclude(series__in=active.values("crawl__series")).values_list("pk", flat=True):
        try:
            with transaction.atomic():
                # Asked again under a lock: another tick may have been quicker.
                if schedule := due.select_for_update(of=["self"]).filter(pk=pk).first():
                    _launch_in_turn(schedule, now)
        except Exception:
            log.exception("Schedule %s could not be launched, and is paused", pk)
            Schedule.objects.filter(pk=pk).update(is_paused=True)


def _launch_in_turn(schedule: Schedule, now: datetime) -> None:
    if now < schedule.timetable.end:
        if Job.objects.filter(mutex=schedule.mutex, state__in=Job.ACTIVE).exists():
            return
        _launch(schedule, now)
    schedule.next_run = _next(schedule, now)
    schedule.save()


@transaction.atomic
def run_now(pk: int) -> Crawl:
    """An extra run, or the one that is due. At a fixed interval, later ones keep their times."""
    schedule, now = Schedule.objects.select_for_update().get(pk=pk), timezone.now()
    crawl = _launch(schedule, now)
    schedule.next_run = _next(schedule, now)
    schedule.save()
    return crawl


def _launch(schedule: Schedule, now: datetime) -> Crawl:
    settings = launching.within_bounds(Settings.from_json(schedule.settings))
    starts, remark = _starting_points(schedule, settings)
    latest, schedule.launched = schedule.series.runs.last(), now
    carried = ("keywords", "decisions", "threshold") if latest else ()
    with leases.alone():
        return launching.create(
            starts,
            settings,
            owner=schedule.owner,
            title=f"{schedule.series.title[:175]}, {day(now.astimezone(schedule.timetable.zone))}",
            mutex=schedule.mutex,
            series=schedule.series,
            remark=remark,
            is_demo=schedule.is_demo,
            **{name: getattr(latest, name) for name in carried},
        )


def _starting_points(schedule: Schedule, settings: Settings) -> tuple[list[Address], str]:
    """With a remark, if they are not the ones that the schedule asks for."""
    excuse = ""
    runs = schedule.series.runs.reverse() if schedule.basis == Schedule.Basis.CORE else []
    for run in runs:
        pages = [page for page in run.view().ring(CORE)["page"].to_pylist() if page]
        starts = [parse(page) for page in pages[:MAX_STARTS]]
        try:
            check_starts(starts, settings)
        except InputError:
            excuse = "The run before found fewer than two actors, so this one started from"
            continue
        remarks = [
            f"{excuse} the core of {day(run.dated)}." * bool(excuse),
            f"It started from the {MAX_STARTS} highest of {len(pages):,} core actors."
            * (len(pages) > MAX_STARTS),
        ]
        return starts, " ".join(filter(None, remarks))
    return [
        parse(url) for url in schedule.starts
    ], excuse and f"{excuse} the original starting points."
