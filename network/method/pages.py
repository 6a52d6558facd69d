"""What came of asking for a page, and of reading an actor."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from .addresses import Address

MAX_REDIRECTS = 10


class Outcome(StrEnum):
    READ = "read"
    REDIRECT = "redirect"
    FILE = "file"  # answered, but not with HTML
    JAVASCRIPT = "needs JavaScript"
    ROBOTS = "refused by robots.txt"
    BLOCKED = "blocked"
    HALTED = "halted"  # its host asked for a longer wait than a crawl gives
    MISSING = "missing"
    PARKED = "parked"
    UNREACHABLE = "unreachable"
    NOT_VISITED = "not visited"

    @property
    def failed(self) -> bool:
        return self not in (Outcome.READ, Outcome.REDIRECT, Outcome.FILE)


class Coverage(StrEnum):
    READ = "read"
    CAPPED = "capped"
    ROBOTS = "refused by robots.txt"
    BLOCKED = "blocked"
    UNREACHABLE = "unreachable"
    JAVASCRIPT = "needs JavaScript"
    NOT_VISITED = "not visited"


READABLE = (Coverage.READ, Coverage.CAPPED)


class Page(NamedTuple):
    """The answer to one request, with links as their author wrote them."""

    url: str
    outcome: Outcome
    detail: str = ""  # why it failed, or what it lacks
    # Where it was redirected, in order. The answer is the last one's, except that a page whose
    # outcome is REDIRECT has not been asked for there.
    hops: Sequence[str] = ()
    base: str = ""  # what relative links are resolved against
    links: Sequence[Sequence[str]] = ()  # (address, anchor text), in document order
    frames: Sequence[str] = ()
    title: str = ""
    modified: int | None = None  # seconds since 1970, as is `fetched`
    fetched: int | None = None
    reply: Any = None  # as the server gave it, for those who ask for that. It is never stored


# Gives a page, or None if it has yet to be fetched.
Read = Callable[[Address], Page | None]
