"""Fetches the pages that are wanted, from many hosts at once and from each politely."""

import heapq
import logging
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from types import TracebackType
from typing import Self

from network.method.addresses import Address
from network.method.pages import Outcome, Page

from .client import Client, RouteError
from .hosts import Errand, Host
from .lanes import Lane, Leases, lane_name
from .route import Route

# This many threads keep a processor busy. More are added only while it is idle, for slow hosts.
BUSY_THREADS, MAX_THREADS = 24, 128
TRADE_SECONDS = 0.2
# Of replies that wait to be collected. Past this, no request is begun.
MAX_WAITING_BYTES = 8_000_000

log = logging.getLogger(__name__)


class Fetcher:
    """One thread says what it wants and collects what has arrived; its own do the rest."""

    def __init__(
        self,
        route: Route,
        leases: Leases | None = None,
        may_follow: Callable[[Address], bool] = lambda address: True,
    ) -> None:
        self._client = Client(route, MAX_THREADS)
        self._leases, self._may_follow = leases, may_follow
        self._lock = threading.Lock()
        self._work = threading.Condition(self._lock)
        self._drained = threading.Event()
        self._hosts: dict[str, Host] = {}
        self._lanes: dict[str, Lane] = {}
        self._ready: list[tuple[tuple[int, int], int, Lane]] = []
        self._resting: list[tuple[float, int, Lane]] = []
        self._serial = count()
        self._taken: set[str] = set()  # begun, and not yet collected
        self._arrived: dict[str, Page] = {}
        self._waiting_bytes = 0
        self._pauses: dict[str, float] = {}
        self._paused: set[str] = set()
        self._threads = self._working = 0
        self._has_timekeeper = self._closed = False
        self._error: RouteError | None = None
        self._traded = 0.0
        self._load = time.monotonic(), time.process_time()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: object, trace: TracebackType | None) -> None:
        with self._lock:
            self._closed = True
            self._work.notify_all()
            idle = [lane for lane in self._lanes.values() if lane.held and not lane.busy]
        self._client.close()
        if self._leases and kind is None:
            self._leases.trade(take=(), give=_next_starts(idle), pause=self._pauses)

    @property
    def has_room(self) -> bool:
        """Whether more hosts could be kept busy."""
        return len(self._ready) < BUSY_THREADS // 2

    @property
    def hosts(self) -> int:
        """How many it remembers."""
        return len(self._hosts)

    @property
    def is_idle(self) -> bool:
        return not (self._working or self._ready or self._resting)

    def want(self, groups: Sequence[Iterable[Address]]) -> None:
        """Replace the queue. Earlier groups are more urgent."""
        with self._lock:
            for lane in self._lanes.values():
                lane.wanted.clear()
            seen = set(self._taken)
            for urgency, group in enumerate(groups):
                for address in group:
                    if address.key not in seen:
                        seen.add(address.key)
                        self._lane(address).wanted.append((urgency, address))
            self._reschedule()
            lacks_lanes = any(lane.has_work and not lane.held for lane in self._lanes.values())
        if lacks_lanes:
            self._trade()

    def add(self, address: Address, headers: Mapping[str, str]) -> None:
        """Join the queue for a page's reply. A page is asked for once until it is collected."""
        with self._lock:
            if address.key not in self._taken:
                self._taken.add(address.key)
                self._queue(Errand(address, address, headers))
                self._work.notify()

    def collect(self, seconds: float) -> dict[str, Page]:
        """The pages that arrive within some time, by key. It returns early if all work is done."""
        if self._waiting_bytes < MAX_WAITING_BYTES:
            self._drained.wait(seconds)
        self._drained.clear()
        if self._error:
            raise self._error
        if time.monotonic() > self._traded + TRADE_SECONDS:
            self._trade()
        with self._lock:
            arrived, self._arrived = self._arrived, {}
            self._taken -= arrived.keys()
            if self._waiting_bytes >= MAX_WAITING_BYTES:
                self._work.notify_all()
            else:
                self._add_threads()
            self._waiting_bytes = 0
        return arrived

    def _trade(self) -> None:
        """Take the lanes that have work, and hand over those for which another job waits."""
        if not self._leases:
            return
        with self._lock:
            lanes = self._lanes.values()
            take = [lane.name for lane in lanes if lane.has_work and not lane.held]
            give = [lane for lane in lanes if lane.must_yield and not lane.busy]
            for lane in give:
                lane.held = lane.asked_back = lane.used = False
            pauses, self._pauses = self._pauses, {}
        trade = self._leases.trade(take=take, give=_next_starts(give), pause=pauses)
        self._traded = time.monotonic()
        with self._lock:
            self._paused = set(trade.paused)
            for name, moment in trade.granted.items():
                lane = self._lanes[name]
                lane.held, lane.not_before = True, moment - time.time() + time.monotonic()
            for name in trade.asked_back:
                self._lanes.setdefault(name, Lane(name, held=False)).asked_back = True
            if trade.granted or trade.asked_back:
                self._reschedule()

    # The methods from here to `_serve` are called with the lock held.

    def _lane(self, address: Address) -> Lane:
        name = lane_name(address.host)
        if name not in self._lanes:
            self._lanes[name] = Lane(name, held=self._leases is None)
        return self._lanes[name]

    def _queue(self, errand: Errand) -> None:
        lane = self._lane(errand.at)
        was_idle = not lane.has_work
        lane.begun.append(errand)
        if was_idle:
            self._schedule(lane)

    def _reschedule(self) -> None:
        self._ready, self._resting = [], []
        for lane in self._lanes.values():
            self._schedule(lane)
        self._add_threads()
        self._work.notify_all()

    def _schedule(self, lane: Lane) -> None:
        if not lane.is_free:
            return
        if lane.not_before > time.monotonic():
            heapq.heappush(self._resting, (lane.not_before, next(self._serial), lane))
        else:
            heapq.heappush(self._ready, (lane.priority, next(self._serial), lane))

    def _add_threads(self) -> None:
        demand = self._working + len(self._ready) + bool(self._resting)
        most = max(self._threads, BUSY_THREADS)
        wall, processor = time.monotonic() - self._load[0], time.process_time() - self._load[1]
        if wall > 0.25:
            self._load = time.monotonic(), time.process_time()
            most = min(MAX_THREADS, most + BUSY_THREADS * (processor < wall / 2))
        while self._threads < min(demand + 1, most):
            self._threads += 1
            threading.Thread(target=self._serve, daemon=True).start()

    def _next(self) -> tuple[Lane, Errand] | None:
        while not self._closed:
            now = time.monotonic()
            while self._resting and self._resting[0][0] <= now:
                self._schedule(heapq.heappop(self._resting)[2])
            if self._ready and self._waiting_bytes < MAX_WAITING_BYTES:
                lane = heapq.heappop(self._ready)[2]
                if not lane.is_free:
                    continue
                if self._ready or (self._resting and not self._has_timekeeper):
                    self._work.notify()
                return lane, self._begin(lane)
            if self._resting and not self._has_timekeeper:
                self._has_timekeeper = True
                self._work.wait(self._resting[0][0] - now)
                self._has_timekeeper = False
            else:
                self._work.wait()
        return None

    def _begin(self, lane: Lane) -> Errand:
        lane.busy = True
        self._working += 1
        if lane.begun:
            return lane.begun.popleft()
        address = lane.wanted.popleft()[1]
        self._taken.add(address.key)
        return Errand(address, address)

    def _host(self, name: str) -> Host:
        if name not in self._hosts:
            self._hosts[name] = Host(self._client, self._may_follow)
        if name in self._paused and not self._hosts[name].paused_until:
            self._hosts[name].halt("it has asked the crawler to stay away for now")
        return self._hosts[name]

    def _finish(self, lane: Lane, errand: Errand, page: Page | None) -> None:
        lane.busy, lane.used = False, lane.used or page is not None or bool(errand.attempts)
        self._working -= 1
        earliest = self._resting[0][0] if self._resting else None
        if page:
            self._arrived[errand.wanted.key] = page
            self._waiting_bytes += len(page.reply.body) if page.reply else 0
        elif self._lane(errand.at) is lane:
            lane.begun.appendleft(errand)
        else:
            self._queue(errand)
        self._schedule(lane)
        if earliest is not None and self._resting[0][0] < earliest:
            self._work.notify_all()  # the timekeeper's alarm is set too late
        if self.is_idle:
            self._drained.set()

    def _serve(self) -> None:
        while True:
            with self._lock:
                if not (turn := self._next()):
                    return
                lane, errand = turn
                name = errand.at.host
                host = self._host(name)
                was_paused = host.paused_until
            page = self._step(host, errand)
            with self._lock:
                lane.not_before = max(lane.not_before, host.not_before)
                if host.paused_until != was_paused:
                    self._pauses[name] = host.paused_until
                self._finish(lane, errand, page)

    def _step(self, host: Host, errand: Errand) -> Page | None:
        try:
            return host.step(errand)
        except RouteError as error:
            self._error, self._closed = error, True
            return None
        except Exception:
            # Whatever a page sends, it costs that page only.
            log.exception("Could not read %s", errand.at.url)
            return Page(
                errand.wanted.url, Outcome.UNREACHABLE, "its answer could not be understood"
            )


def _next_starts(lanes: Iterable[Lane]) -> dict[str, float]:
    offset = time.time() - time.monotonic()
    return {lane.name: lane.not_before + offset for lane in lanes}
