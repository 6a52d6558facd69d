"""Turning a result into a saved network."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from network.formats import folders
from network.method import tuning
from network.method.result import Result

from .models import SavedNetwork, result_path


@contextmanager
def stored(result: Result, **fields: Any) -> Iterator[SavedNetwork]:
    """Write a result's folder, and give the row for the caller to save in its own transaction.

    The folder is in place before any row names it, and is removed if the row is not saved.
    """
    folder = uuid.uuid4().hex
    network = tuning.view(result, fields.pop("threshold", None))
    try:
        folders.write_result(result, result_path(folder))
        yield SavedNetwork(
            folder=folder,
            source=result.about.source,
            threshold=network.threshold,
            core_size=len(network.ring(tuning.CORE)),
            **fields,
        )
    except BaseException:
        if not SavedNetwork.objects.filter(folder=folder).exists():
            for path in result_path(folder).parent.glob(f"{folder}*"):
                shutil.rmtree(path, ignore_errors=True)
        raise
