"""A worker and the tick inside the site's own process, with no broker to install."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery.worker import state

from . import queues, tasks
from .models import Job

TICK_SECONDS = 2

log = logging.getLogger(__name__)


@contextmanager
def worker() -> Iterator[None]:
    # One thread more than there are places, to answer calls while all of them are taken.
    threads = sum(map(queues.places, Job.Queue.values)) + 1
    celery = tasks.app.WorkController(
        pool_cls="threads",
        concurrency=threads,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    threading.Thread(target=celery.start, daemon=True).start()
    threading.Thread(target=_tick, daemon=True).start()
    try:
        yield
    finally:
        # Running jobs go back to the queue. Python waits for the pool's threads as it exits.
        tasks.stopping.set()
        state.should_stop = 0


def _tick() -> None:
    while not tasks.stopping.is_set():
        try:
            tasks.tick()
        except Exception:
            log.exception("The tick failed, and will be tried again")
        tasks.stopping.wait(TICK_SECONDS)
