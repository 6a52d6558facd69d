"""The data directory: deleting from it, measuring it, and what happens when its disk is full."""

import errno
import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import transaction

RESERVE_BYTES = 2_000_000
DISK_FULL = "The server’s disk is full. Nothing is lost: try again when there is room."

_FULL = (errno.ENOSPC, errno.EDQUOT)
_WORDS = (*map(os.strerror, _FULL), "disk is full")


@contextmanager
def locked(name: str, *, shared: bool = False) -> Iterator[None]:
    with (settings.DATA_DIR / f"{name}.lock").open("a+") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield


def remove(folder: Path, *, drafts_only: bool = False) -> None:
    """A folder and its drafts, once no row names it. A backup that is starting is waited for."""

    def now() -> None:
        with locked("deleting", shared=True):
            for path in folder.parent.glob(f"{folder.name}{'.' * drafts_only}*"):
                shutil.rmtree(path, ignore_errors=True)

    transaction.on_commit(now)


def draft_of(folder: Path, token: str) -> Path:
    """Where one attempt at a job writes, so that a worker that wakes up late can spoil nothing."""
    remove(folder, drafts_only=True)
    (draft := folder.with_name(f"{folder.name}.{token}")).mkdir(parents=True)
    return draft


def put_in_place(draft: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def is_disk_full(error: BaseException | None) -> bool:
    """SQLite, PostgreSQL, Arrow and DuckDB each say so in an error of their own."""
    while error:
        if any(words in str(error) for words in _WORDS):
            return True
        error = error.__cause__ or error.__context__
    return False


def keep_reserve() -> None:
    """Room that is given up when the disk is full, so that the failure itself can be recorded."""
    path = settings.DATA_DIR / "reserve"
    if not path.exists() and shutil.disk_usage(path.parent).free > 3 * RESERVE_BYTES:
        with suppress(OSError):
            path.write_bytes(os.urandom(RESERVE_BYTES))


def release_reserve() -> None:
    (settings.DATA_DIR / "reserve").unlink(missing_ok=True)
