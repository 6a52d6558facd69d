"""The Celery side: a wake-up call makes a worker run whatever is waiting."""

import subprocess
import sys
import threading

from celery import Celery
from django.db import connection, transaction

from . import kinds, leases, notices, queues
from .leases import Lease
from .models import Job

app = Celery("issuecrawler", broker="memory://", fixups=[])
app.conf.update(
    broker_transport_options={"polling_interval": 0.1},
    task_ignore_result=True,
    worker_enable_remote_control=False,
    # A worker that counts messages waits seconds between them on this transport.
    worker_prefetch_multiplier=0,
)

stopping = threading.Event()
_places = {queue: threading.Semaphore(queues.places(queue)) for queue in Job.Queue.values}


def enqueue(job: Job) -> None:
    transaction.on_commit(lambda: wake.delay(job.queue))


@app.task(name="jobs.wake")
def wake(queue: str) -> None:
    # A call can arrive twice, or when every place is taken. Only a lease lets a job run.
    if not _places[queue].acquire(blocking=False):
        return
    try:
        while not stopping.is_set() and (lease := leases.claim(queue)):
            wake.delay(queue)  # for the job after this one
            supervise(lease)
    finally:
        _places[queue].release()
        connection.close()


def tick() -> None:
    """Put right what was interrupted, and make up for any wake-up call that was lost."""
    leases.recover_expired()
    for chore in kinds.chores():
        chore()
    for queue in Job.Queue.values:
        if queues.next_up(queue):
            wake.delay(queue)
    notices.announce_ends()


def supervise(lease: Lease) -> None:
    """Run a job in a child process for as long as its lease holds."""
    # -P keeps a stray `network.py` in the working directory from being imported.
    command = [
        sys.executable,
        "-P",
        "-m",
        "issuecrawler.jobs.child",
        str(lease.job_id),
        lease.token,
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as child:
        try:
            lease.keep(child.pid, lambda wait: stopping.wait(wait) or child.poll() is not None)
        finally:
            child.kill()
    if stopping.is_set():
        lease.give_back()
    else:
        lease.abandon()
