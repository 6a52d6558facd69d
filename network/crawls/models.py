from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings as site
from django.db import models
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.urls import reverse

from issuecrawler.accounts import privileges
from issuecrawler.accounts.models import User
from issuecrawler.fields import JsonField
from issuecrawler.jobs import leases
from issuecrawler.jobs.models import Job, delete_job_with
from network.archive.models import SavedNetwork, Series
from network.method.settings import Settings
from network.method.timetable import Timetable
from network.method.wording import counted


class Draft(models.Model):
    """Starting points that are still being gathered."""

    owner = models.ForeignKey(site.AUTH_USER_MODEL, models.CASCADE)
    starts = JsonField(default=list)
    verdicts = JsonField(default=dict)  # page key: [health, detail]
    # What a draft that comes from a network takes over from it.
    form = JsonField(default=dict)  # the launch form's first values
    decisions = JsonField(default=list)
    is_demo = models.BooleanField(default=False)
    job = models.OneToOneField(Job, models.SET_NULL, null=True)  # that checks them
    changed = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"draft {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("draft", args=[self.pk])


class Crawl(models.Model):
    job = models.OneToOneField(Job, models.CASCADE)
    starts = JsonField()
    settings = JsonField()
    keywords = models.CharField(max_length=300, blank=True)
    notes = models.TextField(blank=True)
    decisions = JsonField(default=list)  # that carry over to its network
    threshold = models.PositiveIntegerField(default=0)  # which does too
    series = models.ForeignKey(Series, models.SET_NULL, null=True, related_name="crawls")
    remark = models.TextField(blank=True)
    is_demo = models.BooleanField(default=False)
    delay = models.FloatField(null=True)  # only the command line, which is the operator's, sets it
    reuses = models.ForeignKey("self", models.SET_NULL, null=True)  # that crawl's stored pages
    size = models.BigIntegerField(default=0)  # of its stored pages, in bytes
    began = models.DateTimeField(null=True)  # when its first page was asked for
    network = models.OneToOneField(SavedNetwork, models.CASCADE, null=True)

    def __str__(self) -> str:
        return str(self.job)

    @property
    def remedies(self) -> dict[str, Settings]:
        return Settings.from_json(self.settings).remedies()


delete_job_with(Draft, Crawl)


class Schedule(models.Model):
    """A crawl that is repeated. Its networks are the runs of a series."""

    class Basis(models.TextChoices):
        ORIGINAL = "original", "The original starting points"
        CORE = "core", "The last result’s core"

    owner = models.ForeignKey(site.AUTH_USER_MODEL, models.CASCADE, related_name="schedules")
    series = models.OneToOneField(Series, models.CASCADE)
    starts = JsonField()
    settings = JsonField()
    is_demo = models.BooleanField(default=False)
    basis = models.CharField(max_length=10, choices=Basis, default=Basis.ORIGINAL)
    first_day = models.DateField()
    last_day = models.DateField()
    at = models.TimeField()
    time_zone = models.CharField(max_length=64)
    unit = models.CharField(max_length=10)
    every = models.PositiveSmallIntegerField()
    longest = models.PositiveSmallIntegerField(null=True)  # if it goes by heat
    is_paused = models.BooleanField(default=False)
    next_run = models.DateTimeField(null=True, db_index=True)  # none once the last day is past
    launched = models.DateTimeField(null=True)  # its latest run

    def __str__(self) -> str:
        return f"schedule {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("series", args=[self.series_id])

    @property
    def timetable(self) -> Timetable:
        days, zone = (self.first_day, self.last_day), ZoneInfo(self.time_zone)
        return Timetable(*days, self.at, zone, self.unit, self.every, self.longest)

    @property
    def mutex(self) -> str:
        return f"series {self.series_id}"

    @property
    def state(self) -> str:
        if not privileges.may(self.owner, privileges.Privilege.SCHEDULE):
            return "suspended"
        return "paused" if self.is_paused else "active" if self.next_run else "ended"

    @property
    def interval(self) -> str:
        if self.longest:
            return f"by heat, every {self.every} to {self.longest} {self.unit}"
        return f"every {counted(self.every, self.unit[:-1])}".replace("every 1 ", "every ")

    @cached_property
    def unfinished(self) -> list[Job]:
        """Its latest runs that have no network: queued, running, failed or cancelled."""
        jobs = Job.objects.filter(mutex=self.mutex).exclude(state=Job.State.DONE)
        return list(jobs.order_by("-pk")[:5])


@receiver(post_delete, sender=Schedule)
def _stop_runs(instance: Schedule, **details: Any) -> None:
    leases.cancel(Job.objects.filter(mutex=instance.mutex))


@receiver(post_save, sender=site.AUTH_USER_MODEL)
def _suspend_schedules(instance: User, **details: Any) -> None:
    if not privileges.may(instance, privileges.Privilege.SCHEDULE):
        leases.cancel(instance.jobs.filter(crawl__series__schedule__isnull=False))


class StoredPage(models.Model):
    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="pages")
    key = models.TextField()
    outcome = models.CharField(max_length=30)
    data = models.BinaryField()  # the page with its links as written, as compressed JSON

    def __str__(self) -> str:
        return self.key


class LaneLease(models.Model):
    """Which job may make requests in a lane. It holds for as long as that job's own lease."""

    lane = models.CharField(max_length=300, primary_key=True)
    # Not foreign keys: the lane of a job that was deleted in mid-request must not look unused.
    holder_id = models.BigIntegerField(null=True, db_index=True)
    waiter_id = models.BigIntegerField(null=True)
    not_before = models.FloatField(default=0)  # seconds since 1970

    def __str__(self) -> str:
        return self.lane


class PausedHost(models.Model):
    """A host that asked for a longer wait than a crawl gives. No job asks it until then."""

    host = models.CharField(max_length=300, primary_key=True)
    until = models.FloatField()  # seconds since 1970

    def __str__(self) -> str:
        return self.host
