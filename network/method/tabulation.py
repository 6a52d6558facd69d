"""From the passes of a finished crawl to its result."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any
from zlib import crc32

import network

from . import rulebook
from .actors import Actor, Declared
from .colink import Cited, Fate, Findings, Pass, best_of_each_actor, count, entry, rank
from .pages import READABLE, Outcome
from .reading import Reading, Visit, coverage
from .result import About, NearMiss, PassSummary, Result, Role, as_table, in_batches
from .settings import MIN_AUTHORITY
from .targets import Target

NEAR_MISSES = 25

Row = tuple[Any, ...]


def summarise(one: Pass) -> PassSummary:
    outcomes = Counter(visit.outcome for reading in one.readings for visit in reading.visits)
    actors = Counter({cited.actor: fate for cited, fate in one.ranking}.values())
    return PassSummary(
        actors=len(one.readings),
        readable=sum(coverage([reading])[0] in READABLE for reading in one.readings),
        pages=outcomes.total(),
        failures=sum(number for outcome, number in outcomes.items() if outcome.failed),
        lacking=len({address.key for address in one.lacking}),
        colinks=len(one.kept) if one.tally is not None else None,
        kept=actors[Fate.KEPT],
        cut=actors[Fate.CUT],
        accounts=actors[Fate.ACCOUNT],
    )


def tabulate(
    findings: Findings, *, source: str, started: datetime, ended: datetime, file: str = ""
) -> Result:
    tables = _Tables(findings)
    about = About(
        source=source,
        settings=findings.reader.settings,
        starts=[start.page.url for start in findings.starts],
        started=started,
        ended=ended,
        file=file,
        version=network.__version__,
        least_threshold=MIN_AUTHORITY if findings.reader.settings.method == "colink" else 0,
        passes=[summarise(one) for one in findings.passes],
        moves={old: new.name for old, new in sorted(findings.reader.moves.now.items())},
        near_misses=_near_misses(findings),
        rules=rulebook.copy(),
    )
    evidence = {
        "rankings": lambda: in_batches("rankings", tables.rankings()),
        "pages": lambda: in_batches("pages", tables.pages()),
        "citations": lambda: in_batches("citations", tables.citations()),
    }
    return Result(
        about, as_table("actors", tables.actors()), as_table("edges", tables.edges()), evidence
    )


class _Tables:
    """Rows in the order of `SCHEMAS`. Actors go by the names that they had when the crawl ended."""

    def __init__(self, findings: Findings) -> None:
        self.findings, self.reader = findings, findings.reader
        self.current = self.reader.moves.current
        self.readings: dict[Actor, list[Reading]] = defaultdict(list)
        self.visits: dict[Actor, dict[str, Visit]] = defaultdict(dict)
        self.entered: dict[Actor, int] = {}
        for number, one in enumerate(findings.passes, 1):
            for reading in one.readings:
                actor = self.current(reading.actor)
                self.entered.setdefault(actor, number)
                self.readings[actor].append(reading)
                for visit in reading.visits:
                    self.visits[actor].setdefault(visit.page.key, visit)
        self.first_links = {self.current(a): page for a, page in reversed(findings.starts)}
        self.weights = {actor: self._weigh(actor) for actor in self.readings}

    def _links(self, source: Actor, visit: Visit) -> Iterator[tuple[Actor, Target, str]]:
        for link, text in zip(visit.links, visit.texts.split("\n"), strict=False):
            if (target := self.current(link.actor)) != source:
                yield target, link, text

    def _weigh(self, source: Actor) -> Counter[Actor]:
        """An edge's weight is the number of the source's pages that link to the target."""
        weights: Counter[Actor] = Counter()
        for visit in self.visits[source].values():
            targets = set()
            for target, link, _ in self._links(source, visit):
                if not self.reader.dropped(link):
                    targets.add(target)
                    self.first_links.setdefault(target, link)
            weights.update(targets)
        return weights

    def edges(self) -> Iterator[Row]:
        for source in sorted(self.weights):
            for target, weight in sorted(self.weights[source].items()):
                yield source.name, target.name, weight

    def _standing(self) -> tuple[set[Actor], dict[Actor, Cited]]:
        """The core, and the citations that give each actor its authority."""
        passes = self.findings.passes
        if self.reader.settings.method == "colink":
            last = passes[-2]
            core = {self.current(cited.actor) for cited in last.kept}
            ranked = [*last.kept, *(last.tally or ())]
        else:
            core = set(self.readings)
            pages = (Reading(actor, list(own.values())) for actor, own in self.visits.items())
            ranked = count(pages, self.reader, by="site")
        return core, {self.current(c.actor): c for c in reversed(best_of_each_actor(ranked))}

    def actors(self) -> Iterator[Row]:
        core, best = self._standing()
        citing = Counter(target for weights in self.weights.values() for target in weights)
        starts = {self.current(start.actor) for start in self.findings.starts}

        def order(actor: Actor) -> tuple[Any, ...]:
            merit = rank(best[actor])[:2] if actor in best else (0, 0)
            return actor not in core, merit, crc32(actor.name.encode()), actor.name

        for actor in sorted(self.readings.keys() | citing.keys(), key=order):
            cited = best.get(actor)
            role = Role.READ if actor in self.readings else Role.PROSPECT
            declared = self.reader.targets.rule.declared.get(actor.name) or Declared(())
            yield (
                actor.name,
                Role.CORE if actor in core else role,
                cited.authority if cited else 0,
                cited.pages if cited else 0,
                citing[actor],
                self.reader.targets.rule.category(actor),
                actor.voice,
                *self._addresses(actor, cited),
                declared.label,
                list(declared.tags.items()),
                actor in starts,
                self.entered.get(actor),
                *self._coverage(actor),
            )

    def _addresses(self, actor: Actor, cited: Cited | None) -> tuple[str, str]:
        """An actor's home and the page that represents it, each as it answered if it was read."""
        link = cited.link if cited else self.first_links.get(actor)
        link = link or self.readings[actor][0].visits[0].page
        home = self.reader.home_address(actor, link).url
        is_page = cited and cited.key != cited.actor.home
        return home, cited.link.url if cited and is_page else home

    def _coverage(self, actor: Actor) -> Row:
        visits = self.visits.get(actor, {}).values()
        dates = (visit.answer.modified for visit in visits if visit.answer)
        return (
            *coverage(self.readings.get(actor, ())),
            sum(visit.outcome in (Outcome.READ, Outcome.REDIRECT) for visit in visits),
            len(visits),
            _moment(max(filter(None, dates), default=None)),
        )

    def rankings(self) -> Iterator[Row]:
        for number, one in enumerate(self.findings.passes, 1):
            for cited, fate in one.ranking:
                url = entry(cited, self.reader).page.url
                name = self.current(cited.actor).name
                yield number, name, cited.key, url, cited.authority, cited.pages, fate

    def pages(self) -> Iterator[Row]:
        for number, one in enumerate(self.findings.passes, 1):
            for reading in one.readings:
                name = self.current(reading.actor).name
                for page, outcome, detail, _, _, answer in reading.visits:
                    known = (
                        (answer.title, _moment(answer.modified), _moment(answer.fetched))
                        if answer
                        else ("", None, None)
                    )
                    yield number, name, page.key, page.url, outcome, detail, *known

    def _last_count(self) -> tuple[dict[tuple[Actor, str], str], Mapping[str, Actor], bool]:
        """The voice of each page that it read, the moves known to it, and if it was by site."""
        settings = self.reader.settings
        moved: Mapping[str, Actor] = self.reader.moves.now
        readings = [reading for own in self.readings.values() for reading in own]
        if settings.method == "colink":
            readings, moved = self.findings.passes[-2].readings, self.findings.passes[-2].moved
        voices = {
            (self.current(r.actor), visit.page.key): moved.get(r.actor.name, r.actor).voice
            for r in readings
            for visit in r.visits
        }
        return voices, moved, settings.method != "colink" or settings.by == "site"

    def citations(self) -> Iterator[Row]:
        voices, moved, by_site = self._last_count()
        for source, visits in self.visits.items():
            for visit in visits.values():
                origin = source.name, visit.page.key, visit.page.url
                date, seen = _moment(visit.answer.fetched) if visit.answer else None, set()
                voice = voices.get((source, visit.page.key))
                for target, link, text in self._links(source, visit):
                    if link.key in seen:
                        continue
                    seen.add(link.key)
                    then, as_home = moved.get(link.actor.name, link.actor), by_site or link.is_home
                    counted = voice, then.voice, then.home if as_home else link.key, as_home
                    cited = target.name, link.key, link.url
                    yield *origin, *cited, text, date, self.reader.dropped(link), *counted


def _near_misses(findings: Findings) -> list[NearMiss]:
    """If an iteration kept nothing, the actors that came closest."""
    reader = findings.reader
    empty = next((one for one in findings.passes if one.tally is not None and not one.kept), None)
    if not empty or reader.settings.method != "colink":
        return []
    held = {cited.actor for cited, fate in empty.ranking if fate is Fate.ACCOUNT}
    misses = []
    for cited in count(empty.readings, reader, by="site")[:NEAR_MISSES]:
        reason = "cited at different pages" if cited.authority > 1 else Fate.TOO_FEW
        reason = Fate.ACCOUNT if cited.actor in held else reason
        misses.append(NearMiss(cited.actor.name, cited.authority, str(reason)))
    return misses


def _moment(seconds: int | None) -> int | None:
    return None if seconds is None else seconds * 1000
