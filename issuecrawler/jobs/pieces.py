"""Fanning a job out. Its pieces are jobs too, which any worker may take."""

import threading
import time
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from django.db import connection

from network.method.parallel import CORES

from . import leases, limits, queues, supervising
from .models import Job
from .running import JobFailed, Work

WATCH_SECONDS = 0.1


def how_many(work: Work, size: int, least: int) -> int:
    """One for each core that could help, if each gets at least `least`. Below 2, do not fan out."""
    return min(size // least, CORES * (1 if work.job.detached else max(1, queues.workers())))


def fan_out(work: Work, kind: str, pieces: Sequence[Any], step: str) -> None:
    """Return when all are done. The job takes pieces itself too, so it never waits for a place."""
    job = work.job
    with work.lease.held():
        job.pieces.all().delete()
        for piece in pieces:
            limits.new_job(
                kind, job.title, job.owner, parent=job, piece=piece, detached=job.detached
            )
    if not job.detached:
        from . import tasks

        tasks.call(Job.Queue.PIECES)
    helpers: list[threading.Thread] = []
    while True:
        rows = list(job.pieces.values_list("state", "progress", "error"))
        if failed := [
            error or "A part of it was cancelled."
            for state, _, error in rows
            if state in Job.STOPPED
        ]:
            raise JobFailed(failed[0])
        shares = [
            state == Job.State.DONE or progress.get("share", 0) for state, progress, _ in rows
        ]
        work.tell(step, fmean(shares or [0]))
        if rows and all(state == Job.State.DONE for state, *_ in rows):
            return
        helpers = [helper for helper in helpers if helper.is_alive()]
        while len(helpers) < (CORES if job.detached else 1) and (lease := leases.claim_piece(job)):
            helpers.append(threading.Thread(target=_help, args=[lease], daemon=True))
            helpers[-1].start()
        time.sleep(WATCH_SECONDS)


def _help(lease: leases.Lease) -> None:
    supervising.supervise(lease)
    connection.close()
