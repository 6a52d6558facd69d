"""A live crawl: run the method on the pages stored so far, and fetch whatever it lacks."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from network.method import wrappers
from network.method.addresses import Address
from network.method.colink import Findings, locate
from network.method.pages import Page
from network.method.reading import Reader
from network.method.settings import Settings

from .fetcher import Fetcher
from .lanes import Leases
from .route import Route

COLLECT_SECONDS = 0.1
# The shares of the time that may go on running the method, with threads to spare and without.
IDLE_SHARE, BUSY_SHARE = 0.25, 0.1


class Store(Protocol):
    def read(self, address: Address) -> Page | None: ...

    def add(self, pages: Mapping[str, Page]) -> None: ...


class MemoryStore(dict[str, Page]):
    def read(self, address: Address) -> Page | None:
        return self.get(address.key)

    def add(self, pages: Mapping[str, Page]) -> None:
        self.update(pages)


@dataclass(frozen=True)
class Crawler:
    route: Route
    store: Store
    leases: Leases | None = None

    def crawl(
        self,
        starts: Sequence[Address],
        settings: Settings,
        *,
        report: Callable[[Findings], None] = lambda findings: None,
        read_ahead: bool = True,
    ) -> Findings:
        """The findings are those of a run that lacked nothing, so timing cannot shape them."""
        reader = Reader(settings, self.store.read)

        def lacking() -> list[list[Address]]:
            findings = locate(starts, reader)
            report(findings)
            passes = [one for one in findings.passes if one.lacking]
            # An actor whose size is unknown goes first: if it is large, it must not start last.
            return [
                [page for r in one.readings if bool(r.visits) == is_begun for page in r.lacking]
                for one in (passes if read_ahead else passes[:1])
                for is_begun in (False, True)
            ]

        self.supply(reader, lacking)
        return locate(starts, reader)

    def supply(self, reader: Reader, lacking: Callable[[], list[list[Address]]]) -> None:
        """Fetch until nothing is lacking. Each answer replaces the queue, urgent groups first."""

        def may_follow(address: Address) -> bool:
            target = reader.targets.of(address)
            is_unread = target.void or reader.stops_at(target) or wrappers.is_parking(address)
            return target.address == address and not is_unread

        with Fetcher(self.route, self.leases, may_follow) as fetcher:
            while True:
                started = time.thread_time()
                if not any(groups := lacking()):
                    return
                fetcher.want(groups)
                self._gather(fetcher, reader, cost=time.thread_time() - started)

    def _gather(self, fetcher: Fetcher, reader: Reader, *, cost: float) -> None:
        """Store pages as they arrive, until it is worth running the method again."""
        since, has_news = time.monotonic(), False
        while True:
            if pages := fetcher.collect(COLLECT_SECONDS):
                self.store.add(pages)
                for page in pages.values():
                    reader.web.absorb(page)
                has_news = True
            share = IDLE_SHARE if fetcher.has_room else BUSY_SHARE
            if has_news and (fetcher.is_idle or (time.monotonic() - since) * share > cost):
                return
