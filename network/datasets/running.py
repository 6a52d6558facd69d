"""The jobs: an import, a cut, and a crawl of the past."""

import shutil
from contextlib import ExitStack
from datetime import UTC, datetime, time

from django.utils import timezone

from issuecrawler import storage
from issuecrawler.jobs import pieces
from issuecrawler.jobs.models import Job
from issuecrawler.jobs.running import Work
from network.archive import saving
from network.archive.models import SavedNetwork, Series
from network.method.addresses import parse
from network.method.errors import InputError
from network.method.recipes import Recipe
from network.method.settings import Settings
from network.method.tabulation import tabulate

from . import cutting, importing, operations, past
from .importing import Original
from .models import Cut, Dataset, PastCrawl, Slice

PIECE_BYTES = 5_000_000  # of web archives. For less, a process takes longer to start than it saves


def run_import(work: Work) -> None:
    dataset = Dataset.objects.get(job=work.job)
    importing.check_unchanged(originals := operations.originals(dataset))
    dataset.path.mkdir(parents=True, exist_ok=True)
    if len(groups := _groups(work, originals)) > 1:
        pieces.fan_out(work, "archives", groups, "Reading the archives")
    contents = importing.import_files(originals, dataset.choices, dataset.path, work.tell)
    if not contents["links"]:
        notes = [note for file in contents["files"] for note in file["notes"]]
        raise InputError(" ".join([f"{dataset.title} holds no links.", *notes[:3]]))
    size = storage.size_of(dataset.path) - storage.size_of(dataset.path / operations.UPLOADS)
    with work.lease.held():
        Dataset.objects.filter(pk=dataset.pk).update(contents=contents, size=size)
        work.lease.end(Job.State.DONE, result_url=dataset.get_absolute_url())
    storage.remove(dataset.path / operations.UPLOADS)


def _groups(work: Work, originals: list[Original]) -> list[list[int]]:
    """The numbers of the web archives, in groups of about equal size."""
    sizes = {number: one.size for number, one in enumerate(originals) if not one.is_table}
    count = min(len(sizes), pieces.how_many(work, sum(sizes.values()), PIECE_BYTES))
    groups: list[list[int]] = [[] for _ in range(count)]
    for number in sorted(sizes, key=sizes.__getitem__, reverse=True) * bool(groups):
        min(groups, key=lambda group: sum(map(sizes.__getitem__, group))).append(number)
    return groups


def run_archives(work: Work) -> None:
    from .captures import read_archives

    dataset = Dataset.objects.get(job=work.job.parent_id)
    originals = operations.originals(dataset)
    own = {number: originals[number] for number in work.job.piece or ()}
    total = sum(one.size for one in own.values()) or 1
    read_archives(own, dataset.path, lambda size: work.tell("Reading", size / total))


def run_cut(work: Work) -> None:
    cut, title, owner = Cut.objects.get(job=work.job), work.job.title, work.job.owner
    sources, recipe = operations.sources(cut), Recipe.from_json(cut.recipe)
    draft = storage.draft_of(cut.path, work.lease.token)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, draft, ignore_errors=True)
        ledger, periods = stack.enter_context(
            cutting.cut(sources, recipe, draft, timezone.now(), work.tell)
        )
        slices = []
        for number, label, result in periods:
            named = {
                "title": f"{title[:150]}, {label}"[:200] if label else title,
                "period": label[:200],
            }
            network = stack.enter_context(saving.stored(SavedNetwork, result, owner=owner, **named))
            slices.append(Slice(cut=cut, network=network, period=number))
        with work.lease.held():
            series = Series.objects.create(owner=owner, title=title) if recipe.series else None
            for one in slices:
                one.network.series = series
                one.network.save()
                one.save()
            Cut.objects.filter(pk=cut.pk).update(ledger=ledger, size=storage.size_of(draft))
            storage.put_in_place(draft, cut.path)
            work.lease.end(
                Job.State.DONE, result_url=(series or slices[0].network).get_absolute_url()
            )


def run_past_crawl(work: Work) -> None:
    crawl = PastCrawl.objects.get(job=work.job)
    starts, settings = [parse(url) for url in crawl.starts], Settings.from_json(crawl.settings)
    findings = past.crawl(operations.source(crawl.dataset), starts, settings, crawl.day, work.tell)
    moment = datetime.combine(crawl.day, time(12), UTC)
    result = tabulate(
        findings, source="past", started=moment, ended=moment, file=crawl.dataset.title
    )
    fields = crawl.description | {"title": work.job.title, "owner": work.job.owner}
    with saving.stored(SavedNetwork, result, **fields) as network, work.lease.held():
        network.save()
        work.lease.end(Job.State.DONE, result_url=network.get_absolute_url())
