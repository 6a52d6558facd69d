from datetime import date, datetime, time
from typing import Any, Literal

from django.http import HttpResponseBase
from ninja import Field, Query, Router, Schema, Status
from ninja.pagination import PageNumberPagination, paginate

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Privilege, Request
from issuecrawler.jobs import tasks
from network.archive import comparing
from network.archive.views.manager import own_network
from network.archive.views.series import own_series
from network.crawls import scheduling
from network.crawls.models import Schedule
from network.crawls.schedule_form import ScheduleForm, usual_values, values_of
from network.crawls.schedule_views import own_schedule
from network.method.errors import InputError

from .base import PAGE_SIZE, Count, Given, TokenAuth, cleaned
from .crawls import JobState

router = Router(tags=["Schedules"])
scheduler = TokenAuth(Privilege.SCHEDULE)


class Timing(Given):
    title: str | None = None
    basis: Literal["original", "core"] | None = Field(None, description="Where each run starts.")
    every: int | None = None
    unit: Literal["hours", "days", "weeks", "months"] | None = None
    longest: int | None = Field(None, description="To go by heat; “every” is then the shortest.")
    first_day: date | None = None
    last_day: date | None = None
    at: time | None = Field(None, description="The time of day, such as 03:00.")
    time_zone: str | None = Field(None, description="Such as Europe/Amsterdam.")


class NewSchedule(Timing):
    network: Count = Field(description="The id of the network whose crawl is repeated.")


class ScheduleChanges(Timing):
    is_paused: bool | None = None


class ScheduleState(Schema):
    id: int
    series: int = Field(validation_alias="series_id")
    title: str = Field(validation_alias="series.title")
    state: Literal["active", "paused", "ended", "suspended"]
    next_run: datetime | None
    basis: str
    every: int
    unit: str
    longest: int | None
    first_day: date
    last_day: date
    at: time
    time_zone: str


@router.get("/schedules", response=list[ScheduleState])
@paginate(PageNumberPagination, page_size=PAGE_SIZE)
def list_schedules(request: Request) -> Any:
    """Your schedules, the newest first."""
    return privileges.own(
        request.user, Schedule.objects.select_related("series", "owner")
    ).order_by("-pk")


@router.post("/schedules", response={201: ScheduleState}, auth=scheduler)
def add_schedule(request: Request, given: NewSchedule) -> Status:
    """Repeat a network's crawl: by default weekly for half a year, from tomorrow."""
    saved = own_network(request, given.network)
    form = ScheduleForm(usual_values(saved.title) | given.model_dump(exclude_none=True))
    return Status(201, scheduling.create(saved, owner=request.user, **cleaned(form)))


@router.get("/schedules/{int:id}", response=ScheduleState)
def schedule(request: Request, id: int) -> Schedule:
    """A schedule, with the time of its next run."""
    return own_schedule(request, id)


@router.patch("/schedules/{int:id}", response=ScheduleState, auth=scheduler)
def change_schedule(request: Request, id: int, given: ScheduleChanges) -> Schedule:
    """Edit, pause or resume. What is left out stays as it is."""
    values = values_of(own_schedule(request, id)) | given.model_dump(exclude_unset=True)
    pausing = given.model_dump(include={"is_paused"}, exclude_none=True)
    return scheduling.change(id, **cleaned(ScheduleForm(values)), **pausing)


@router.delete("/schedules/{int:id}", response={204: None})
def delete_schedule(request: Request, id: int) -> Status:
    """Delete a schedule and its series. Their networks stay."""
    own_schedule(request, id).series.delete()
    return Status(204, None)


@router.post("/schedules/{int:id}/run", response={202: JobState}, auth=scheduler)
def run_now(request: Request, id: int) -> Status:
    """Queue a run, unless one is queued or running."""
    job = scheduling.run_now(own_schedule(request, id).pk).job
    tasks.enqueue(job)
    return Status(202, job)


@router.get("/series/{int:id}/export/{ending}")
def export_series(
    request: Request,
    id: int,
    ending: Literal["csv", "gexf"],
    authority: Count | None = Query(None, description="By default, that of the latest run."),
) -> HttpResponseBase:
    """Who entered, stayed and left in each run, as a table or as dynamic GEXF."""
    compared = comparing.of_series(own_series(request, id))
    if not compared.runs:
        raise InputError("This series has no networks yet.")
    return compared.download(ending, authority)
