"""The results in the data directory, and the ones lately used in memory."""

import json
import threading
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached
from django.conf import settings

from issuecrawler import storage
from network.formats import folders
from network.method.curation import curate
from network.method.decisions import Decision
from network.method.result import Result

CACHED_BYTES = 700_000_000


def path(folder: str) -> Path:
    return settings.DATA_DIR / "results" / folder


def curated(folder: str, decisions: list[dict[str, Any]]) -> Result:
    return _curated(path(folder), json.dumps(decisions))


def delete(folder: str) -> None:
    storage.remove(path(folder))


def remember(folder: str, result: Result) -> None:
    """Keep a result that has just been written, as its next reader is seldom far off."""
    with _lock:
        _cache[path(folder), "[]"] = folders.with_stored_evidence(result, path(folder))


def _size(result: Result) -> int:
    """One that is larger than the cache pushes all others out, and is kept."""
    return min(CACHED_BYTES, result.actors.nbytes + result.edges.nbytes * 5 // 4 + 1_000_000)


_cache: LRUCache[tuple[Path, str], Result] = LRUCache(CACHED_BYTES, _size)
_lock = threading.Lock()


@cached(_cache, key=lambda place, decisions: (place, decisions), lock=_lock)
def _curated(place: Path, decisions: str) -> Result:
    if decisions == "[]":
        return folders.read_result(place)
    return curate(_curated(place, "[]"), [Decision.from_json(one) for one in json.loads(decisions)])
