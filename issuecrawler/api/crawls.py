from dataclasses import fields, replace
from datetime import datetime
from typing import Any, Literal

from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status
from ninja.pagination import PageNumberPagination, paginate

from issuecrawler.accounts import privileges
from issuecrawler.accounts.models import User
from issuecrawler.accounts.privileges import Request
from issuecrawler.jobs import leases, tasks
from issuecrawler.jobs.models import Job
from network.crawls import launching
from network.formats.address_lists import MAX_BYTES
from network.formats.text import printable
from network.method import harvester
from network.method.actors import Declared
from network.method.addresses import Address
from network.method.settings import MAX_STARTS, Settings

from .base import PAGE_SIZE, Given

router = Router(tags=["Crawls"])


class Text(Given):
    text: str = Field(max_length=MAX_BYTES, description="Any text or HTML.")


class Harvest(Schema):
    urls: list[str] = Field(description="One for each distinct page.")
    rejected: dict[str, str] = Field(description="What was left out, and why.")


class DeclaredActor(Given):
    prefixes: list[str] = Field(min_length=1, description="Such as b.org/blog.")
    label: str = Field("", max_length=200, description="The organisation’s name.")
    category: str = Field("", max_length=60)
    tags: dict[str, str] = {}

    def declared(self) -> Declared:
        return Declared(tuple(self.prefixes), self.label, self.category, self.tags)


class Launch(Given):
    starts: list[str] = Field(max_length=10 * MAX_STARTS, description="2 to 300 starting points.")
    title: str = Field("", max_length=200)
    keywords: str = Field("", max_length=300)
    notes: str = Field("", max_length=20_000)
    method: Literal["colink", "snowball", "interactor"] = "colink"
    iterations: int = Field(2, description="1 to 3.")
    depth: int = Field(2, description="1 to 3.")
    by: Literal["page", "site"] = "page"
    privilege: bool = Field(False, description="Read the starting points in iteration 2 too.")
    max_pages: int | None = Field(None, description="For each actor in a pass. Usually 200.")
    max_actors: int | None = Field(None, description="That go on from an iteration. Usually 200.")
    accounts: bool = Field(False, description="Let accounts on closed platforms go on.")
    exclusions: list[str] | None = Field(None, description="In place of the default list.")
    declared: list[DeclaredActor] = []

    def addresses(self) -> list[Address]:
        return harvester.distinct(map(harvester.starting_point, self.starts))

    def words(self) -> dict[str, Any]:
        return {name: printable(getattr(self, name)) for name in ("title", "keywords", "notes")}

    def settings(self, user: User) -> Settings:
        chosen = self.model_dump(exclude_none=True, include={one.name for one in fields(Settings)})
        chosen["declared"] = tuple(actor.declared() for actor in self.declared)
        if self.exclusions is not None:
            chosen["exclusions"] = tuple(self.exclusions)
        settings = replace(launching.default_settings(), **chosen)
        launching.permit(user, settings)
        return settings


class JobState(Schema):
    id: int
    kind: str
    title: str
    state: Literal["queued", "running", "done", "failed", "cancelled"]
    progress: dict[str, Any] = Field(description="Under “passes”, the counts of each so far.")
    error: str
    overrun: str = Field(description="The budget over which it was stopped. Its result is partial.")
    network: int | None = Field(description="The id of its network, once it is done.")
    series: int | None = Field(description="Or of its series.")
    created: datetime
    ended: datetime | None

    @staticmethod
    def resolve_network(job: Job) -> int | None:
        return job.made("networks")

    @staticmethod
    def resolve_series(job: Job) -> int | None:
        return job.made("series")


@router.post("/harvest", response=Harvest)
def harvest(request: Request, given: Text) -> dict[str, Any]:
    """Pick the addresses out of some text."""
    found = harvester.harvest(printable(given.text))
    return {"urls": [address.url for address in found.addresses], "rejected": found.rejected}


@router.post("/crawls", response={202: JobState})
def launch(request: Request, given: Launch) -> Status:
    """Queue a crawl. Any setting other than the default needs the level Cartographer."""
    job = launching.create(
        given.addresses(), given.settings(request.user), owner=request.user, **given.words()
    ).job
    tasks.enqueue(job)
    return Status(202, job)


@router.get("/jobs", response=list[JobState])
@paginate(PageNumberPagination, page_size=PAGE_SIZE)
def list_jobs(request: Request) -> Any:
    """Your jobs, the newest first."""
    return privileges.own(request.user, Job.objects.filter(queue__in=Job.LISTED)).order_by("-pk")


@router.get("/jobs/{int:id}", response=JobState)
def progress(request: Request, id: int) -> Job:
    """How far a job is."""
    return privileges.get(request.user, Job.objects.all(), id)


@router.post("/jobs/{int:id}/cancel", response=JobState)
def cancel(request: Request, id: int) -> Job:
    """Cancel a job. Administrators may cancel anybody's."""
    jobs = privileges.cancellable(request.user, Job.objects.filter(pk=id))
    leases.cancel(jobs)
    return get_object_or_404(jobs)


@router.post("/jobs/{int:id}/resume", response=JobState)
def resume(request: Request, id: int) -> Job:
    """Go on with a job that has failed or was cancelled."""
    job = privileges.get(request.user, Job.objects.filter(queue__in=Job.LISTED), id)
    leases.resume(job)
    tasks.enqueue(job)
    return Job.objects.get(pk=id)
