"""Making datasets, cuts and crawls of the past, for the site, the API and the command line."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from django.conf import settings as site
from django.core.files.move import file_move_safe
from django.core.files.uploadedfile import SimpleUploadedFile, TemporaryUploadedFile, UploadedFile
from django.db import transaction

from issuecrawler import storage
from issuecrawler.accounts import privileges
from issuecrawler.accounts.models import User
from issuecrawler.jobs import limits
from issuecrawler.jobs.models import Job
from network.formats.text import printable
from network.method.actors import Declared
from network.method.addresses import Address, parse_typed
from network.method.errors import InputError
from network.method.harvester import check_starts
from network.method.recipes import Recipe
from network.method.settings import Settings
from network.method.wording import listed

from . import importing, metadata
from .filtering import ColumnFilter
from .importing import Original
from .models import Cut, Dataset, PastCrawl, SavedRecipe
from .parts import Json, Source

UPLOADS = "uploads"


def offered() -> dict[str, Path]:
    """The files in the folder that the operator has opened. No link leads out of it."""
    if not site.IMPORT_DIR:
        return {}
    root = site.IMPORT_DIR.resolve()
    paths = (
        path
        for path in sorted(root.rglob("*"))
        if path.is_file() and path.resolve().is_relative_to(root)
    )
    named = ((printable(str(path.relative_to(root))), path) for path in paths)
    return {name: path for name, path in named if "/." not in f"/{name}"}


def receive(
    uploads: Sequence[UploadedFile], names: Sequence[str], *, owner: User, title: str
) -> Dataset:
    """A dataset that waits for its import, from uploads and from files on the server."""
    known = offered() if names else {}
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"The server’s folder has no file “{unknown[0][:80]}”.")
    limits.check_storage(owner, size := sum(upload.size or 0 for upload in uploads))
    if size > site.MAX_UPLOAD_MB * 10**6:
        raise InputError(
            f"An upload may have {site.MAX_UPLOAD_MB:,} MB. "
            "Gzip it, or ask the operator to open a folder."
        )
    dataset = Dataset(owner=owner, size=size)
    try:
        files = [Original.at(known[name], name) for name in names]
        files += (
            Original.at(_keep(upload, dataset.path / UPLOADS / str(n)), upload.name or "")
            for n, upload in enumerate(uploads)
        )
        for original in files:
            if original.is_table:
                original.layout({})
        return create(files, dataset=dataset, title=title)
    except BaseException:
        storage.remove(dataset.path)
        raise


def receive_demo(owner: User) -> Dataset:
    from network.web.demo import table

    upload = SimpleUploadedFile("orra.tsv", table.link_table())
    return receive([upload], (), owner=owner, title=table.TITLE)


def _keep(upload: UploadedFile, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(upload, TemporaryUploadedFile):
        file_move_safe(upload.temporary_file_path(), str(path))
    else:
        path.write_bytes(upload.read())
    return path


def create(files: Sequence[Original], *, dataset: Dataset, title: str = "") -> Dataset:
    if not files:
        raise InputError("Choose one or more files.")
    dataset.originals = [list(original) for original in files]
    dataset.title = (
        printable(title).strip() or listed([Path(original.name).name for original in files], most=2)
    )[:200]
    dataset.save()
    return dataset


def originals(dataset: Dataset) -> list[Original]:
    return [Original(*values) for values in dataset.originals]


@transaction.atomic
def start_import(dataset: Dataset, choices: Json, *, detached: bool = False) -> Job:
    importing.check(originals(dataset), choices)
    job = limits.new_job("import", dataset.title, dataset.owner, detached=detached)
    if not Dataset.objects.filter(pk=dataset.pk, job=None).update(job=job, choices=choices):
        raise InputError("Its import has begun already.")
    return job


def source(dataset: Dataset) -> Source:
    if not dataset.contents:
        raise InputError(f"{dataset.title} is not imported yet.")
    return Source(dataset.title, dataset.path, dataset.contents, dataset.metadata)


def sources(cut: Cut) -> list[Source]:
    found = Dataset.objects.in_bulk(cut.dataset_ids)
    if len(found) < len(cut.dataset_ids):
        raise InputError("A dataset that this comes from has been deleted, and its rows with it.")
    return [source(found[pk]) for pk in cut.dataset_ids]


def join_metadata(dataset: Dataset, file: Path | UploadedFile, key: str) -> None:
    with tempfile.TemporaryDirectory(dir=site.DATA_DIR) as folder:
        path = file if isinstance(file, Path) else _keep(file, Path(folder) / "table")
        dataset.metadata = metadata.join(source(dataset), path, printable(file.name or ""), key)
    dataset.save(update_fields=["metadata"])


def permit(user: User, recipe: Recipe) -> None:
    if recipe != Recipe():
        privileges.require(user, privileges.Privilege.CHANGE_SETTINGS)


def with_declared(recipe: Recipe, datasets: Sequence[Dataset]) -> Recipe:
    """And the actors that datasets declare themselves, less any prefix that is taken."""
    files = [one.declared_file for one in datasets if (one.contents or {}).get("declared")]
    if not files:
        return recipe
    declared = list(recipe.declared)
    taken = {parse_typed(prefix).key for actor in declared for prefix in actor.prefixes}
    for file in files:
        for actor in map(Declared.from_json, json.loads(file.read_bytes())):
            keys = {parse_typed(prefix).key: prefix for prefix in actor.prefixes}
            if next(iter(keys)) not in taken:
                free = tuple(prefix for key, prefix in keys.items() if key not in taken)
                declared.append(replace(actor, prefixes=free))
                taken.update(keys)
    return replace(recipe, declared=tuple(declared))


def cut(
    datasets: Sequence[Dataset],
    recipe: Recipe,
    *,
    owner: User | None,
    title: str = "",
    save_as: str = "",
    detached: bool = False,
) -> Cut:
    (whole := with_declared(recipe, datasets)).check()
    for one in map(source, datasets):
        for test in recipe.filters:
            ColumnFilter(test, one)
    title = printable(title).strip() or listed([dataset.title for dataset in datasets], most=2)
    new = Cut(
        recipe=whole.to_json(),
        brought=len(whole.declared) - len(recipe.declared),
        dataset_ids=list(dict.fromkeys(one.pk for one in datasets)),
    )
    with transaction.atomic():
        new.job = limits.new_job("cut", title, owner, detached=detached)
        new.save()
        new.datasets.set(datasets)
        if save_as:
            SavedRecipe.objects.update_or_create(
                owner=owner, title=save_as[:200], defaults={"values": recipe.to_json()}
            )
    return new


@transaction.atomic
def crawl_the_past(
    dataset: Dataset,
    starts: Sequence[Address],
    settings: Settings,
    day: date | None,
    *,
    owner: User | None,
    title: str = "",
    detached: bool = False,
    **description: str,
) -> Job:
    """With no day, it is the dataset's last."""
    settings.check()
    check_starts(starts, settings)
    days = source(dataset).contents["days"]
    day = day or (date.fromisoformat(days[-1]) if days else dataset.created.date())
    title = printable(title).strip() or f"{dataset.title[:180]}, {day}"
    job = limits.new_job("past", title, owner, detached=detached)
    urls = [start.url for start in starts]
    PastCrawl.objects.create(
        job=job,
        dataset=dataset,
        starts=urls,
        settings=settings.to_json(),
        description=description,
        day=day,
    )
    return job
