"""Running one job, in the process that is given over to it."""

import gc
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db import InterfaceError, OperationalError

from issuecrawler import storage
from network.formats.text import printable
from network.method.errors import InputError

from . import kinds, limits, logs
from .leases import Lease, LeaseLost
from .models import Job

REPORT_SECONDS = 0.5

Watcher = Callable[[dict[str, Any]], None]
log = logging.getLogger(__name__)


class JobFailed(Exception):
    """A job cannot go on, for a reason that its owner can read."""


@dataclass
class Work:
    """What a job's function is given. It must be able to start again at any point."""

    job: Job
    lease: Lease
    watcher: Watcher | None = None
    _reported: float = 0.0

    def report(self, progress: Callable[[], dict[str, Any]], *, now: bool = False) -> None:
        """Show how far the job is. `progress` is called only when a report is due."""
        if now or time.monotonic() > self._reported + REPORT_SECONDS:
            self._reported, values = time.monotonic(), progress()
            with self.lease.held(progress=values):
                if self.watcher:
                    self.watcher(values)

    def tell(self, step: str, share: float) -> None:
        """Report a job that goes through its steps one after another."""
        self.report(lambda: {"step": step, "share": round(share, 3)})


def run(lease: Lease, watcher: Watcher | None = None) -> None:
    """A fault of the database is raised: that is no fault of the job's, which can go on later."""
    job, logs.JobId.of_process = Job.objects.get(pk=lease.job_id), lease.job_id
    function = kinds.runner(job.kind)
    # Jobs keep millions of objects and make few cycles, so looking for cycles often is wasted.
    gc.set_threshold(100_000, 20, 100)
    try:
        if job.queue in Job.LISTED and not (job.detached or job.overrun):
            limits.check_storage(job.owner)
        with suppress(LeaseLost):
            function(Work(job, lease, watcher))
            lease.end(Job.State.DONE)
    except Exception as error:
        if storage.is_disk_full(error):
            storage.release_reserve()
            log.error("The disk is full")
            cause = "The disk is full. What was done is kept: resume it when there is room."
        elif isinstance(error, JobFailed | InputError):
            cause = str(error)
        elif isinstance(error, OperationalError | InterfaceError):
            raise
        else:
            log.exception("It failed")
            name = getattr(error, "strerror", None) or type(error).__name__
            cause = f"It was stopped by an error ({name}). The log has more."
        lease.end(Job.State.FAILED, error=printable(cause))
