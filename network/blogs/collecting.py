"""The order in which a collection is fetched: the given addresses, then level by level.

Each step skips what is done, so a job that starts again ends as it would have.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any
from zlib import crc32

from django.db.models import Q, QuerySet

from issuecrawler.jobs import pieces
from issuecrawler.jobs.running import Work
from network.crawls.routing import routed
from network.method.addresses import parse
from network.method.wording import counted
from network.web.lanes import lane_name
from network.web.tours import Tour, Tours

from . import answers, citations, link_files
from .discovery import Discovery, new_lead
from .models import Blog, Collection, Feed, Lead
from .polling import Polling
from .store import Store

BATCH = 20_000  # of leads or blogs, which bounds what the fetcher remembers of hosts
PIECE_BLOGS = 300  # for fewer, a process takes longer to start than it saves
ANY_LEVEL = 1000


@contextmanager
def collector(collection: Collection, work: Work) -> Iterator["Collector"]:
    store = Store(collection, work.lease, (work.job.piece or {}).get("number", 0))
    with (
        routed(work, delay=collection.delay, is_demo=collection.is_demo) as (route, lanes),
        Tours(replace(route, max_bytes=answers.MAX_BYTES), lanes, store.save) as tours,
    ):
        yield Collector(store, tours, work)


class Collector:
    def __init__(self, store: Store, tours: Tours, work: Work) -> None:
        self._collection, self._store, self._tours, self._work = (
            store.collection,
            store,
            tours,
            work,
        )
        self._piece: dict[str, Any] = work.job.piece or {}
        self._tended = self._piece.get("after", 0)  # the last blog that this run has seen to

    @cached_property
    def _polling(self) -> Polling:
        return Polling(self._store)

    @cached_property
    def _discovery(self) -> Discovery:
        return Discovery(self._store, self._polling, self._owns)

    def collect(self) -> None:
        self._fan_out("given", self._given().count(), "Finding the feeds")
        self._find_given()
        if self._collection.chosen:
            self._spread(ANY_LEVEL, "Finding the chosen blogs", self._collection.chosen)
        self.tend("Reading the feeds")
        for level in range(1, self._collection.levels + 1):
            self._spread(level, f"Level {level}: finding blogs")
            self.tend(f"Level {level}: reading the feeds")

    def do_piece(self) -> None:
        if self._piece["task"] == "given":
            self._find_given()
        else:
            self.tend("Reading the feeds")
        link_files.bring_up_to_date(self._collection, self._work, self._store.parts)

    def _fan_out(self, task: str, size: int, step: str) -> bool:
        """By lanes, so that no two pieces wait for one host or find one blog."""
        if self._piece or (count := pieces.how_many(self._work, size, PIECE_BLOGS)) < 2:
            return False
        own = [
            {"task": task, "number": n, "of": count, "after": self._tended} for n in range(count)
        ]
        self._tours.rest()
        pieces.fan_out(self._work, "feeds", own, f"{step} ({counted(size, 'blog')})")
        for known in ("_polling", "_discovery"):
            self.__dict__.pop(known, None)
        return True

    def _owns(self, host: str) -> bool:
        return (
            not self._piece
            or crc32(lane_name(host).encode()) % self._piece["of"] == self._piece["number"]
        )

    def _given(self) -> QuerySet[Lead]:
        has_failed = Q(state=Lead.State.FAILED, asked__lt=self._collection.begun)
        return self._collection.leads.filter(
            Q(state=Lead.State.WAITING) | has_failed, is_given=True
        )

    def _find_given(self) -> None:
        last = 0
        while leads := list(self._given().filter(pk__gt=last).order_by("pk")[:BATCH]):
            last = leads[-1].pk
            self._examine([lead for lead in leads if self._owns(lead.host)], "Finding the feeds")

    def _spread(self, level: int, step: str, actors: list[str] | None = None) -> None:
        """A batch fits under the ceiling, so that timing cannot choose the blogs."""
        collection, discovery = self._collection, self._discovery

        def room() -> int:
            return BATCH if actors else max(0, min(BATCH, collection.max_blogs - discovery.size))

        if room():
            link_files.bring_up_to_date(collection, self._work)
            leads = (
                new_lead(collection.pk, address, **origin)
                for address, origin in citations.cited_pages(collection, level, actors)
                if discovery.is_worth_asking(address)
            )
            while batch := list(islice(leads, room())):
                self._examine(batch, step)

    def _examine(self, leads: list[Lead], step: str) -> None:
        hosts = defaultdict(list)
        for lead in leads:
            hosts[lead.host].append(lead)

        def report(ended: int) -> None:
            self._work.tell(
                f"{step} ({counted(self._discovery.size, 'blog')} so far)", ended / len(hosts)
            )

        self._tours.run(map(self._discovery.examine, hosts.values()), report)

    def tend(self, step: str) -> None:
        """Poll the feeds that are due, and finish what earlier polls have left undone."""
        collection = self._collection
        is_due = Q(asked=None) | Q(asked__lt=collection.begun)
        if collection.job and collection.job.kind == "round":
            is_due = Q(due__lte=collection.begun)
        feeds = collection.feeds.exclude(state=Feed.State.DOUBLE).filter(blog__gt=self._tended)
        busy = feeds.filter(is_due | Q(older__isnull=False) | Q(blog__has_summaries=True))
        homes = dict(busy.values_list("blog", "blog__home"))
        blogs = sorted(
            pk for pk, home in homes.items() if not self._piece or self._owns(parse(home).host)
        )
        if not self._fan_out("tend", len(blogs), step):
            due = set(feeds.filter(is_due).values_list("pk", flat=True))
            for start in range(0, len(blogs), BATCH):

                def report(ended: int, start: int = start) -> None:
                    words = f"{step} ({start + ended:,} of {counted(len(blogs), 'blog')})"
                    self._work.tell(words, (start + ended) / len(blogs))

                self._tours.run(self._tending(blogs[start : start + BATCH], due), report)
        self._tended = max([self._tended, *blogs])

    def _tending(self, ids: list[int], due: set[int]) -> Iterable[Tour[None]]:
        for start in range(0, len(ids), 500):
            blogs = Blog.objects.filter(pk__in=ids[start : start + 500], is_removed=False).in_bulk()
            followed = Feed.objects.filter(blog__in=blogs).exclude(state=Feed.State.DOUBLE)
            feeds = defaultdict(list)
            for feed in followed.order_by("pk"):
                feed.blog = blogs[feed.blog_id]
                feeds[feed.blog_id, feed.pk in due].append(feed)
            for pk, blog in blogs.items():
                yield self._polling.tend(blog, feeds[pk, True], feeds[pk, False])
