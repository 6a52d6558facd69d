"""A collection's links as a dataset, from which recipes cut networks."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from issuecrawler import storage
from issuecrawler.jobs import limits
from issuecrawler.jobs.models import Job
from issuecrawler.jobs.running import Work
from network.datasets import importing, parts
from network.datasets.models import Dataset
from network.method.actors import Declared
from network.method.errors import InputError
from network.method.paragraph import day
from network.method.wording import counted

from . import citations, link_files
from .models import TAGS, Collection, Post, Snapshot

AT_ONCE_UP_TO_BLOGS = 10_000


def dataset_of(collection: Collection, *, detached: bool = False) -> Dataset:
    """As it is now. Unless it has contents, its job must be run first."""
    state, snapshots = _state(collection), collection.snapshots.select_related("dataset")
    if same := snapshots.filter(state=state, dataset__contents__isnull=False).last():
        return same.dataset
    Dataset.objects.filter(snapshot__collection=collection, cuts=None, pastcrawl=None).exclude(
        job__state__in=Job.ACTIVE
    ).delete()
    title = f"{collection.title[:160]}, as collected by {day(timezone.localtime())}"
    dataset = Dataset(owner=collection.owner, title=title, originals=[])
    is_quick = not link_files.stale(collection) and collection.blogs.count() <= AT_ONCE_UP_TO_BLOGS
    if is_quick:
        storage.put_in_place(_freeze(collection, dataset, "draft"), dataset.path)
    with transaction.atomic():
        if not is_quick:
            dataset.job = limits.new_job("freeze", title, dataset.owner, detached=detached)
        dataset.save()
        collection.snapshots.create(dataset=dataset, state=state * is_quick)
    return dataset


def run_freeze(work: Work) -> None:
    if not (snapshot := Snapshot.objects.filter(dataset__job=work.job).first()):
        raise InputError("Its blog collection has been deleted.")
    collection, dataset = snapshot.collection, snapshot.dataset
    snapshot.state = _state(collection)
    link_files.bring_up_to_date(collection, work)
    draft = _freeze(collection, dataset, work.lease.token)
    with work.lease.held():
        storage.put_in_place(draft, dataset.path)
        snapshot.save()
        dataset.save(update_fields=["contents", "metadata"])
        work.lease.end(Job.State.DONE, result_url=dataset.get_absolute_url())


def _state(collection: Collection) -> str:
    changes = collection.parts.aggregate(changes=Sum("changes"))["changes"]
    return f"{changes} {collection.blogs.count()}"


def _freeze(collection: Collection, dataset: Dataset, token: str) -> Path:
    """Its files are further names for the collection's, which are replaced and never changed."""
    draft, described = storage.draft_of(dataset.path, token), []
    for file in link_files.paths(collection):
        (path := draft / f"{file.stem}.parquet").hardlink_to(file)
        described.append(parts.described(path, pa.table(parts.read(path, "kind", "date"))))
    if not (described := [part for part in described if part["links"]]):
        storage.remove(draft)
        raise InputError(f"The posts of {collection.title} hold no links yet.")
    declared = citations.declared(collection)
    (draft / dataset.declared_file.name).write_text(
        json.dumps(list(map(vars, declared))), encoding="utf-8"
    )
    posts = {
        "name": "posts",
        "parts": described,
        "rows": sum(part["links"] for part in described),
        "roles": dict.fromkeys(("source", "target", "kind", "date", "page", "text"), ""),
        "columns": link_files.COLUMNS,
        "notes": _reservations(collection),
    }
    dataset.contents = importing.contents_of([posts]) | {"declared": len(declared)}
    dataset.metadata = _tag_table(declared, draft)
    return draft


def _reservations(collection: Collection) -> list[str]:
    summaries = Post.objects.filter(collection=collection, is_summary=True).count()
    gaps = collection.feeds.filter(has_gaps=True).values("blog").distinct().count()
    is_unfinished = (
        collection.job
        and collection.job.outcome != Job.State.DONE
        and not collection.job.is_routine
    )
    notes = {
        "collecting had not ended.": is_unfinished,
        f"for {counted(summaries, 'post')} only a summary could be had.": summaries,
        f"for {counted(gaps, 'blog')} some posts may be missing.": gaps,
    }
    return [note for note, holds in notes.items() if holds]


def _tag_table(blogs: list[Declared], folder: Path) -> dict[str, Any]:
    """So that recipes can filter on tags."""
    titles = dict.fromkeys([TAGS, *(title for blog in blogs for title in blog.tags)])
    columns = {title: [blog.tags.get(title, "") for blog in blogs] for title in titles}
    columns |= {"blog_title": [b.label for b in blogs], "category": [b.category for b in blogs]}
    parts.write(
        folder / "blogs.metadata",
        pa.table({**columns, "": [blog.prefixes[0] for blog in blogs]}),
    )
    titled = [title for title in columns if title not in link_files.COLUMNS]
    return {
        "name": "The list of blogs",
        "file": "blogs.metadata",
        "key": "blog_url",
        "rows": len(blogs),
        "columns": titled,
    }
