"""Filling an empty installation from a backup of this or any earlier version."""

import json
import shutil
import tarfile
import tempfile
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow as pa
from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import F
from django.utils import timezone

from issuecrawler import startup
from issuecrawler.jobs import leases
from issuecrawler.jobs.models import Job, Worker
from network.blogs.models import Part
from network.datasets.models import Dataset
from network.method.errors import InputError

from . import FORMAT_VERSION, KEPT, MANIFEST, tables


def restore(path: Path) -> str:
    """When the backup was taken. Nothing is changed until all of it has been unpacked."""
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix="restore-") as name:
        stage = Path(name)
        try:
            with tarfile.open(path, "r|*") as tar:
                manifest = _manifest(tar, path)
                models = _prepare(manifest)
                _unpack(tar, stage)
            with transaction.atomic():
                for model in models:
                    tables.read(model, stage / "tables" / model._meta.db_table)
                tables.set_counters(manifest["counters"])
                connection.check_constraints()
                _put_files(stage / "files")
        except (tarfile.TarError, EOFError, FileNotFoundError, pa.ArrowInvalid) as error:
            cause = error if path.exists() else "it is not there"
            raise InputError(f"{path} is no whole backup: {cause}.") from None
    startup.migrate()
    _settle(Path(manifest["data_dir"]))
    return manifest["taken"]


def _manifest(tar: tarfile.TarFile, path: Path) -> dict[str, Any]:
    first = tar.next()
    if not first or first.name != MANIFEST or not (file := tar.extractfile(first)):
        raise InputError(f"{path} is no backup of Issue Crawler.")
    return json.load(file)


def _prepare(manifest: dict[str, Any]) -> list[Any]:
    """Migrate the empty database as far as the backup's was."""
    executor, targets = (
        MigrationExecutor(connection),
        [(app, name) for app, name in manifest["migrations"]],
    )
    graph = executor.loader.graph
    if manifest["format"] > FORMAT_VERSION or not all(target in graph.nodes for target in targets):
        raise InputError(
            f"The backup is from version {manifest['version']}. Upgrade to that first."
        )
    wanted = {step for target in targets for step in graph.forwards_plan(target)}
    if executor.loader.applied_migrations.keys() - wanted:
        raise InputError(
            "The backup is from an earlier version, and needs a database that is quite new."
        )
    executor.migrate(targets)
    models = tables.models_at(targets)
    if any(model._base_manager.exists() for model in models):
        raise InputError(
            "This installation is not empty. Restore into a new data directory and database."
        )
    return models


def _unpack(tar: tarfile.TarFile, stage: Path) -> None:
    for member in tar:
        name = PurePosixPath(member.name)
        if name.is_absolute() or ".." in name.parts or not (member.isfile() or member.isdir()):
            raise InputError(f"The backup holds “{member.name[:80]}”, which no backup does.")
        if member.isfile() and member.name != MANIFEST and (file := tar.extractfile(member)):
            (path := stage / name).parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as out:
                shutil.copyfileobj(file, out, 1 << 20)


def _put_files(files: Path) -> None:
    for path in [path for path in files.rglob("*") if path.is_file()]:
        if (place := path.relative_to(files)).parts[0] in KEPT:
            (settings.DATA_DIR / place).parent.mkdir(parents=True, exist_ok=True)
            path.replace(settings.DATA_DIR / place)
    (settings.DATA_DIR / "secret-key").chmod(0o600)


@transaction.atomic
def _settle(earlier: Path) -> None:
    """What was under way goes on from here."""
    Worker.objects.all().delete()
    Job.objects.filter(state=Job.State.RUNNING).update(lease_until=timezone.now(), mishaps=0)
    leases.recover_expired()
    # A round may have replaced a file of links just after the moment of the backup.
    Part.objects.update(changes=F("changes") + 1)
    for dataset in Dataset.objects.filter(contents=None):
        for original in dataset.originals:
            if (was := Path(original[0])).is_relative_to(earlier / "datasets"):
                now = settings.DATA_DIR.resolve() / was.relative_to(earlier)
                original[0], original[3] = str(now), now.exists() and now.stat().st_mtime_ns
        dataset.save(update_fields=["originals"])
