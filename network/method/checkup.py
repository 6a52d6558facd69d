"""A look at each starting point before a crawl: will it be of any use?"""

from enum import StrEnum
from typing import NamedTuple

from .addresses import Address
from .pages import Outcome
from .reading import Reader
from .stored_web import Answer
from .targets import SHORT_LINK
from .wording import counted


class Health(StrEnum):
    GOOD = "good"
    MOVED = "moved"
    DEAD = "dead"
    BLOCKED = "blocked"
    NO_LINKS = "no outward links"


class Verdict(NamedTuple):
    health: Health
    detail: str


_TROUBLE = {
    Outcome.ROBOTS: Health.BLOCKED,
    Outcome.BLOCKED: Health.BLOCKED,
    Outcome.HALTED: Health.BLOCKED,
    Outcome.JAVASCRIPT: Health.NO_LINKS,
    Outcome.FILE: Health.NO_LINKS,
}


def examine(start: Address, reader: Reader) -> Verdict | None:
    """None while a page is lacking."""
    if start.is_file:
        return Verdict(Health.NO_LINKS, "a file: its site will be read from the home page")
    lacking = len(reader.web.lacking)
    trail = reader.follow(reader.targets.of(start))
    parts = reader.web.parts(trail.answer, reader.stops_at) if trail and trail.answer else []
    if not trail or len(reader.web.lacking) > lacking:
        return None
    if trail.outcome is not Outcome.READ:
        return Verdict(_TROUBLE.get(trail.outcome, Health.DEAD), trail.detail or trail.outcome)
    links = _outward(parts, reader)
    found = counted(links, "outward link")
    if trail.end.key != trail.stops[0].key:
        return Verdict(Health.MOVED, f"to {trail.end.key}, with {found}")
    if not links:
        return Verdict(Health.NO_LINKS, "its deeper pages may have some")
    return Verdict(Health.GOOD, found)


def _outward(parts: list[Answer], reader: Reader) -> int:
    links = (link for part in parts for link in part.outward)
    return len({link.key for link in links if reader.dropped(link) in ("", SHORT_LINK)})
