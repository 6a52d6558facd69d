from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.signals import post_delete, pre_delete
from django.dispatch import receiver
from django.urls import reverse

from issuecrawler.fields import JsonField

from . import kinds


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Queue(models.TextChoices):
        """Each has places of its own, so that no kind of work waits for another."""

        CRAWLS = "crawls"
        FEEDS = "feeds"
        IMPORTS = "imports"
        CUTS = "cuts"
        CHECKS = "checks"
        PIECES = "pieces"  # of other jobs

    # The queues whose jobs users see.
    LISTED = (Queue.CRAWLS, Queue.FEEDS, Queue.IMPORTS, Queue.CUTS)
    ACTIVE = (State.QUEUED, State.RUNNING)
    STOPPED = (State.FAILED, State.CANCELLED)

    kind = models.CharField(max_length=20)
    queue = models.CharField(max_length=10, choices=Queue, default=Queue.CRAWLS)
    title = models.CharField(max_length=200)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="jobs"
    )
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="pieces")
    piece = JsonField(null=True)  # which part of its parent's work it is
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    detached = models.BooleanField(default=False)  # a command runs it, and no server takes it over
    is_routine = models.BooleanField(default=False)  # nobody waits to hear of its end
    token = models.CharField(max_length=32, blank=True)  # of the worker that holds the lease
    lease_until = models.DateTimeField(null=True)
    mishaps = models.PositiveSmallIntegerField(default=0)  # times that its worker vanished
    mutex = models.CharField(max_length=40, blank=True)  # of the jobs that share it, one is active
    memory = models.PositiveIntegerField(default=0)  # in MB: the most that it was seen to use
    is_announced = models.BooleanField(default=False)  # whether any e-mail about its end has gone
    progress = JsonField(default=dict)
    overrun = models.TextField(blank=True)  # the budget over which it was stopped, in words
    error = models.TextField(blank=True)
    result_url = models.CharField(max_length=200, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True)  # most lately
    ended = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["mutex"],
                condition=Q(state__in=("queued", "running")) & ~Q(mutex=""),
                name="one_active_job_for_a_mutex",
            )
        ]
        indexes = [
            models.Index(fields=["ended"], condition=Q(is_announced=False), name="unannounced")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    def made(self, things: str) -> int | None:
        """The id of what it has made, if that is among "networks", "series" or "datasets"."""
        place, _, number = self.result_url.strip("/").partition("/")
        return int(number) if place == things else None

    @property
    def noun(self) -> str:
        return kinds.KINDS[self.kind].noun

    @property
    def outcome(self) -> str:
        return "partial" if self.overrun and self.state == self.State.DONE else self.state

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def is_stopped(self) -> bool:
        return self.state in self.STOPPED

    @property
    def step(self) -> dict[str, Any] | None:
        """The part of the work that is under way, or else the last."""
        if passes := self.progress.get("passes"):
            one = next((one for one in passes if one["lacking"]), passes[-1])
            return {"name": one["name"], "share": one["pages"] / max(one["total"], 1)}
        return (
            {"name": self.progress["step"], "share": self.progress["share"]}
            if self.progress
            else None
        )


class Worker(models.Model):
    """A process that runs jobs, for as long as it says so."""

    name = models.CharField(max_length=300, primary_key=True)
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


def lock(**which: Any) -> None:
    """A worker locks its job's row before any other. So must whoever changes what it works on."""
    list(Job.objects.filter(**which).select_for_update().values_list("pk"))


@receiver(pre_delete, sender=Job)
def _lock_itself(instance: Job, **details: Any) -> None:
    lock(pk=instance.pk)


def _lock_its_job(instance: Any, **details: Any) -> None:
    lock(pk=instance.job_id or 0)


def _delete_its_job(instance: Any, **details: Any) -> None:
    Job.objects.filter(pk=instance.job_id or 0).delete()


def delete_job_with(*owners: type[models.Model]) -> None:
    """Deleting a row of these deletes its `job`. That ends the lease, and so the process."""
    for owner in owners:
        pre_delete.connect(_lock_its_job, owner)
        post_delete.connect(_delete_its_job, owner)
