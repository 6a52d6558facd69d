"""The jobs: a crawl, and a check of starting points."""

from dataclasses import asdict, replace
from typing import Any

import pyarrow as pa
from django.utils import timezone

from issuecrawler.jobs.models import Job
from issuecrawler.jobs.running import Work
from network.archive import saving
from network.archive.models import SavedNetwork
from network.method import checkup
from network.method.addresses import Address, parse
from network.method.colink import Findings, locate
from network.method.pages import Outcome, Page
from network.method.reading import Reader
from network.method.settings import MAX_STARTS, Settings
from network.method.tabulation import summarise, tabulate
from network.web.crawler import Crawler, MemoryStore

from . import scheduling
from .models import Crawl, Draft
from .routing import routed
from .store import PageStore


def run_crawl(work: Work) -> None:
    # Arrow's own allocator keeps tens of megabytes that the rest of a crawl could use.
    pa.set_memory_pool(pa.system_memory_pool())
    crawl = Crawl.objects.get(job=work.job)
    crawl.began = crawl.began or timezone.now()
    with work.lease.held():
        crawl.save(update_fields=["began"])
    store = PageStore(crawl, work.lease)
    if crawl.reuses:
        store.copy_from(crawl.reuses)
    starts, settings = [parse(url) for url in crawl.starts], Settings.from_json(crawl.settings)
    if work.job.overrun:
        findings = locate(starts, Reader(settings, lambda at: store.read(at) or _unvisited(at)))
    else:
        with routed(work, delay=crawl.delay, is_demo=crawl.is_demo) as (route, lanes):
            findings = Crawler(route, store, lanes).crawl(
                starts, settings, report=lambda so_far: work.report(lambda: _progress(so_far))
            )
    work.report(lambda: _progress(findings), now=True)
    source = "demo" if crawl.is_demo else "crawl"
    result = tabulate(findings, source=source, started=crawl.began, ended=timezone.now())
    result = replace(result, about=replace(result.about, partial=work.job.overrun))
    crawl.refresh_from_db()  # its series may be gone
    carried = ("keywords", "notes", "decisions", "threshold", "series", "remark")
    fields = {name: getattr(crawl, name) for name in carried}
    fields["title"] = f"{work.job.title[:190]} (partial)" if work.job.overrun else work.job.title
    with (
        saving.stored(SavedNetwork, result, owner=work.job.owner, **fields) as network,
        work.lease.held(),
    ):
        network.save()
        Crawl.objects.filter(pk=crawl.pk).update(network=network)
        scheduling.note_run(network)
        work.lease.end(Job.State.DONE, result_url=network.get_absolute_url())


def _unvisited(address: Address) -> Page:
    return Page(address.url, Outcome.NOT_VISITED, "the crawl was stopped")


def run_check(work: Work) -> None:
    draft = Draft.objects.get(job=work.job)
    starts = [parse(url) for url in draft.starts[:MAX_STARTS]]
    store = MemoryStore()
    reader = Reader(Settings(), store.read)

    def lacking() -> list[list[Address]]:
        reader.begin(start for start in starts if start.key not in draft.verdicts)
        reader.web.lacking = []
        unchecked = (start for start in starts if start.key not in draft.verdicts)
        found = {s.key: verdict for s in unchecked if (verdict := checkup.examine(s, reader))}
        if found:
            draft.verdicts |= found
            with work.lease.held():
                Draft.objects.filter(pk=draft.pk).update(verdicts=draft.verdicts)
        return [reader.web.lacking]

    with routed(work, is_demo=draft.is_demo) as (route, lanes):
        Crawler(route, store, lanes).supply(reader, lacking)


def _progress(findings: Findings) -> dict[str, Any]:
    rows: list[dict[str, Any]] = []
    for name, one in zip(findings.reader.settings.pass_names, findings.passes, strict=True):
        summary = summarise(one)
        is_ahead = any(row["lacking"] for row in rows)
        total = summary.pages + summary.lacking
        rows.append(asdict(summary) | {"name": name, "total": total, "is_ahead": is_ahead})
    is_colink = findings.reader.settings.method == "colink"
    return {"passes": rows, "found": "Co-links" if is_colink else "New actors"}
