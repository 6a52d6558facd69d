"""For which months a blog's posts are known to be all there."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from django.utils import timezone

from .models import Blog, Collection, Feed

MONTHS = [f"{datetime(2000, month, 1, tzinfo=UTC):%b}" for month in range(1, 13)]
WORDS = {
    "whole": "complete",
    "gap": "posts may be missing",
    "unread": "not read yet",
    "outside": "not asked for",
}


class Month(NamedTuple):
    posts: int
    state: str

    @property
    def words(self) -> str:
        return WORDS[self.state]


def years(collection: Collection) -> range:
    """The newest first."""
    known = [int(month[:4]) for month in collection.summary.get("months", ())]
    last = min(timezone.now().year, collection.until.year if collection.until else 9999)
    first = collection.since.year if collection.since else min([last, *known])
    return range(last, max(1989, min(first, last) - 1), -1)


def months(collection: Collection, blog: Blog, feeds: Sequence[Feed], year: int) -> list[Month]:
    histories = [feed.history for feed in feeds if feed.state != Feed.State.DOUBLE]
    since, until = collection.span
    until, found = min(until, timezone.now().timestamp()), []
    for month in range(12):
        start, end = (
            datetime(year + n // 12, n % 12 + 1, 1, tzinfo=UTC).timestamp()
            for n in (month, month + 1)
        )
        start, end = max(start, since), min(end - 1, until)
        states = {
            "outside": start > end,
            "gap": any(history.lacks(start, end) for history in histories),
            "unread": all(history.polled < start for history in histories),
        }
        state = next((name for name, holds in states.items() if holds), "whole")
        found.append(Month(blog.months.get(f"{year}-{month + 1:02}", 0), state))
    return found
