"""A pass: reading each of its actors, breadth first, from that actor's entry pages."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from .actors import Actor, Kind
from .addresses import Address
from .moves import Moves
from .pages import Coverage, Outcome, Read
from .settings import Settings
from .stored_web import Answer, StoredWeb, Trail
from .targets import Target, Targets

T = TypeVar("T")

# In order: the first that any of an unread actor's pages met is that actor's coverage.
_FAILURES = {
    Outcome.BLOCKED: Coverage.BLOCKED,
    Outcome.JAVASCRIPT: Coverage.JAVASCRIPT,
    Outcome.ROBOTS: Coverage.ROBOTS,
    Outcome.UNREACHABLE: Coverage.UNREACHABLE,
    Outcome.PARKED: Coverage.UNREACHABLE,
    Outcome.MISSING: Coverage.UNREACHABLE,
    Outcome.FILE: Coverage.UNREACHABLE,
}


class Entry(NamedTuple):
    actor: Actor
    page: Target


class Visit(NamedTuple):
    """One of an actor's pages in a pass."""

    page: Target
    outcome: Outcome
    detail: str = ""
    links: tuple[Target, ...] = ()  # those that leave the actor
    texts: str = ""  # a line for each link
    answer: Answer | None = None


@dataclass(slots=True, eq=False)
class Reading:
    actor: Actor
    visits: list[Visit] = field(default_factory=list)
    capped: bool = False
    exits: list[Trail] = field(default_factory=list)  # redirects out of the actor
    lacking: list[Address] = field(default_factory=list)


def coverage(readings: Sequence[Reading]) -> tuple[Coverage, str]:
    """How far an actor could be read, and the reason if it could not."""
    details = {v.outcome: v.detail for r in reversed(readings) for v in reversed(r.visits)}
    if Outcome.HALTED in details:
        return Coverage.BLOCKED, details[Outcome.HALTED]
    if Outcome.READ in details or Outcome.REDIRECT in details:
        return Coverage.CAPPED if any(r.capped for r in readings) else Coverage.READ, ""
    failures = ((cause, details[met]) for met, cause in _FAILURES.items() if met in details)
    return next(failures, (Coverage.NOT_VISITED, ""))


