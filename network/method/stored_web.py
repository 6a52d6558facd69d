"""The web as far as it has been fetched: pages, their redirects, frames and short links."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from . import wrappers
from .addresses import Address, parse
from .pages import MAX_REDIRECTS, Outcome, Page, Read
from .targets import SHORT_LINK, Target, Targets

MAX_FRAMES = 20


@dataclass(slots=True, eq=False)
class Answer:
    """What the method keeps of a page. Its inner links are fetched from `read` only if needed."""

    asked: Address
    hops: tuple[Target, ...]
    outcome: Outcome
    detail: str
    title: str
    modified: int | None
    fetched: int | None
    frames: tuple[Target, ...]
    outward: tuple[Target, ...]
    texts: str  # of the outward links, a line each: a million small strings would fill the memory
    has_short_links: bool
    links: tuple[Target, ...] | None = None  # all of them


class Trail(NamedTuple):
    """A page and the redirects from it that stand."""

    stops: tuple[Target, ...]  # from the page asked for to where it ends
    outcome: Outcome
    detail: str = ""
    answer: Answer | None = None  # of the end, if that was asked for

    @property
    def end(self) -> Target:
        return self.stops[-1]


class StoredWeb:
    """Every method that meets a page which is yet to be fetched adds it to `lacking`."""

    def __init__(self, targets: Targets, read: Read) -> None:
        self.lacking: list[Address] = []
        self.lead_on: set[str] = set()  # lacking pages whose inner links will be needed too
        self._targets = targets
        self._read = read
        self._answers: dict[str, Answer] = {}

    def absorb(self, page: Page) -> None:
        """Take in a page that has just arrived, which spares reading it back."""
        asked = self._targets.of(parse(page.url))
        answer = self._answers.setdefault(asked.key, self._digest(asked, page))
        if asked.key in self.lead_on:
            self.lead_on.remove(asked.key)
            answer.links = self._all_links(page)

    def follow(self, start: Target, stop: Callable[[Target], object]) -> Trail | None:
        """Follow redirects to their end, or up to an address for which `stop` holds."""
        stops = [start]
        while answer := self._answer(stops[-1]):
            stops += answer.hops
            if answer.outcome is not Outcome.REDIRECT:
                return _without_gates(Trail(tuple(stops), answer.outcome, answer.detail, answer))
            if stop(stops[-1]) or wrappers.is_parking(stops[-1].address):
                return _without_gates(Trail(tuple(stops), Outcome.REDIRECT))
            if len(stops) > MAX_REDIRECTS:
                endless = Trail(tuple(stops), Outcome.UNREACHABLE, "redirects without end")
                trail = _without_gates(endless)
                return endless._replace(stops=(start,)) if trail is endless else trail
        return None

    def lengthen(self, target: Target) -> Target:
        """Where a short link leads. One that leads nowhere stays a short link."""
        if target.void != SHORT_LINK:
            return target
        trail = self.follow(target, lambda stop: stop.void != SHORT_LINK)
        return trail.end if trail else target

    def parts(self, answer: Answer, stop: Callable[[Target], object]) -> list[Answer]:
        """A page and its frames, which are read as part of it."""
        parts, seen = [answer], {answer.asked.key}
        for part in parts:
            for frame in part.frames:
                if frame.key in seen or len(seen) > MAX_FRAMES or stop(frame):
                    continue
                seen.add(frame.key)
                trail = self.follow(frame, stop)
                if trail and trail.answer and trail.outcome is Outcome.READ:
                    parts.append(trail.answer)
        return parts

    def links(self, answer: Answer) -> Iterator[Target]:
        """All of a page's links in document order, short ones lengthened."""
        if answer.links is None:
            page = self._read(answer.asked)
            answer.links = self._all_links(page) if page else ()
        return map(self.lengthen, answer.links) if answer.has_short_links else iter(answer.links)

    def _all_links(self, page: Page) -> tuple[Target, ...]:
        return tuple(dict.fromkeys(target for target, _ in self._targets.on(page)))

    def _answer(self, target: Target) -> Answer | None:
        if answer := self._answers.get(target.key):
            return answer
        if (page := self._read(target.address)) is None:
            self.lacking.append(target.address)
            return None
        answer = self._answers[target.key] = self._digest(target, page)
        return answer

    def _digest(self, asked: Target, page: Page) -> Answer:
        hops = tuple(filter(None, map(self._targets.written, page.hops)))
        end = hops[-1] if hops else asked
        outward: dict[str, tuple[Target, str]] = {}
        for target, text in self._targets.on(page, skip_own=end.address):
            is_outward = target.actor.name != end.actor.name
            # A logo and a name often link to one place; the one with words is the evidence.
            if is_outward and (target.key not in outward or not outward[target.key][1]):
                outward[target.key] = target, text
        frames = (self._targets.written(frame, page.base) for frame in page.frames)
        return Answer(
            asked=asked.address,
            hops=hops,
            outcome=page.outcome,
            detail=page.detail,
            title=page.title,
            modified=page.modified,
            fetched=page.fetched,
            frames=tuple(frame for frame in frames if frame and not frame.address.is_file),
            outward=tuple(target for target, _ in outward.values()),
            texts="".join(f"{text}\n" for _, text in outward.values()),
            has_short_links=any(target.void == SHORT_LINK for target, _ in outward.values()),
        )


def _without_gates(trail: Trail) -> Trail:
    """Log-in, consent, bot-check and parking pages are no destination: the stop before stands."""
    stops = trail.stops
    for place, stop in enumerate(stops):
        if stop.key == stops[0].key:
            continue
        parked = trail.outcome is Outcome.PARKED and stop.key == trail.end.key
        if parked or wrappers.is_parking(stop.address):
            return Trail(stops[:place], Outcome.PARKED, "leads to a parked or closed site")
        if wrappers.is_gate(stop.address) and not _comes_back(stops, place):
            return Trail(stops[:place], Outcome.BLOCKED, "leads to a log-in, consent or bot check")
    return trail


def _comes_back(stops: tuple[Target, ...], gate: int) -> bool:
    """Whether a gate let the crawler through, to the actor that sent it there."""
    end = stops[-1]
    return not wrappers.is_gate(end.address) and end.actor in {stop.actor for stop in stops[:gate]}
