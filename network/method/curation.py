"""A result with a Cartographer's decisions applied. The original is never altered."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .addresses import parse
from .decisions import Decision, Kind
from .pages import READABLE, Coverage, Outcome
from .prefixes import Prefixes
from .recount import Recount, Standing
from .regrouping import Regrouping
from .result import SCHEMAS, Result, Role, among, tuples

Row = dict[str, Any]
_ROLES = list(Role)


def curate(result: Result, decisions: Sequence[Decision]) -> Result:
    """It reads nothing and admits no prospect."""
    if not decisions:
        return result
    regrouping = Regrouping(result, decisions)
    if regrouping.changed:
        result = _regroup(result, regrouping)
    described: dict[str, list[Row]] = defaultdict(list)
    colours = dict(result.about.colours)
    for decision in decisions:
        if decision.kind is Kind.COLOUR:
            colours |= decision.changes
        elif decision.kind is Kind.DESCRIBE:
            for name, change in decision.changes.items():
                # What was said of an actor does not pass to the one that took it in.
                if name not in regrouping.merged and (actor := regrouping.current(name)):
                    described[actor].append(change)
    rows = _rows(result.actors, set(described))
    for name, row in rows.items():
        for change in described[name]:
            tags = dict(row["tags"]) | change.get("tags", {})
            row |= change | {"tags": [(tag, value) for tag, value in tags.items() if value]}
    words = [*result.about.curation, *map(str, decisions)]
    about = replace(result.about, colours=colours, curation=words)
    return replace(result, about=about, actors=_put(result.actors, rows, set(rows)))


def _regroup(result: Result, regrouping: Regrouping) -> Result:
    evidence = dict(result.evidence)
    for table, change in (("pages", regrouping.pages), ("citations", regrouping.citations)):
        if table in evidence:
            evidence[table] = partial(_changed, result, table, change)
    moves = {old: regrouping.merged.get(new, new) for old, new in result.about.moves.items()}
    moves = {old: new for old, new in moves.items() if old not in regrouping.parts}
    about = replace(result.about, moves=moves | regrouping.merged)
    recount = Recount(result if about.directed else _both_ways(result), regrouping)
    edges = recount.edges
    if not about.directed:
        edges = edges.filter(pc.less_equal(edges["source"], edges["target"]))
    regrouped = Result(about, result.actors, edges, evidence)
    return replace(regrouped, actors=_actors(regrouped, regrouping, recount))


def _changed(result: Result, table: str, change: Callable) -> Iterator[pa.RecordBatch]:
    return map(change, result.batches(table))


def _both_ways(result: Result) -> Result:
    edges = result.edges
    back = edges.filter(pc.not_equal(edges["source"], edges["target"]))
    back = back.select(["target", "source", "weight"]).rename_columns(edges.column_names)
    return replace(result, edges=pa.concat_tables([edges, back]))


def _actors(result: Result, regrouping: Regrouping, recount: Recount) -> pa.Table:
    rows = _rows(result.actors, recount.affected)
    for name, (prefix, parent) in regrouping.parts.items():
        is_start = any(
            Prefixes([(prefix, name)]).holding(parse(url)) for url in result.about.starts
        )
        own = {"name": name, "voice": f"={name}", "home": prefix.url, "page": prefix.url}
        rows[name] = rows[parent] | own | {"label": "", "is_start": is_start}
    for name, into in regrouping.merged.items():
        rows[into] = _joined(rows[into], rows.pop(name))
    for name in regrouping.removed:
        rows.pop(name, None)
    if regrouping.parts:
        _cover(result, [rows[name] for name in regrouping.regrouped & rows.keys()])
    for name, row in rows.items():
        authority, pages, page = recount.standings.get(name, Standing())
        row |= {"authority": authority, "citing_pages": pages}
        row["citing_actors"] = recount.citing_actors[name]
        if result.about.has_voices and (authority or name in regrouping.regrouped):
            row["page"] = page or row["home"]
        # Actors that were read can come to be co-linked together, though none was alone.
        is_colinked = result.about.is_colink and authority >= result.about.least_threshold
        if is_colinked and name in regrouping.merged.values() and row["role"] == Role.READ:
            row["role"] = Role.CORE
    actors = _put(result.actors, rows, recount.affected)
    merit = {"core": pc.equal(actors["role"], Role.CORE)}
    merit |= {name: actors[name] for name in ("authority", "citing_pages")}
    return actors.take(pc.sort_indices(pa.table(merit), [(name, "descending") for name in merit]))


def _joined(row: Row, other: Row) -> Row:
    better = other if other["coverage"] in READABLE and row["coverage"] not in READABLE else row
    return row | {
        "role": min(row["role"], other["role"], key=_ROLES.index),
        "label": row["label"] or other["label"],
        "tags": list((dict(other["tags"]) | dict(row["tags"])).items()),
        "is_start": row["is_start"] or other["is_start"],
        "entered": min(filter(None, (row["entered"], other["entered"])), default=None),
        "modified": max(filter(None, (row["modified"], other["modified"])), default=None),
        **{name: better[name] for name in ("coverage", "coverage_detail")},
        **{name: row[name] + other[name] for name in ("pages_read", "pages_asked")},
    }


def _cover(result: Result, rows: list[Row]) -> None:
    """After a split, each actor's coverage is that of the pages that it is left with."""
    if "pages" not in result.evidence:
        return
    pages = result.select("pages", lambda batch: among(batch["actor"], (r["name"] for r in rows)))
    for row in rows:
        own = pages.filter(pc.equal(pages["actor"], row["name"]))
        outcomes = dict(tuples(own, "page", "outcome"))
        read = sum(outcome in (Outcome.READ, Outcome.REDIRECT) for outcome in outcomes.values())
        row |= {"pages_read": read, "pages_asked": len(outcomes)}
        row |= {"modified": pc.max(own["modified"]).as_py(), "entered": pc.min(own["pass"]).as_py()}
        if not outcomes or (not read and row["coverage"] in READABLE):
            row["coverage"] = Coverage.UNREACHABLE if outcomes else Coverage.NOT_VISITED
        if not outcomes and row["role"] == Role.READ:
            row["role"] = Role.PROSPECT


def _rows(actors: pa.Table, names: set[str]) -> dict[str, Row]:
    return {row["name"]: row for row in actors.filter(among(actors["name"], names)).to_pylist()}


def _put(actors: pa.Table, rows: dict[str, Row], instead_of: set[str]) -> pa.Table:
    """A table with some rows replaced, each in its old place, and new ones at the end."""
    if not instead_of:
        return actors
    kept = actors.filter(pc.invert(among(actors["name"], instead_of)))
    both = pa.concat_tables([kept, pa.Table.from_pylist(list(rows.values()), SCHEMAS["actors"])])
    return both.take(pc.sort_indices(pc.index_in(both["name"], actors["name"])))
