"""Locating a network: co-link, snowball and inter-actor analysis."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple
from zlib import crc32

from .actors import Actor
from .addresses import Address
from .reading import Entry, Reader, Reading, Visit
from .settings import MIN_AUTHORITY
from .targets import Target


class Fate(StrEnum):
    KEPT = "kept"
    CUT = "cut by the ceiling"
    ACCOUNT = "account on a closed platform"
    MEMBER = "already a member"
    TOO_FEW = "cited by one voice"


class Cited(NamedTuple):
    key: str  # of a page, or of its actor's home
    actor: Actor
    authority: int
    pages: int
    link: Target  # the first link to it


def rank(cited: Cited) -> tuple[int, int, int, str]:
    # A checksum breaks ties, because the alphabet would favour names from a to f.
    return -cited.authority, -cited.pages, crc32(cited.actor.name.encode()), cited.key


@dataclass
class Pass:
    readings: list[Reading]
    tally: list[Cited] | None = None  # the last pass is not counted
    ranking: list[tuple[Cited, Fate]] = field(default_factory=list)
    moved: Mapping[str, Actor] = field(default_factory=dict)  # as known at its count

    @property
    def kept(self) -> list[Cited]:
        return [cited for cited, fate in self.ranking if fate is Fate.KEPT]

    @property
    def lacking(self) -> list[Address]:
        return [address for reading in self.readings for address in reading.lacking]


@dataclass
class Findings:
    """The passes as far as the pages at hand allow. They are final once nothing is lacking."""

    reader: Reader
    starts: list[Entry]
    passes: list[Pass]

    @property
    def complete(self) -> bool:
        return not any(reading.lacking for one in self.passes for reading in one.readings)


def locate(starts: Sequence[Address], reader: Reader) -> Findings:
    entries = reader.begin(starts)
    method = colink if reader.settings.method == "colink" else snowball
    return Findings(reader, entries, method(entries, reader))


def colink(starts: list[Entry], reader: Reader) -> list[Pass]:
    """Each iteration reads the last one's co-links. A closing pass reads the core."""
    settings, passes, entries = reader.settings, [], starts
    for iteration in range(1, settings.iterations + 1):
        if iteration == 2 and settings.privilege:
            entries = starts + entries
        passes.append(iterate(reader.read(entries), reader))
        entries = [entry(cited, reader) for cited in passes[-1].kept]
    core = [entry(cited, reader) for cited in best_of_each_actor(passes[-1].kept)]
    return [*passes, Pass(reader.read(core))]


def iterate(readings: list[Reading], reader: Reader) -> Pass:
    """Count a pass, and rank its co-links."""

    def work() -> Pass:
        tally = count(readings, reader, by=reader.settings.by)
        colinks = [cited for cited in tally if cited.authority >= MIN_AUTHORITY]
        return Pass(readings, tally, select(colinks, reader), reader.moves.now)

    identity = tuple(readings), tuple(reader.moves.now.items())
    return reader.once(identity, work, is_final=lambda one: not one.lacking)


def snowball(starts: list[Entry], reader: Reader) -> list[Pass]:
    """Each degree admits the actors that the last pass cites. Inter-actor has no degrees."""
    passes = [Pass(reader.read(starts))]
    for _ in range(reader.settings.rounds):
        last = passes[-1]
        members = {reader.moves.current(r.actor) for one in passes for r in one.readings}
        last.tally = count(last.readings, reader, by="site")
        last.ranking = select(last.tally, reader, members=members)
        passes.append(Pass(reader.read([entry(cited, reader) for cited in last.kept])))
    return passes


def count(readings: Iterable[Reading], reader: Reader, *, by: str) -> list[Cited]:
    """Rank targets by authority: the number of other voices of this pass that link to them."""
    moved, by_site = reader.moves.now, by == "site"
    authority: Counter[str] = Counter()
    pages: Counter[str] = Counter()
    links: dict[str, Target] = {}
    visits_of: dict[str, list[Visit]] = defaultdict(list)
    for reading in readings:
        visits_of[reader.moves.current(reading.actor).voice] += reading.visits
    for voice, visits in visits_of.items():
        citations: list[str] = []
        for visit in visits:
            keys = set()
            for link in visit.links:
                actor = moved.get(link.actor.name, link.actor)
                if actor.voice == voice or link.void or (link.exclusions and reader.dropped(link)):
                    continue
                key = actor.home if by_site or link.is_home else link.key
                keys.add(key)
                links.setdefault(key, link)
            citations += keys
        pages.update(citations)
        authority.update(set(citations))
    return ranked(
        Cited(key, moved.get(link.actor.name, link.actor), authority[key], pages[key], link)
        for key, link in links.items()
    )


def ranked(targets: Iterable[Cited]) -> list[Cited]:
    """Best first. Of an actor's many pages that one voice cites, only the best is of any use."""
    colinks, singles = [], dict[Actor, Cited]()
    for cited in targets:
        if cited.authority >= MIN_AUTHORITY:
            colinks.append(cited)
        elif not (best := singles.get(cited.actor)) or (-cited.pages, cited.key) < (
            -best.pages,
            best.key,
        ):
            singles[cited.actor] = cited
    return sorted([*colinks, *singles.values()], key=rank)


def select(
    ranked: list[Cited], reader: Reader, *, members: Iterable[Actor] = ()
) -> list[tuple[Cited, Fate]]:
    """The first `max_actors` actors in the ranking go on, each with all its ranked pages."""
    fates = dict.fromkeys(members, Fate.MEMBER)
    room = reader.settings.max_actors
    for cited in ranked:
        if cited.actor in fates:
            continue
        if cited.actor.closed and not reader.settings.accounts:
            fates[cited.actor] = Fate.ACCOUNT
        else:
            fates[cited.actor] = Fate.KEPT if room > 0 else Fate.CUT
            room -= 1
    return [(cited, fates[cited.actor]) for cited in ranked]


def best_of_each_actor(ranked: Iterable[Cited]) -> list[Cited]:
    best: dict[Actor, Cited] = {}
    for cited in ranked:
        best.setdefault(cited.actor, cited)
    return list(best.values())


def entry(cited: Cited, reader: Reader) -> Entry:
    """The page to read for a target: the one that was linked, unless it stood for a home."""
    as_linked = cited.link.key == cited.key
    return Entry(cited.actor, cited.link if as_linked else reader.home(cited.actor, cited.link))
