import shutil
from typing import Any

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from issuecrawler.jobs import queues


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """503 if pages cannot be served. `status` is "ok" only if jobs can run too."""
    try:
        found: dict[str, Any] = {"database": "ok", "workers": queues.workers()}
    except Error:
        return JsonResponse({"status": "down", "database": "unreachable"}, status=503)
    found["disk"] = (
        "ok" if shutil.disk_usage(settings.DATA_DIR).free > 100 * 10**6 else "nearly full"
    )
    if settings.REDIS_URL:
        found["redis"] = _redis()
    is_well = all(value == "ok" or (name == "workers" and value) for name, value in found.items())
    return JsonResponse({"status": "ok" if is_well else "degraded"} | found)


def _redis() -> str:
    import redis

    try:
        with redis.from_url(
            settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2
        ) as server:
            server.ping()
    except redis.RedisError:
        return "unreachable"
    return "ok"
