"""The Celery side: a wake-up call makes a worker run whatever is waiting."""

import logging
import threading

from celery import Celery
from django.conf import settings
from django.db import Error, connection, transaction
from kombu.exceptions import OperationalError

from . import leases, queues
from .models import Job
from .supervising import stopping, supervise

_REDIS = {"socket_timeout": 2, "socket_connect_timeout": 2, "max_retries": 0}

app = Celery("issuecrawler", broker=settings.REDIS_URL or "memory://", fixups=[])
app.conf.update(
    broker_transport_options=_REDIS if settings.REDIS_URL else {"polling_interval": 0.1},
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_default_queue="issuecrawler",
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    # A worker that counts messages waits seconds between them on the memory transport.
    worker_prefetch_multiplier=0,
)

log = logging.getLogger(__name__)
_places = {queue: threading.Semaphore(queues.places(queue)) for queue in Job.Queue.values}


def enqueue(job: Job) -> None:
    transaction.on_commit(lambda: call(job.queue))


def call(queue: str) -> None:
    """A call that is lost costs a moment: every worker's tick looks at the queues too."""
    try:
        wake.apply_async([queue], expires=60)
    except (OperationalError, OSError) as error:
        log.warning("Redis could not be reached: %s", error)


@app.task(name="jobs.wake")
def wake(queue: str) -> None:
    # A call can arrive twice, or when every place is taken. Only a lease lets a job run.
    if not _places[queue].acquire(blocking=False):
        return
    try:
        while not stopping.is_set() and (lease := leases.claim(queue)):
            if queues.next_up(queue):
                call(queue)
            supervise(lease)
    except Error as error:
        log.warning("The database could not be reached: %s", error)
    finally:
        _places[queue].release()
        connection.close()
