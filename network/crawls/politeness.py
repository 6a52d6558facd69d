"""Politeness between jobs: a lane is one job's at a time, and is handed over when another waits."""

import time
from collections.abc import Collection, Mapping

from django.utils import timezone

from issuecrawler.jobs.leases import Lease
from issuecrawler.jobs.models import Job
from network.web.lanes import Trade

from .models import LaneLease, PausedHost

_AT_ONCE = 500


class SharedLanes:
    def __init__(self, lease: Lease, delay: float) -> None:
        self._lease, self._job, self._delay = lease, lease.job_id, delay
        with lease.held():
            # An earlier run of this job may have been killed just after a request.
            mine = LaneLease.objects.filter(holder=self._job, not_before__lt=time.time() + delay)
            mine.update(not_before=time.time() + delay)
            stale = LaneLease.objects.filter(not_before__lt=time.time() - 3600)
            stale.filter(holder=None).delete()
            PausedHost.objects.filter(until__lt=time.time()).delete()

    def trade(
        self, *, take: Collection[str], give: Mapping[str, float], pause: Mapping[str, float]
    ) -> Trade:
        granted: dict[str, float] = {}
        if take or give or pause:
            with self._lease.held():
                running = Job.objects.filter(
                    state=Job.State.RUNNING, lease_until__gt=timezone.now()
                )
                alive = set(running.values_list("pk", flat=True))
                self._give(give, alive)
                granted = self._take(take, alive)
                for host, until in pause.items():
                    PausedHost.objects.update_or_create(host=host, defaults={"until": until})
        asked_back = LaneLease.objects.filter(waiter__isnull=False, holder=self._job)
        paused = PausedHost.objects.filter(until__gt=time.time())
        return Trade(
            granted,
            list(asked_back.values_list("lane", flat=True)),
            list(paused.values_list("host", flat=True)),
        )

    def _give(self, lanes: Mapping[str, float], alive: set[int]) -> None:
        rows = [row for row in _locked(lanes) if row.holder_id == self._job]
        for row in rows:
            row.holder_id, row.waiter_id = row.waiter_id if row.waiter_id in alive else None, None
            row.not_before = max(row.not_before, lanes[row.lane])
        _save(rows)

    def _take(self, lanes: Collection[str], alive: set[int]) -> dict[str, float]:
        LaneLease.objects.bulk_create(map(LaneLease, sorted(lanes)), ignore_conflicts=True)
        granted, changed = {}, []
        for row in _locked(lanes):
            before = row.holder_id, row.waiter_id
            if row.holder_id == self._job or row.holder_id not in alive:
                if row.holder_id not in (None, self._job):
                    # Its holder stopped without saying when it made its last request.
                    row.not_before = max(row.not_before, time.time() + self._delay)
                row.holder_id, granted[row.lane] = self._job, row.not_before
                row.waiter_id = row.waiter_id if row.waiter_id in alive - {self._job} else None
            elif row.waiter_id not in alive:
                row.waiter_id = self._job
            if (row.holder_id, row.waiter_id) != before:
                changed.append(row)
        _save(changed)
        return granted


def _locked(lanes: Collection[str]) -> list[LaneLease]:
    names, rows = sorted(lanes), LaneLease.objects.select_for_update().order_by("lane")
    batches = (names[start : start + _AT_ONCE] for start in range(0, len(names), _AT_ONCE))
    return [row for batch in batches for row in rows.filter(lane__in=batch)]


def _save(rows: list[LaneLease]) -> None:
    fields = ["holder", "waiter", "not_before"]
    LaneLease.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["lane"], update_fields=fields
    )
