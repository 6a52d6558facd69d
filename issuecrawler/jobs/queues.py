"""Whose turn it is. The queue is fair between users, however many jobs each has waiting."""

from collections import Counter, defaultdict, deque
from datetime import timedelta

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from network.method.parallel import CORES

from .models import Job, Worker

CHECKS_AT_ONCE = 3
# A worker that has not been heard of for this long is taken to be gone.
SILENCE = timedelta(seconds=30)


def places(queue: str) -> int:
    """How many jobs of a queue one worker runs at once."""
    others = dict.fromkeys((Job.Queue.IMPORTS, Job.Queue.CUTS), settings.DATA_JOBS_AT_ONCE)
    others |= {Job.Queue.CHECKS: CHECKS_AT_ONCE, Job.Queue.PIECES: CORES}
    return others.get(Job.Queue(queue), settings.JOBS_AT_ONCE)


def workers() -> int:
    return Worker.objects.filter(seen__gt=timezone.now() - SILENCE).count()


def waiting(queue: str) -> list[Job]:
    """Queued jobs in turn: the user with the fewest running, then the one served longest ago."""
    jobs = Job.objects.filter(queue=queue, detached=False)
    lines: dict[int | None, deque[Job]] = defaultdict(deque)
    for job in jobs.filter(state=Job.State.QUEUED).only("owner").order_by("pk"):
        lines[job.owner_id].append(job)
    if not lines:
        return []
    load = _running(queue)
    latest = jobs.filter(owner__in=lines).values_list("owner").annotate(Max("started"))
    served = {owner: moment.timestamp() for owner, moment in latest if moment}
    order = []
    while lines:
        owner = min(lines, key=lambda one: (load[one], served.get(one, 0), lines[one][0].pk))
        order.append(lines[owner].popleft())
        load[owner] += 1
        if not lines[owner]:
            del lines[owner]
    return order


def next_up(queue: str) -> Job | None:
    """No user gets all the places, so that a newcomer does not wait hours for one to come free."""
    if not (jobs := waiting(queue)) or queue == Job.Queue.PIECES:
        return next(iter(jobs), None)
    most, load = max(1, places(queue) * workers() // 2, places(queue) // 2), _running(queue)
    return next((job for job in jobs if load[job.owner_id] < most), None)


def in_demand() -> set[str]:
    """The queues in which a job waits."""
    queued = Job.objects.filter(state=Job.State.QUEUED, detached=False)
    return set(queued.values_list("queue", flat=True).distinct())


def _running(queue: str) -> Counter[int | None]:
    running = Job.objects.filter(queue=queue, detached=False, state=Job.State.RUNNING)
    return Counter(running.values_list("owner", flat=True))
