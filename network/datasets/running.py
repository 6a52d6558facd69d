"""The jobs: an import, a cut, and a crawl of the past."""

import shutil
from contextlib import ExitStack
from datetime import UTC, datetime, time

from django.utils import timezone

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
from .models import Cut, Dataset, PastCrawl, Slice


def run_import(work: Work) -> None:
    dataset = Dataset.objects.get(job=work.job)
    contents = importing.import_files(
        operations.originals(dataset), dataset.choices, dataset.path, work.tell
    )
    if not contents["links"]:
        notes = [note for file in contents["files"] for note in file["notes"]]
        raise InputError(" ".join([f"{dataset.title} holds no links.", *notes[:3]]))
    with work.lease.held():
        Dataset.objects.filter(pk=dataset.pk).update(contents=contents)
        work.lease.end(Job.State.DONE, result_url=dataset.get_absolute_url())
    shutil.rmtree(dataset.path / operations.UPLOADS, ignore_errors=True)


def run_cut(work: Work) -> None:
    cut, title, owner = Cut.objects.get(job=work.job), work.job.title, work.job.owner
    sources, recipe = operations.sources(cut), Recipe.from_json(cut.recipe)
    with ExitStack() as stack:
        ledger, periods = stack.enter_context(
            cutting.cut(sources, recipe, cut.path, timezone.now(), work.tell)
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
            Cut.objects.filter(pk=cut.pk).update(ledger=ledger)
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
