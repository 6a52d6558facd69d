"""Every change of a job's state. Only the holder of a job's lease may write for it."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import psutil
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from network.method.errors import InputError

from . import queues
from .models import Job

LEASE_SECONDS = 15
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
        renewed = time.monotonic() - LEASE_SECONDS / 5 + 1
        while not until(WATCH_SECONDS):
            if not self._row.exists():
                return False
            if time.monotonic() > renewed + LEASE_SECONDS / 5:
                renewed = time.monotonic()
                memory = Greatest("memory", _megabytes(process))
                self._row.update(lease_until=_expiry(), memory=memory)
        return True

    def end(self, state: Job.State, **changes: Any) -> None:
        _end(self._row, state, **changes)

    def give_back(self) -> None:
        """The worker is shutting down, through no fault of the job's."""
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


def seize(job_id: int) -> Lease:
    """Take an unfinished job for a command, whoever has it."""
    with alone():
        if lease := _take(job_id, Job.objects.exclude(state=Job.State.DONE), detached=True):
            return lease
    raise LeaseLost


def cancel(jobs: QuerySet[Job]) -> None:
    """This ends any lease at once. Its holder notices within `WATCH_SECONDS`, and stops."""
    _end(jobs.filter(state__in=Job.ACTIVE), Job.State.CANCELLED)


def resume(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=Job.STOPPED)
    with alone():
        stopped.update(state=Job.State.QUEUED, detached=False, mishaps=0, error="", ended=None)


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
        _recover(expired)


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
    _end(jobs.filter(detached=True), Job.State.FAILED, error="The command that ran it was stopped.")
    error = f"Its process died {MAX_MISHAPS} times, perhaps for lack of memory."
    _end(jobs.filter(mishaps__gte=MAX_MISHAPS - 1), Job.State.FAILED, error=error)
    jobs.update(state=Job.State.QUEUED, token="", mishaps=F("mishaps") + 1)


def _end(jobs: QuerySet[Job], state: Job.State, **changes: Any) -> None:
    jobs.update(state=state, token="", ended=timezone.now(), **changes)


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=LEASE_SECONDS)


def _megabytes(process: int) -> int:
    try:
        own = psutil.Process(process)
        return sum(one.memory_info().rss for one in (own, *own.children())) // 2**20
    except psutil.Error:
        return 0
