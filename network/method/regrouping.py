"""Who is who after actors have been split, merged and removed."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from .addresses import Address, parse_typed
from .decisions import Decision, Kind
from .lookup import Lookup
from .result import REMOVED, Result, among, tuples


class Part(NamedTuple):
    prefix: Address
    parent: str


def under(pages: pa.Array, prefix: str) -> pa.Array:
    """Which page keys a prefix holds."""
    return pc.match_substring_regex(
        pages, f"^{re.escape(prefix)}($|{'&' if '?' in prefix else '[/?]'})"
    )


def translate(names: pa.Array, words: Mapping[str, str], otherwise: pa.Array) -> pa.Array:
    places = pc.index_in(names, pa.array(list(words), pa.string()))
    return pc.coalesce(pa.array(list(words.values()), pa.string()).take(places), otherwise)


class Regrouping:
    """Splits apply first, to the actors as found; mergers and removals follow in their order.

    A decision about an actor that this result lacks, as after a repeat, has no effect.
    """

    def __init__(self, result: Result, decisions: Sequence[Decision]) -> None:
        self._lookup = Lookup(result)
        self.parts: dict[str, Part] = {}
        self.merged: dict[str, str] = {}  # into which actor
        self.removed: set[str] = set()
        for decision in decisions:
            if decision.kind is Kind.SPLIT and "citations" in result.evidence:
                self._split(result, decision.actors)
        for decision in decisions:
            actors = list(dict.fromkeys(filter(None, map(self.current, decision.actors))))
            if decision.kind is Kind.REMOVE:
                self.removed.update(actors)
            elif decision.kind is Kind.MERGE and actors:
                self.merged = {
                    a: actors[0] if to in actors else to for a, to in self.merged.items()
                }
                self.merged |= dict.fromkeys(actors[1:], actors[0])
        parents = {part.parent for part in self.parts.values()}
        self.regrouped = {*self.parts, *parents, *self.merged, *self.merged.values()}
        self.changed = self.regrouped | self.removed
        actors = result.actors.filter(among(result.actors["name"], self.changed))
        self.voices = dict(tuples(actors, "name", "voice")) | {n: f"={n}" for n in self.parts}

    def _split(self, result: Result, prefixes: Sequence[str]) -> None:
        for prefix in map(parse_typed, prefixes):
            parent = self._lookup.find(prefix.key)
            if parent and prefix.key not in self._lookup.names and _occurs(result, parent, prefix):
                self.parts[prefix.key] = Part(prefix, parent)

    def current(self, name: str) -> str | None:
        """The actor that now stands for one that a decision names, if any does."""
        if name not in self.parts:
            name = self._lookup.current(name)
            if name not in self._lookup.names:
                return None
        name = self.merged.get(name, name)
        return None if name in self.removed else name

    def actors_of(self, names: pa.Array, pages: pa.Array) -> pa.Array:
        """The actors that pages belong to now, removed ones included."""
        owners = names
        for name, (prefix, parent) in sorted(self.parts.items(), key=lambda part: len(part[0])):
            owners = pc.if_else(
                pc.and_(pc.equal(names, parent), under(pages, prefix.key)), name, owners
            )
        return translate(owners, self.merged, owners)

    def pages(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        actors = self.actors_of(batch["actor"], batch["page"])
        return with_columns(batch, actor=actors).filter(pc.invert(among(actors, self.removed)))

    def citations(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        source = self.actors_of(batch["source"], batch["source_page"])
        target = self.actors_of(batch["target"], batch["target_page"])
        is_gone = pc.or_(among(source, self.removed), among(target, self.removed))
        was_outward = pc.not_equal(batch["source"], batch["target"])
        # The homes of merged actors are one page, as is a part's prefix with its home.
        as_home = pc.or_(batch["as_home"], among(batch["target_page"], self.parts))
        is_renamed = pc.and_(as_home, among(target, self.regrouped))
        changed = with_columns(
            batch,
            source=source,
            target=target,
            dropped=pc.if_else(
                pc.and_(is_gone, pc.equal(batch["dropped"], "")), REMOVED, batch["dropped"]
            ),
            voice=self._voices(batch["voice"], batch["source"], source),
            target_voice=self._voices(batch["target_voice"], batch["target"], target),
            counted_as=pc.if_else(is_renamed, target, batch["counted_as"]),
            as_home=as_home,
        )
        return changed.filter(pc.invert(pc.and_(was_outward, pc.equal(source, target))))

    def _voices(self, voices: pa.Array, before: pa.Array, after: pa.Array) -> pa.Array:
        """A page that has passed to another actor speaks with that actor's voice."""
        has_passed = pc.and_(pc.not_equal(before, after), pc.is_valid(voices))
        return pc.if_else(has_passed, translate(after, self.voices, voices), voices)


def _occurs(result: Result, parent: str, prefix: Address) -> bool:
    """Whether any page under a prefix was read or cited."""
    places = [("pages", "actor", "page"), ("citations", "target", "target_page")]
    places.append(("citations", "source", "source_page"))
    return any(
        pc.any(under(batch[page].filter(pc.equal(batch[actor], parent)), prefix.key)).as_py()
        for table, actor, page in places
        for batch in result.batches(table)
    )


def with_columns(rows: pa.Table | pa.RecordBatch, **columns: pa.Array) -> pa.Table:
    arrays = [columns.get(name, rows[name]) for name in rows.schema.names]
    return rows.from_arrays(arrays, schema=rows.schema)
