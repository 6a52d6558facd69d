"""The jobs that fetch: collecting, a round over the feeds that are due, and a piece of either."""

import time
from collections import Counter
from datetime import timedelta

from django.db.models import Count, Min
from django.utils import timezone

from issuecrawler.jobs.models import Job
from issuecrawler.jobs.running import Work

from . import citations, link_files
from .collecting import collector
from .models import Collection, Lead, Post

BETWEEN_ROUNDS = timedelta(minutes=5)
# A round spends at most this share of its collection's time on ranking the most cited.
RANKING_SHARE = 0.02


def run_collect(work: Work) -> None:
    collection = Collection.objects.get(job=work.job)
    if not work.job.overrun:
        with collector(collection, work) as collecting:
            collecting.collect()
    _finish(collection, work)


def run_round(work: Work) -> None:
    collection = Collection.objects.get(job=work.job)
    if not work.job.overrun:
        with collector(collection, work) as collecting:
            collecting.tend("Reading the feeds")
    _finish(collection, work)


def run_piece(work: Work) -> None:
    with collector(Collection.objects.get(job=work.job.parent_id), work) as collecting:
        collecting.do_piece()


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
            chosen=[] if work.job.kind == "collect" and not work.job.overrun else collection.chosen,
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
