"""Work whose next request depends on the last answer, such as following a feed's pages.

A tour is a generator. It yields an `Ask` and is sent the page, or yields None to wait until what it
has found is saved. Thousands run side by side on the one fetcher.
"""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import ExitStack
from itertools import islice
from types import TracebackType
from typing import Any, NamedTuple, Self, TypeVar

from network.method.addresses import Address, parse
from network.method.pages import MAX_REDIRECTS, Outcome, Page

from .fetcher import Fetcher
from .lanes import Leases
from .route import Route

AT_ONCE = 5000
COLLECT_SECONDS = 0.03
# Of reading, after which what it gave is saved. Others can write meanwhile.
READ_SECONDS = 0.2
MAX_HOSTS = 20_000  # whose rules are kept in memory from one run to the next

T = TypeVar("T")


class Ask(NamedTuple):
    address: Address
    headers: Mapping[str, str]


Tour = Generator[Ask | None, Any, T]


class Tours:
    def __init__(self, route: Route, leases: Leases | None, save: Callable[[], None]) -> None:
        self._route, self._leases, self._save = route, leases, save
        self._stack = ExitStack()
        self._fetcher = self._new_fetcher()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: Any, error: Any, trace: TracebackType | None) -> None:
        self._stack.__exit__(kind, error, trace)

    def _new_fetcher(self) -> Fetcher:
        self._stack.close()
        return self._stack.enter_context(Fetcher(self._route, self._leases))

    def rest(self) -> None:
        """Give back every lane, and forget the hosts."""
        self._fetcher = self._new_fetcher()

    def run(self, tours: Iterable[Tour[None]], report: Callable[[int], None]) -> None:
        """`report` is told, now and then, how many have ended."""
        if self._fetcher.hosts > MAX_HOSTS:
            self.rest()
        coming, begun, ended = iter(tours), 0, 0
        ready: deque[tuple[Tour[None], Any]] = deque()
        asking: dict[str, list[Tour[None]]] = defaultdict(list)
        while True:
            new = [(tour, None) for tour in islice(coming, AT_ONCE - begun + ended)]
            ready += new
            if (begun := begun + len(new)) == ended:
                return
            while ready:
                ended += self._advance(ready, asking)
                report(ended)
            if asking:
                for key, page in self._fetcher.collect(COLLECT_SECONDS).items():
                    ready += ((tour, page) for tour in asking.pop(key))
                report(ended)

    def _advance(
        self, ready: deque[tuple[Tour[None], Page | None]], asking: dict[str, list[Tour[None]]]
    ) -> int:
        """The number of tours that have ended."""
        waiting, ended, until = [], 0, time.monotonic() + READ_SECONDS
        while ready and time.monotonic() < until:
            tour, answer = ready.popleft()
            try:
                step = tour.send(answer)
            except StopIteration:
                ended += 1
                continue
            if step:
                asking[step.address.key].append(tour)
                self._fetcher.add(*step)
            else:
                waiting.append((tour, None))
        self._save()
        ready += waiting
        return ended


class Reached(NamedTuple):
    address: Address  # where the redirects end
    page: Page | None  # None if that was not asked for
    is_permanent: bool  # whether every redirect was


def follow(
    address: Address,
    headers: Mapping[str, str] | None = None,
    stop: Callable[[Address], object] = lambda address: False,
) -> Tour[Reached]:
    """Ask for an address and follow its redirects, but not to one at which `stop` is true."""
    is_permanent = True
    for _ in range(MAX_REDIRECTS):
        page = yield Ask(address, headers or {})
        asked, address = address, parse(page.hops[-1]) if page.hops else address
        if address.key != asked.key:
            is_permanent = is_permanent and bool(page.reply) and page.reply.status in (301, 308)
            if stop(address):
                return Reached(address, None, is_permanent)
        if page.outcome is not Outcome.REDIRECT:
            return Reached(address, page, is_permanent)
    return Reached(address, Page(address.url, Outcome.UNREACHABLE, "redirects without end"), False)
