"""The threads of a process that runs jobs, and of one that only sees to what is due."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from celery.worker import state
from django.db import Error, connection
from django.utils import timezone

from issuecrawler import storage

from . import kinds, leases, notices, queues, tasks
from .models import Job, Worker
from .supervising import stopping

TICK_SECONDS = 1

log = logging.getLogger(__name__)


@contextmanager
def ticking() -> Iterator[None]:
    """Put right what was interrupted, and launch what is due. Any number may do so at once."""
    logging.getLogger(__package__).setLevel(logging.INFO)
    _repeat(leases.recover_expired, *kinds.chores(), storage.keep_reserve)
    _repeat(notices.announce_ends)  # a mail server may be slow
    try:
        yield
    finally:
        stopping.set()


@contextmanager
def working() -> Iterator[None]:
    name, said = f"{socket.gethostname()} {os.getpid()}", 0.0

    def say_alive() -> None:
        nonlocal said
        if not said or time.monotonic() > said + queues.SILENCE.seconds / 6:
            Worker.objects.filter(seen__lt=timezone.now() - queues.SILENCE).delete()
            Worker(name, timezone.now()).save()
            said = time.monotonic()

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
    say_alive()
    _repeat(say_alive, _look_for_work)
    try:
        with ticking():
            yield
    finally:
        # Running jobs go back to the queue. Python waits for their threads as it exits.
        state.should_stop = 0
        with suppress(Error):
            Worker.objects.filter(name=name).delete()


def _look_for_work() -> None:
    for queue in queues.in_demand():
        threading.Thread(target=tasks.wake.run, args=[queue], daemon=False).start()


def _repeat(*chores: Callable[[], None]) -> None:
    """On a thread of their own, which no job can keep busy."""

    def tick() -> None:
        failing: set[Callable[[], None]] = set()
        while not stopping.is_set():
            for chore in chores:
                try:
                    chore()
                    failing.discard(chore)
                except Exception as error:
                    if chore not in failing:
                        trace = not isinstance(error, Error)
                        log.error(
                            "%s will be tried again: %s", chore.__name__, error, exc_info=trace
                        )
                    failing.add(chore)
                    connection.close()
            stopping.wait(TICK_SECONDS)

    threading.Thread(target=tick, daemon=True).start()
