"""The jobs that fetch: collecting, level by level, and a round over the feeds that are due."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from django.db.models import Count, Min, Q
from django.utils import timezone

from issuecrawler.jobs.models import Job
from issuecrawler.jobs.running import Work
from network.crawls.routing import routed
from network.method.wording import counted
from network.web.tours import Tour, Tours

from . import answers, citations, link_files
from .discovery import Discovery, new_lead
from .models import MAX_LEVELS, Blog, Collection, Feed, Lead, Post
from .polling import Polling
from .store import Store

BATCH = 20_000  # of leads or blogs, which bounds what the fetcher remembers of hosts
BETWEEN_ROUNDS = timedelta(minutes=5)
# A round spends at most this share of its collection's time on ranking the most cited.
RANKING_SHARE = 0.02


def run_collect(work: Work) -> None:
    collection = Collection.objects.get(job=work.job)
    with _collector(collection, work) as collector:
        collector.collect()
    _finish(collection, work)


def run_round(work: Work) -> None:
    collection = Collection.objects.get(job=work.job)
    with _collector(collection, work) as collector:
        collector.tend(Q(due__lte=collection.begun), "Reading the feeds")
    _finish(collection, work)


@contextmanager
def _collector(collection: Collection, work: Work) -> Iterator["Collector"]:
    store = Store(collection, work.lease)
    with (
        routed(work, delay=collection.delay, is_demo=collection.is_demo) as (route, lanes),
        Tours(replace(route, max_bytes=answers.MAX_BYTES), lanes, store.save) as tours,
    ):
        yield Collector(store, tours, work)


class Collector:
    """Each step skips what is done, so a job that starts again ends as it would have."""

    def __init__(self, store: Store, tours: Tours, work: Work) -> None:
        self._collection, self._tours, self._work = store.collection, tours, work
        self._store, self._polling = store, Polling(store)
        self._tended = 0  # the last blog that this run has seen to

    def collect(self) -> None:
        collection, discovery = self._collection, Discovery(self._store, self._polling)
        is_open = Q(state=Lead.State.WAITING) | Q(
            state=Lead.State.FAILED, asked__lt=collection.begun
        )
        given = collection.leads.filter(is_open, is_given=True).order_by("pk")
        while leads := list(given[:BATCH]):
            self._examine(discovery, leads, "Finding the feeds")
        if collection.chosen:
            self._spread(discovery, MAX_LEVELS * 10, "Finding the chosen blogs", collection.chosen)
        unasked = Q(asked=None) | Q(asked__lt=collection.begun)
        self.tend(unasked, "Reading the feeds")
        for level in range(1, collection.levels + 1):
            self._spread(discovery, level, f"Level {level}: finding blogs")
            self.tend(unasked, f"Level {level}: reading the feeds")

    def _spread(
        self, discovery: Discovery, level: int, step: str, actors: list[str] | None = None
    ) -> None:
        """A batch fits under the ceiling, so that timing cannot choose the blogs."""
        collection = self._collection
        if actors is None and discovery.size >= collection.max_blogs:
            return
        link_files.bring_up_to_date(collection, self._work)
        leads = (
            new_lead(collection.pk, address, **origin)
            for address, origin in citations.cited_pages(collection, level, actors)
            if discovery.is_worth_asking(address)
        )
        while batch := list(
            islice(
                leads,
                BATCH if actors else max(0, min(BATCH, collection.max_blogs - discovery.size)),
            )
        ):
            self._examine(discovery, batch, step)

    def _examine(self, discovery: Discovery, leads: list[Lead], step: str) -> None:
        hosts = defaultdict(list)
        for lead in leads:
            hosts[lead.host].append(lead)

        def report(ended: int) -> None:
            self._work.tell(
                f"{step} ({counted(discovery.size, 'blog')} so far)", ended / len(hosts)
            )

        self._tours.run(map(discovery.examine, hosts.values()), report)

    def tend(self, is_due: Q, step: str) -> None:
        """Poll the feeds that are due, and finish what earlier polls have left undone."""
        feeds = self._collection.feeds.exclude(state=Feed.State.DOUBLE).filter(
            blog__gt=self._tended
        )
        busy = feeds.filter(is_due | Q(older__isnull=False) | Q(blog__has_summaries=True))
        blogs = sorted(set(busy.values_list("blog", flat=True)))
        due = set(feeds.filter(is_due).values_list("pk", flat=True))
        for start in range(0, len(blogs), BATCH):

            def report(ended: int, start: int = start) -> None:
                words = f"{step} ({start + ended:,} of {counted(len(blogs), 'blog')})"
                self._work.tell(words, (start + ended) / len(blogs))

            self._tours.run(self._tending(blogs[start : start + BATCH], due), report)
        self._tended = max([self._tended, *blogs])

    def _tending(self, ids: list[int], due: set[int]) -> Iterable[Tour[None]]:
        for start in range(0, len(ids), 500):
            some = Blog.objects.filter(pk__in=ids[start : start + 500], is_removed=False)
            blogs, feeds = some.in_bulk(), defaultdict(list)
            for feed in (
                Feed.objects.filter(blog__in=blogs).exclude(state=Feed.State.DOUBLE).order_by("pk")
            ):
                feed.blog = blogs[feed.blog_id]
                feeds[feed.blog_id, feed.pk in due].append(feed)
            for pk, blog in blogs.items():
                yield self._polling.tend(blog, feeds[pk, True], feeds[pk, False])


def _finish(collection: Collection, work: Work) -> None:
    link_files.bring_up_to_date(collection, work)
    summary = collection.summary | _totals(collection)
    state = (
        list(collection.parts.order_by("pk").values_list("written", flat=True)),
        summary["blogs"],
    )
    is_cheap = summary.get("ranking_seconds", 0) < RANKING_SHARE * (
        time.time() - summary.get("ranked", 0)
    )
    if not work.job.is_routine or (is_cheap and summary.get("ranked_state") != str(state)):
        work.tell("Ranking what is cited", 0)
        started = time.time()
        citations.rank(collection)
        summary |= {
            "ranked": time.time(),
            "ranking_seconds": time.time() - started,
            "ranked_state": str(state),
        }
    due = collection.feeds.aggregate(first=Min("due"))["first"]
    with work.lease.held():
        Collection.objects.filter(pk=collection.pk).update(
            summary=summary,
            chosen=[] if work.job.kind == "collect" else collection.chosen,
            next_round=due and max(due, timezone.now() + BETWEEN_ROUNDS),
        )
        work.lease.end(Job.State.DONE, result_url=collection.get_absolute_url())


def _totals(collection: Collection) -> dict[str, object]:
    blogs, months, levels, posts = (
        collection.blogs.filter(is_removed=False),
        Counter[str](),
        Counter[int](),
        0,
    )
    for level, own, by_month in blogs.values_list("level", "posts", "months").iterator():
        months.update(by_month)
        levels[level] += 1
        posts += own
    given = collection.leads.filter(
        is_given=True, state__in=(Lead.State.NO_FEED, Lead.State.FAILED)
    )
    return {
        "blogs": levels.total(),
        "posts": posts,
        "levels": sorted(levels.items()),
        "months": dict(sorted(months.items())),
        "feeds": dict(collection.feeds.values_list("state").annotate(Count("pk"))),
        "gaps": collection.feeds.filter(has_gaps=True).values("blog").distinct().count(),
        "summaries": Post.objects.filter(collection=collection, is_summary=True).count(),
        "without_feed": given.count(),
        "is_at_ceiling": bool(collection.levels) and levels.total() >= collection.max_blogs,
    }
