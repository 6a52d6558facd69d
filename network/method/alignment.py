"""One name for each actor across several results, however each spells it or wherever it moved."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from .actors import ActorRule, stands_for_home
from .graphs import web_address
from .regrouping import translate, with_columns
from .result import Result, Role, among, tuples

_RULE = ActorRule()


def actor_key(name: str, home: str = "") -> str:
    """What an actor is known by in any network: the page key of its prefix, if it has one."""
    if not (address := web_address(name) or web_address(home)):
        return name
    actor = _RULE.actor(address)
    return actor.home if stands_for_home(address, actor) else address.key


def aligned(results: Sequence[Result]) -> list[Result]:
    """Results in order of time. Each actor gets the name that it has in the latest."""
    moves: dict[str, str] = {}
    for result in results:
        for old, new in result.about.moves.items():
            moves = {a: new if to == old else to for a, to in moves.items() if a != new}
            moves[old] = new
    return [_renamed(result, _spellings(result, moves)) for result in results]


def _spellings(result: Result, moves: Mapping[str, str]) -> Iterable[tuple[str, str]]:
    if result.about.source != "upload":
        moved = result.actors.filter(among(result.actors["name"], moves))
        return ((name, moves[name]) for name in moved["name"].to_pylist())
    keys = ((name, actor_key(name, home)) for name, home in tuples(result.actors, "name", "home"))
    return ((name, moves.get(key, key)) for name, key in keys)


def _renamed(result: Result, wanted: Iterable[tuple[str, str]]) -> Result:
    """Two actors that a result keeps apart stay apart, unless one is a mere prospect."""
    actors, edges = result.actors, result.edges
    if not (wanted := [(old, new) for old, new in wanted if old != new]):
        return result
    taken = set(actors["name"].filter(pc.not_equal(actors["role"], Role.PROSPECT)).to_pylist())
    names = {}
    for old, new in wanted:
        if old in taken and new not in taken:
            names[old] = new
            taken.add(new)
    actors = actors.filter(pc.invert(among(actors["name"], names.values())))
    edges = edges.filter(pc.invert(among(edges["target"], names.values())))
    return replace(
        result,
        actors=_in(actors, names, "name"),
        edges=_in(edges, names, "source", "target"),
        evidence={"pages": partial(_pages, result, names)},
    )


def _pages(result: Result, names: Mapping[str, str]) -> Iterator[pa.RecordBatch]:
    return (_in(batch, names, "actor") for batch in result.batches("pages"))


def _in(table: pa.Table, names: Mapping[str, str], *columns: str) -> pa.Table:
    return with_columns(table, **{c: translate(table[c], names, table[c]) for c in columns})
