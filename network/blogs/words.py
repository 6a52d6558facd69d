"""Keyword networks of a collection's posts."""

from collections.abc import Iterator
from datetime import UTC, datetime, time

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

import network
from issuecrawler.jobs import limits
from issuecrawler.jobs.models import Job
from issuecrawler.jobs.running import Work
from network.archive import saving
from network.archive.models import SavedNetwork
from network.formats.text import printable
from network.method.graphs import to_result
from network.method.keywords import Choices, co_occurrence
from network.method.result import About

from .models import Collection, Post, WordCount


@transaction.atomic
def start(
    collection: Collection, choices: Choices, *, title: str = "", detached: bool = False
) -> Job:
    choices.check()
    title = printable(title).strip() or f"{collection.title[:180]}: keywords"
    job = limits.new_job("words", title, collection.owner, detached=detached)
    WordCount.objects.create(collection=collection, job=job, choices=choices.to_json())
    return job


def between(posts: QuerySet[Post], choices: Choices) -> QuerySet[Post]:
    days = {"day__gte": choices.since, "day__lte": choices.until}
    return posts.filter(**{test: day for test, day in days.items() if day})


def run_words(work: Work) -> None:
    count = WordCount.objects.select_related("collection").get(job=work.job)
    collection, choices = count.collection, Choices.from_json(count.choices)
    blogs = collection.blogs.filter(is_removed=False).values_list("pk", "language", "tags")
    skipped = choices.skip_tag.casefold()
    languages = {
        pk: language
        for pk, language, tags in blogs.iterator()
        if not skipped or not any(skipped in text.casefold() for text in tags.values())
    }
    # Both readings must meet the same posts, although a round may add some meanwhile.
    last = Post.objects.aggregate(last=Max("pk"))["last"] or 0
    parts, days = list(collection.parts.values_list("pk", flat=True)), set()

    def posts() -> Iterator[tuple[str, str]]:
        for place, part in enumerate(parts):
            rows = between(Post.objects.filter(part=part, pk__lte=last), choices)
            for blog, day, title, text in rows.values_list(
                "blog", "day", "title", "text"
            ).iterator():
                if blog in languages:
                    days.add(day)
                    yield languages[blog], f"{title}\n{text}"
            work.tell("Reading the posts", (place + 1) / len(parts))

    graph, total = co_occurrence(posts, choices)
    moments = [datetime.combine(day, time(12), UTC) for day in sorted(filter(None, days))] or [
        timezone.now()
    ]
    about = About(
        "words",
        None,
        [],
        moments[0],
        moments[-1],
        network.__version__,
        directed=False,
        file=collection.title,
        recipe=choices.describe(total),
    )
    fields = {"title": work.job.title, "owner": work.job.owner}
    with saving.stored(SavedNetwork, to_result(graph, about), **fields) as saved, work.lease.held():
        saved.save()
        WordCount.objects.filter(pk=count.pk).update(network=saved)
        work.lease.end(Job.State.DONE, result_url=saved.get_absolute_url())
