"""A crawl's pages in the database, stored as they arrive."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

from django.db import connection
from django.db.models import F

from issuecrawler.jobs.leases import Lease
from network.method.addresses import Address
from network.method.pages import Outcome, Page

from .models import Crawl, StoredPage

_COPY_ROWS = 500
# What may have been a passing fault is worth asking for again in another crawl.
_NOT_REUSED = (Outcome.UNREACHABLE, Outcome.HALTED)


class PageStore:
    def __init__(self, crawl: Crawl, lease: Lease) -> None:
        self._crawl, self._lease = crawl, lease
        self._ids = dict(crawl.pages.values_list("key", "pk"))

    def read(self, address: Address) -> Page | None:
        if address.key not in self._ids:
            return None
        # Thousands of pages are read back one by one, and the ORM would take five times as long.
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT data FROM crawls_storedpage WHERE id = %s", [self._ids[address.key]]
            )
            values = json.loads(zlib.decompress(cursor.fetchone()[0]))
        return Page(**values | {"outcome": Outcome(values["outcome"])})

    def add(self, pages: Mapping[str, Page]) -> None:
        self._insert([(key, page.outcome, _pack(page)) for key, page in pages.items()])

    def copy_from(self, earlier: Crawl) -> None:
        pages = earlier.pages.exclude(outcome__in=_NOT_REUSED)
        ids = [pk for key, pk in pages.values_list("key", "pk") if key not in self._ids]
        for start in range(0, len(ids), _COPY_ROWS):
            some = pages.filter(pk__in=ids[start : start + _COPY_ROWS])
            self._insert(list(some.values_list("key", "outcome", "data")))

    def _insert(self, rows: list[tuple[str, str, Any]]) -> None:
        pages = [
            StoredPage(crawl_id=self._crawl.pk, key=key, outcome=outcome, data=data)
            for key, outcome, data in rows
        ]
        with self._lease.held():
            StoredPage.objects.bulk_create(pages)
            size = F("size") + sum(len(key) + len(data) for key, _, data in rows)
            Crawl.objects.filter(pk=self._crawl.pk).update(size=size)
        self._ids.update((page.key, page.pk) for page in pages)


def _pack(page: Page) -> bytes:
    values = dict(zip(Page._fields[:-1], page, strict=False))
    return zlib.compress(json.dumps(values, separators=(",", ":")).encode(), 1)
