"""Politeness between jobs: a lane is one job's at a time, and is handed over when another waits."""

import time
from collections.abc import Collection, Iterable, Mapping

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from issuecrawler.jobs.leases import WATCH_SECONDS, Lease
from issuecrawler.jobs.models import Job
from network.web.lanes import Trade

from .models import LaneLease, PausedHost


class SharedLanes:
    def __init__(self, lease: Lease, delay: float) -> None:
        self._lease, self._job, self._delay = lease, lease.job_id, delay
        self._known: set[str] = set()  # lanes that had a row at the last trade
        mine = LaneLease.objects.filter(holder_id=self._job).values_list("lane", flat=True)
        with lease.held():
            # An earlier run of this job may have been killed just after a request.
            rows = [row for row in _locked(mine) if row.holder_id == self._job]
            for row in rows:
                row.not_before = max(row.not_before, time.time() + delay)
            _save(rows)
            for stale in (
                LaneLease.objects.filter(holder_id=None, not_before__lt=time.time() - 3600),
                PausedHost.objects.filter(until__lt=time.time()),
            ):
                stale.filter(pk__in=stale.select_for_update(skip_locked=True)).delete()

    def trade(
        self, *, take: Collection[str], give: Mapping[str, float], pause: Mapping[str, float]
    ) -> Trade:
        granted: dict[str, float] = {}
        if take or give or pause:
            if new := sorted(set(take) - self._known):
                LaneLease.objects.bulk_create(map(LaneLease, new), ignore_conflicts=True)
            with self._lease.held():
                rows = _locked({*take, *give})
                self._known = {row.lane for row in rows}
                alive = set(_running())
                self._give([row for row in rows if row.lane in give], give, alive)
                granted = self._take([row for row in rows if row.lane not in give], alive)
                for host, until in sorted(pause.items()):
                    PausedHost.objects.update_or_create(host=host, defaults={"until": until})
        asked_back = LaneLease.objects.filter(waiter_id__isnull=False, holder_id=self._job)
        paused = PausedHost.objects.filter(until__gt=time.time())
        return Trade(
            granted,
            list(asked_back.values_list("lane", flat=True)),
            list(paused.values_list("host", flat=True)),
        )

    def _give(self, rows: list[LaneLease], lanes: Mapping[str, float], alive: set[int]) -> None:
        rows = [row for row in rows if row.holder_id == self._job]
        for row in rows:
            row.holder_id, row.waiter_id = row.waiter_id if row.waiter_id in alive else None, None
            row.not_before = max(row.not_before, lanes[row.lane])
        _save(rows)

    def _take(self, rows: list[LaneLease], alive: set[int]) -> dict[str, float]:
        granted, changed = {}, []
        for row in rows:
            before = row.holder_id, row.waiter_id
            if row.holder_id == self._job or row.holder_id not in alive:
                if row.holder_id not in (None, self._job):
                    # Its holder was stopped without saying when it made its last request.
                    gone = time.time() + WATCH_SECONDS * bool(self._delay)
                    row.not_before = max(row.not_before, gone + self._delay)
                row.holder_id, granted[row.lane] = self._job, row.not_before
                row.waiter_id = row.waiter_id if row.waiter_id in alive - {self._job} else None
            elif row.waiter_id not in alive:
                row.waiter_id = self._job
            if (row.holder_id, row.waiter_id) != before:
                changed.append(row)
        _save(changed)
        return granted


def _running() -> QuerySet[Job, int]:
    running = Job.objects.filter(state=Job.State.RUNNING, lease_until__gt=timezone.now())
    return running.values_list("pk", flat=True)


def _locked(lanes: Iterable[str]) -> list[LaneLease]:
    """Once in a transaction and always in one order, so that no two jobs wait for each other."""
    names, rows = list(lanes), LaneLease.objects.select_for_update().order_by("lane")
    size = connection.features.max_query_params or len(names) or 1
    batches = (names[start : start + size] for start in range(0, len(names), size))
    return [row for batch in batches for row in rows.filter(lane__in=batch)]


def _save(rows: list[LaneLease]) -> None:
    fields = ["holder_id", "waiter_id", "not_before"]
    LaneLease.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["lane"], update_fields=fields
    )
