"""Keeping visitors who are not signed in from taking the site away from its users."""

import math
import re
import threading
import time
from collections import Counter
from collections.abc import Callable
from ipaddress import ip_network

from cachetools import LRUCache
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from issuecrawler.accounts import tokens

from .middleware import refusal

# A request that takes long counts as this many more for each second.
COST_OF_A_SECOND = 20
DOWNLOADS_AT_ONCE, DOWNLOADS_FROM_ONE = 4, 2
_DOWNLOAD = re.compile(r"/network\.|/export/")


class PublicRate:
    """Each address has a minute's requests in hand, and earns them back evenly."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond, self._lock = respond, threading.Lock()
        self._spent: LRUCache[str, tuple[float, float]] = LRUCache(100_000)
        self._downloads: Counter[str] = Counter()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path == "/health" or _is_known(request):
            return self._respond(request)
        address, started = _address(request), time.monotonic()
        download = Counter(
            [address] if _DOWNLOAD.search(request.path) or "csv" in request.GET else []
        )
        with self._lock:
            wait = self._spend(address, 0)
            is_busy = (
                self._downloads[address] >= DOWNLOADS_FROM_ONE
                or self._downloads.total() >= DOWNLOADS_AT_ONCE
            )
            if not (wait := wait or 5 * bool(download and is_busy)):
                self._spend(address, 1)
                self._downloads += download
        if wait:
            words = f"There have been too many requests. Try again in {wait} seconds, or sign in."
            response = refusal(request, 429, "Please slow down", words)
            response["Retry-After"] = wait
            return response
        try:
            return self._respond(request)
        finally:
            with self._lock:
                self._downloads -= download
                self._spend(
                    address, int(COST_OF_A_SECOND * max(0, time.monotonic() - started - 0.5))
                )

    def _spend(self, address: str, cost: float) -> int:
        """The seconds until the address may ask again."""
        rate, now = settings.PUBLIC_REQUESTS / 60, time.monotonic()
        spent, then = self._spent.get(address, (0, now))
        self._spent[address] = (spent := max(0, spent - rate * (now - then)) + cost), now
        return max(0, math.ceil((spent + 1 - settings.PUBLIC_REQUESTS) / rate))


def _is_known(request: HttpRequest) -> bool:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return (
        bool(tokens.holder(token)) if scheme.lower() == "bearer" else request.user.is_authenticated
    )


def _address(request: HttpRequest) -> str:
    """One household has a whole IPv6 network."""
    address = request.META.get("REMOTE_ADDR", "")
    try:
        return (
            str(ip_network(f"{address}/64", strict=False))
            if ":" in address and "." not in address
            else address
        )
    except ValueError:
        return address
