"""Taking a backup while the installation runs."""

import json
import os
import tarfile
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

import network
from issuecrawler import storage

from . import FORMAT_VERSION, KEPT, MANIFEST, tables


def back_up(out: BinaryIO) -> None:
    migrations = MigrationLoader(connection).graph.leaf_nodes()
    models = tables.models_at(migrations)
    with (
        tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix="backup-") as name,
        tarfile.open(fileobj=out, mode="w|", dereference=True) as tar,
    ):
        stage = Path(name)
        with ExitStack() as stack:
            # A file is in place before a row names it, and nothing is deleted under this lock.
            with storage.locked("deleting"):
                stack.enter_context(tables.snapshot())
                _link_files(stage / "files")
            manifest = {
                "format": FORMAT_VERSION,
                "version": network.__version__,
                "taken": timezone.now().isoformat(),
                "data_dir": str(settings.DATA_DIR.resolve()),
                "migrations": migrations,
                "counters": tables.counters(models),
            }
            (stage / "tables").mkdir()
            for model in models:
                tables.write(model, stage / "tables" / model._meta.db_table)
        (stage / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
        for part in (MANIFEST, "files", "tables"):
            tar.add(stage / part, part)


def _link_files(stage: Path) -> None:
    """Further names for files that are never changed, which takes no time and no room."""
    stage.mkdir()
    for folder, inner, names in os.walk(settings.DATA_DIR):
        place = Path(folder).relative_to(settings.DATA_DIR)
        # A name with a dot is that of a folder that a job is still writing.
        inner[:] = [name for name in inner if "." not in name and (place.parts or name in KEPT)]
        (stage / place).mkdir(exist_ok=True)
        for name in names:
            if not name.endswith(".draft") and (place.parts or name in KEPT):
                with suppress(FileNotFoundError):
                    (stage / place / name).hardlink_to(Path(folder) / name)
