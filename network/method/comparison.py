"""Who entered, stayed in and left the core between two networks whose names are aligned."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import pyarrow.compute as pc

from .pages import READABLE, Coverage
from .result import Role, among, tuples
from .tuning import CORE, Network
from .wording import listed


class Turn(StrEnum):
    ENTERED = "entered"
    STAYED = "stayed"
    LEFT = "left"
    UNREAD = "could not be read"  # so it is unknown whether it has left
    UNREAD_BEFORE = "could not be read before"  # so it is unknown whether it is new


class Standing(NamedTuple):
    rank: int | None  # in the core. Actors of equal authority share one
    authority: int
    ring: str
    category: str


class Run:
    """One of the networks that are compared."""

    def __init__(self, network: Network) -> None:
        self.network, self.result = network, network.result

    @cached_property
    def standings(self) -> dict[str, Standing]:
        """Of the actors on the map, best first."""
        core = pc.rank(self.network.ring(CORE)["authority"], "descending", tiebreaker="min")
        ranks = iter(core.to_pylist())
        rows = tuples(self.network.actors, "name", "authority", "ring", "category")
        return {name: Standing(next(ranks, None), *rest) for name, *rest in rows}

    @cached_property
    def core(self) -> list[str]:
        return self.network.ring(CORE)["name"].to_pylist()

    @cached_property
    def unread(self) -> dict[str, str]:
        """The actors that were asked for in vain, with their coverage."""
        actors = self.result.actors
        never_asked = pc.and_(
            pc.equal(actors["coverage"], Coverage.NOT_VISITED), pc.is_null(actors["entered"])
        )
        is_fine = pc.or_(among(actors["coverage"], (*READABLE, "")), never_asked)
        return dict(tuples(actors.filter(pc.invert(is_fine)), "name", "coverage"))

    @cached_property
    def read(self) -> set[str]:
        actors = self.result.actors
        return set(actors["name"].filter(among(actors["coverage"], READABLE)).to_pylist())

    @cached_property
    def voices(self) -> dict[str, str]:
        """Of the actors that are no prospects."""
        actors = self.result.actors
        return dict(
            tuples(actors.filter(pc.not_equal(actors["role"], Role.PROSPECT)), "name", "voice")
        )

    @cached_property
    def voters(self) -> set[str]:
        """The actors whose links gave authority."""
        last = len(self.result.about.passes) - 1
        pages = self.result.select("pages", lambda batch: pc.equal(batch["pass"], last))
        is_known = self.result.about.is_colink and len(pages)
        return set(pages["actor"].to_pylist() if is_known else self.voices)

    def authorities(self, names: set[str]) -> dict[str, int]:
        actors = self.result.actors
        return dict(tuples(actors.filter(among(actors["name"], names)), "name", "authority"))

    def citers(self, names: set[str]) -> dict[str, set[str]]:
        edges, citers = self.result.edges, defaultdict(set)
        for source, target in tuples(
            edges.filter(among(edges["target"], names)), "source", "target"
        ):
            citers[target].add(source)
        return citers


@dataclass(frozen=True)
class Change:
    turns: dict[Turn, dict[str, str]]  # the actors that took each, with a remark

    @cached_property
    def by_actor(self) -> dict[str, tuple[str, str]]:
        groups = self.turns.items()
        return {name: (turn, why) for turn, names in groups for name, why in names.items()}

    @property
    def stability(self) -> float | None:
        """The share of both cores that is in both, leaving out those of whom it is unknown."""
        known = sum(len(self.turns[turn]) for turn in (Turn.ENTERED, Turn.STAYED, Turn.LEFT))
        return len(self.turns[Turn.STAYED]) / known if known else None


def compare(before: Run, after: Run) -> Change:
    earlier, later = set(before.core), set(after.core)
    gone, new = earlier - later, later - earlier
    lost, found = _in_doubt(gone, before, after), _in_doubt(new, after, before)
    now, then = after.authorities(gone), before.authorities(new)
    own = {name: f"its own site: {coverage}" for name, coverage in after.unread.items()}
    return Change(
        {
            Turn.ENTERED: {
                n: _outside(then.get(n), before, "was")
                for n in after.core
                if n in new and n not in found
            },
            Turn.STAYED: {n: own.get(n, "") for n in after.core if n in earlier},
            Turn.LEFT: {
                n: _outside(now.get(n), after, "is")
                for n in before.core
                if n in gone and n not in lost
            },
            Turn.UNREAD: {n: lost[n] for n in before.core if n in lost},
            Turn.UNREAD_BEFORE: {n: found[n] for n in after.core if n in found},
        }
    )


def _outside(authority: int | None, run: Run, verb: str) -> str:
    if authority is None:
        return f"{verb} not cited"
    if authority < max(run.network.threshold, 1):
        return f"its authority {verb} {authority}"
    return f"{verb} not admitted, at authority {authority}"


def _in_doubt(names: set[str], present: Run, absent: Run) -> dict[str, str]:
    """Those whose absence from one core may come only from what that crawl could not read."""
    unread = absent.unread
    if absent.result.about.source == "dataset":
        unread = dict.fromkeys(present.read - absent.read, "not in the data")
    if not names or not unread:
        return {}
    silent = _out_of_reach(set(unread), present, absent) & present.voters
    citers, authorities = present.citers(names), absent.authorities(names)
    doubts = {}
    for name in names:
        missed = sorted(citers[name] & silent)
        votes = len({present.voices[citer] for citer in missed} - {present.voices[name]})
        if name in unread:
            doubts[name] = f"its own site: {unread[name]}"
        elif votes and authorities.get(name, 0) + votes >= absent.network.threshold:
            doubts[name] = f"cited by {listed(missed)}, which went unread"
    return doubts


def _out_of_reach(silent: set[str], present: Run, absent: Run) -> set[str]:
    """The actors that could not be read, and those that only their links would have led to."""
    if not absent.result.about.settings:
        return silent
    unvisited = present.voices.keys() - absent.voices.keys()
    then, still = present.citers(unvisited), absent.citers(unvisited)
    needed = max(1, absent.result.about.least_threshold)
    while cut_off := {
        name
        for name in unvisited - silent
        if then[name] & silent and len(then[name] & silent | still[name]) >= needed
    }:
        silent |= cut_off
    return silent
