"""Running a job in a child process, for as long as its lease holds and within its budgets."""

import logging
import subprocess
import sys
import threading
import time
from datetime import timedelta

from django.db import Error, connection

from . import leases, limits, logs
from .kinds import KINDS
from .leases import Lease
from .models import Job

STORAGE_SECONDS = 30  # between two looks at what its owner has stored

stopping = threading.Event()
log = logging.getLogger(__name__)


def supervise(lease: Lease) -> None:
    """If the database cannot be reached, the lease runs out and the job is queued again."""
    with logs.about(lease.job_id):
        try:
            if job := Job.objects.filter(pk=lease.job_id).first():
                _see_through(job, lease)
        except Error as error:
            log.warning("The database could not be reached: %s", error)
            connection.close()


def _see_through(job: Job, lease: Lease) -> None:
    log.info("The %s has started", job.noun)
    overrun = _run(job, lease)
    if overrun and not job.overrun and KINDS[job.kind].can_salvage and lease.start_salvage(overrun):
        job.overrun = overrun
        overrun = _run(job, lease)
    if overrun:
        lease.end(Job.State.FAILED, error=f"{overrun} What it had done is kept.", overrun=overrun)
    elif stopping.is_set():
        lease.give_back()
    else:
        lease.abandon()
    if now := Job.objects.filter(pk=job.pk).first():
        log.info("The %s is %s. %s", job.noun, now.outcome, now.error or now.overrun)


def _run(job: Job, lease: Lease) -> str:
    """The budget over which it was stopped, if it was."""
    # -P keeps a stray `network.py` in the working directory from being imported.
    command = [sys.executable, "-P", "-m", "issuecrawler.jobs.child", str(job.pk), lease.token]
    started = looked = time.monotonic()
    overrun = ""

    def has_ended(wait: float) -> bool:
        nonlocal overrun, looked
        if stopping.wait(wait) or child.poll() is not None:
            return True
        if not job.detached:
            taken = timedelta(seconds=0 if job.parent_id else time.monotonic() - started)
            used = leases.megabytes(child.pid) or 0
            overrun = limits.overrun(used, taken, is_salvage=bool(job.overrun))
            if (
                not (overrun or job.overrun or job.parent_id)
                and time.monotonic() > looked + STORAGE_SECONDS
            ):
                looked, words = time.monotonic(), limits.lack_of_room(job.owner_id)
                overrun = words and f"{words}, and it had filled that."
        return bool(overrun)

    # Its own group keeps Ctrl-C from it. Its own session would also undo its low priority on Linux.
    with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as child:
        try:
            lease.keep(child.pid, has_ended)
        finally:
            child.kill()
    return overrun
