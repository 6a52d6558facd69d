"""The results in the data directory, and the ones lately used in memory."""

import json
import shutil
import threading
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached
from django.conf import settings
from django.db import transaction

from network.formats import folders
from network.method.curation import curate
from network.method.decisions import Decision
from network.method.result import Result

CACHED_BYTES = 500_000_000


def path(folder: str) -> Path:
    return settings.DATA_DIR / "results" / folder


def curated(folder: str, decisions: list[dict[str, Any]]) -> Result:
    return _curated(path(folder), json.dumps(decisions))


def delete(folder: str) -> None:
    transaction.on_commit(lambda: shutil.rmtree(path(folder), ignore_errors=True))


def _size(result: Result) -> int:
    return result.actors.nbytes + result.edges.nbytes + 1_000_000


@cached(LRUCache(CACHED_BYTES, _size), lock=threading.Lock())
def _curated(place: Path, decisions: str) -> Result:
    if decisions == "[]":
        return folders.read_result(place)
    return curate(_curated(place, "[]"), [Decision.from_json(one) for one in json.loads(decisions)])