class Reader:
    """Reads passes. It can be used again as pages arrive, and repeats no finished work."""

    def __init__(self, settings: Settings, read: Read) -> None:
        self.settings = settings
        self.targets = Targets(settings)
        self.web = StoredWeb(self.targets, read)
        self.moves = Moves()
        self._starts: frozenset[str] = frozenset()
        self._lifted: frozenset[tuple[str, str]] = frozenset()
        self._finished: dict[Hashable, Any] = {}
        self._earlier: dict[Hashable, Any] = {}

    def begin(self, starts: Iterable[Address]) -> list[Entry]:
        """The first pass's entries: a starting point is read where it ends."""
        self.moves = Moves()
        self._earlier, self._finished = self._finished, {}
        entries, lifted = [], set()
        pages = [self.targets.of(start) for start in starts]
        self._starts = frozenset(page.key for page in pages)
        for page in pages:
            trail = None if page.address.is_file else self.follow(page)
            if trail:
                self.moves.note(trail)
            end = trail.end if trail else page
            entries.append(Entry(end.actor, page))
            # One video as a starting point must not make its whole platform count.
            if end.actor.kind is not Kind.PLATFORM or end.is_home:
                lifted |= {(end.actor.name, rule) for rule in end.exclusions}
        self._lifted = frozenset(lifted)
        return entries

    def dropped(self, target: Target) -> str:
        """The rule by which a link is neither counted nor followed, if there is one."""
        if target.exclusions and target.key not in self._starts:
            for rule in target.exclusions:
                if (target.actor.name, rule) not in self._lifted:
                    return f"excluded by {rule}"
        return target.void

    def home_address(self, actor: Actor, cited: Target) -> Address:
        """An actor's home, given a link to any of its pages."""
        moved = cited.actor != actor and self.moves.landings.get(actor.name)
        return self.targets.rule.home(actor, moved or cited.address)

    def home(self, actor: Actor, cited: Target) -> Target:
        return self.targets.of(self.home_address(actor, cited))

    def read(self, entries: Sequence[Entry]) -> list[Reading]:
        """One pass. A move makes two actors one, so the pass is read again after any is found."""
        while True:
            pages: dict[Actor, dict[str, Target]] = defaultdict(dict)
            for actor, page in entries:
                pages[self.moves.current(actor)].setdefault(page.key, page)
            readings = [self._reading(actor, list(own.values())) for actor, own in pages.items()]
            exits = (t for r in readings for t in r.exits if not self.dropped(t.end))
            if not sum(map(self.moves.note, exits)):
                return readings

    def _reading(self, actor: Actor, entries: list[Target]) -> Reading:
        names = self.moves.former_names(actor) | {actor.name}

        def walk() -> Reading:
            self.web.lacking = []
            reading = self._walk(actor, names, self._readable(actor, entries))
            reading.lacking = self.web.lacking
            return reading

        identity = actor, names, tuple(page.url for page in entries)
        return self.once(identity, walk, is_final=lambda reading: not reading.lacking)

    def once(self, identity: Hashable, work: Callable[[], T], is_final: Callable[[T], bool]) -> T:
        """Do some work, unless this run of the method or the one before it has finished it."""
        identity = identity, self._lifted
        done = self._finished.get(identity) or self._earlier.get(identity) or work()
        if is_final(done):
            self._finished[identity] = done
        return done

    def _readable(self, actor: Actor, entries: list[Target]) -> list[Target]:
        """An actor whose entry pages are all files is read from its home."""
        pages = [page for page in entries if not page.address.is_file]
        trails = map(self.follow, pages)
        if all(trail and trail.outcome is Outcome.FILE for trail in trails):
            return [self.home(actor, entries[0])]
        return pages

    def _walk(self, actor: Actor, names: frozenset[str], entries: list[Target]) -> Reading:
        reading, most = Reading(actor), self.settings.max_pages
        queue = [(page, 1) for page in entries]
        found, visited = {page.key for page in entries}, set()
        for place, (page, depth) in enumerate(queue):
            if place == most:
                reading.capped = True
                break
            trail = self.follow(page)
            leads_on = depth < self.settings.depth and len(queue) <= most
            if not trail:
                if leads_on:
                    self.web.lead_on.add(page.key)
            elif trail.end.actor.name not in names:
                reading.exits.append(trail)
                reading.visits.append(self._leave(trail, names))
            elif trail.end.key not in visited:
                visited.add(trail.end.key)
                found.add(trail.end.key)
                parts = self._parts(trail)
                reading.visits.append(self._visit(trail, parts))
                if leads_on:
                    queue += [(link, depth + 1) for link in self._inner(parts, names, found)]
        return reading

    def follow(self, page: Target) -> Trail | None:
        if page.key in self._starts:
            return self.web.follow(page, lambda stop: False)
        return self.web.follow(page, self.stops_at)

    def stops_at(self, target: Target) -> bool:
        """Whether a redirect or frame stops here, without the page being asked for."""
        return target.actor.closed or bool(target.exclusions and self.dropped(target))

    def _parts(self, trail: Trail) -> list[Answer]:
        if trail.outcome is not Outcome.READ or not trail.answer:
            return []
        return (
            self.web.parts(trail.answer, self.stops_at) if trail.answer.frames else [trail.answer]
        )

    def _inner(self, parts: list[Answer], names: frozenset[str], found: set[str]) -> list[Target]:
        inner = []
        for part in parts:
            for link in self.web.links(part):
                if link.key not in found and link.actor.name in names:
                    found.add(link.key)
                    if not link.address.is_file and not self.dropped(link):
                        inner.append(link)
        return inner

    def _visit(self, trail: Trail, parts: list[Answer]) -> Visit:
        links: tuple[Target, ...] = ()
        texts = ""
        for part in parts:
            short = part.has_short_links
            links += tuple(map(self.web.lengthen, part.outward)) if short else part.outward
            texts += part.texts
        if trail.outcome is Outcome.REDIRECT:
            return Visit(trail.end, Outcome.NOT_VISITED, self.dropped(trail.end))
        return Visit(trail.end, trail.outcome, trail.detail, links, texts, trail.answer)

    def _leave(self, trail: Trail, names: frozenset[str]) -> Visit:
        """A redirect out of an actor is a link to where it ends."""
        own = [stop for stop in trail.stops if stop.actor.name in names]
        # Where the link does not count, nothing has been learnt of whom the actor cites.
        outcome = Outcome.UNREACHABLE if self.dropped(trail.end) else Outcome.REDIRECT
        page = own[-1] if own else trail.stops[0]
        return Visit(page, outcome, f"redirects to {trail.end.key}", (trail.end,), "\n")
