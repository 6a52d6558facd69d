"""Every change of a job's state. Only the holder of a job's lease may write for it."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import psutil
from django.conf import settings
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from network.method.errors import InputError

from . import limits, queues
from .models import Job

WATCH_SECONDS = 0.25
MAX_MISHAPS = 5


class LeaseLost(Exception):
    """The job was cancelled or deleted, or another worker has it now."""


@dataclass(frozen=True)
class Lease:
    job_id: int
    token: str

    @property
    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job_id, token=self.token, state=Job.State.RUNNING)

    @contextmanager
    def held(self, **changes: Any) -> Iterator[None]:
        """A transaction that is entered only while this lease holds."""
        with transaction.atomic():
            if not self._row.update(lease_until=_expiry(), **changes):
                raise LeaseLost
            yield

    def keep(self, process: int, until: Callable[[float], bool]) -> bool:
        """Renew the lease while `until(seconds)` waits in vain. False as soon as it is lost."""
        renewed = time.monotonic()
        due = renewed + 1
        while not until(WATCH_SECONDS):
            try:
                if not self._row.exists():
                    return False
                if time.monotonic() > due and (used := megabytes(process)) is not None:
                    self._row.update(lease_until=_expiry(), memory=Greatest("memory", used))
                    renewed = time.monotonic()
                    due = renewed + settings.LEASE_SECONDS / 5
            except Error:
                # The database may be restarting. The lease holds for as long as it was given.
                connection.close()
                if time.monotonic() > renewed + settings.LEASE_SECONDS:
                    return False
        return True

    def start_salvage(self, overrun: str) -> bool:
        with transaction.atomic():
            _end_pieces(self._row)
            return bool(self._row.update(overrun=overrun, lease_until=_expiry()))

    def end(self, state: Job.State, **changes: Any) -> None:
        _end(self._row, state, **changes)

    def give_back(self) -> None:
        """The worker is shutting down, through no fault of the job's."""
        with transaction.atomic():
            _end_pieces(self._row)
            self._row.update(state=Job.State.QUEUED, token="")

    def abandon(self) -> None:
        """The job's process died, unless it had ended the job first."""
        _recover(self._row)


def claim(queue: str) -> Lease | None:
    """Take the job whose turn it is. If another worker is quicker, take the next."""
    while True:
        with transaction.atomic():
            if not (job := queues.next_up(queue)):
                return None
            if lease := _take(job.pk, Job.objects.filter(state=Job.State.QUEUED)):
                return lease


def claim_piece(parent: Job) -> Lease | None:
    queued = Job.objects.filter(parent=parent, state=Job.State.QUEUED)
    taken = (_take(pk, queued) for pk in queued.order_by("pk").values_list("pk", flat=True))
    return next(filter(None, taken), None)


def seize(job_id: int) -> Lease:
    """Take an unfinished job for a command, whoever has it."""
    with alone():
        _end_pieces(Job.objects.filter(pk=job_id))
        if lease := _take(
            job_id, Job.objects.exclude(state=Job.State.DONE), detached=True, overrun=""
        ):
            return lease
    raise LeaseLost


def cancel(jobs: QuerySet[Job]) -> None:
    """This ends any lease at once. Its holder notices within `WATCH_SECONDS`, and stops."""
    _end(jobs.filter(state__in=Job.ACTIVE), Job.State.CANCELLED)


def resume(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=Job.STOPPED)
    limits.check_queue(job.owner)
    limits.check_storage(job.owner)
    with alone():
        stopped.update(
            state=Job.State.QUEUED, detached=False, mishaps=0, error="", overrun="", ended=None
        )


@contextmanager
def alone() -> Iterator[None]:
    """A transaction that makes a job active, unless another with its mutex is."""
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise InputError(
            "Another run of this is queued or running. Wait for that to end."
        ) from None


def recover_expired() -> None:
    expired = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=timezone.now())
    if expired.exists():
        with transaction.atomic():
            # A worker that froze in a transaction keeps its row locked until that times out.
            free = expired.select_for_update(skip_locked=True).values_list("pk", flat=True)
            _recover(expired.filter(pk__in=list(free)))


def _take(job_id: int, among: QuerySet[Job], **changes: Any) -> Lease | None:
    lease = Lease(job_id, secrets.token_hex(16))
    taken = among.filter(pk=job_id).update(
        state=Job.State.RUNNING,
        token=lease.token,
        lease_until=_expiry(),
        started=timezone.now(),
        ended=None,
        error="",
        is_announced=False,
        **changes,
    )
    return lease if taken else None


@transaction.atomic
def _recover(jobs: QuerySet[Job]) -> None:
    _end_pieces(jobs)
    _end(jobs.filter(detached=True), Job.State.FAILED, error="The command that ran it was stopped.")
    error = f"Its process died {MAX_MISHAPS} times, perhaps for lack of memory. The log has more."
    _end(jobs.filter(mishaps__gte=MAX_MISHAPS - 1), Job.State.FAILED, error=error)
    jobs.update(state=Job.State.QUEUED, token="", mishaps=F("mishaps") + 1)


def _end_pieces(jobs: QuerySet[Job]) -> None:
    """Pieces belong to one attempt at their job."""
    pieces = Job.objects.filter(parent__in=jobs, state__in=Job.ACTIVE)
    pieces.update(state=Job.State.CANCELLED, token="", ended=timezone.now())


@transaction.atomic
def _end(jobs: QuerySet[Job], state: Job.State, **changes: Any) -> None:
    _end_pieces(jobs)
    jobs.update(state=state, token="", ended=timezone.now(), **changes)


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def megabytes(process: int) -> int | None:
    """None if it is frozen or gone."""
    try:
        own = psutil.Process(process)
        return None if own.status() == psutil.STATUS_STOPPED else own.memory_info().rss // 2**20
    except psutil.Error:
        return None
