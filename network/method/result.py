"""A network as it was found: tables that never change, and how they came about."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from itertools import islice
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from .actors import Declared
from .columns import whole
from .parallel import in_parallel
from .settings import Settings

_TEXT, _COUNT, _MOMENT = pa.string(), pa.int64(), pa.timestamp("ms", "UTC")

# "past" is a crawl of a dataset, and "words" a network of the keywords in blog posts.
SOURCES = ("crawl", "demo", "upload", "dataset", "past", "words")
ENDS = ["source", "target"]

SCHEMAS = {
    "actors": pa.schema(
        {
            "name": _TEXT,
            "role": _TEXT,
            "authority": _COUNT,
            "citing_pages": _COUNT,  # the pages behind that authority
            "citing_actors": _COUNT,  # over all passes
            "category": _TEXT,
            "voice": _TEXT,
            "home": _TEXT,
            "page": _TEXT,  # the address that represents it
            "label": _TEXT,  # the organisation's name
            "tags": pa.map_(_TEXT, _TEXT),
            "is_start": pa.bool_(),
            "entered": _COUNT,  # the first pass that read it
            "coverage": _TEXT,
            "coverage_detail": _TEXT,
            "pages_read": _COUNT,
            "pages_asked": _COUNT,
            "modified": _MOMENT,
        }
    ),
    # Between all actors, prospects too. A view picks those that touch its core.
    "edges": pa.schema({"source": _TEXT, "target": _TEXT, "weight": _COUNT}),
    # Where a dataset's edges are weighed by pages: what a merger needs to weigh them again.
    "page_links": pa.schema({"source": _TEXT, "target": _TEXT, "page": _COUNT}),
    "rankings": pa.schema(
        {
            "iteration": _COUNT,
            "actor": _TEXT,
            "page": _TEXT,
            "url": _TEXT,
            "authority": _COUNT,
            "citing_pages": _COUNT,
            "fate": _TEXT,
        }
    ),
    "pages": pa.schema(
        {
            "pass": _COUNT,
            "actor": _TEXT,
            "page": _TEXT,
            "url": _TEXT,
            "outcome": _TEXT,
            "detail": _TEXT,
            "title": _TEXT,
            "modified": _MOMENT,
            "fetched": _MOMENT,
        }
    ),
    # One row for each page that a page links to outside its actor.
    "citations": pa.schema(
        {
            "source": _TEXT,
            "source_page": _TEXT,
            "source_url": _TEXT,
            "target": _TEXT,
            "target_page": _TEXT,
            "target_url": _TEXT,
            "text": _TEXT,
            "date": _MOMENT,
            "dropped": _TEXT,  # the rule by which it does not count, if any
            # How the last count saw it, which is all that curation needs to count again.
            "voice": _TEXT,  # null if that count did not read the source page
            "target_voice": _TEXT,
            "counted_as": _TEXT,  # the target page, or the home that it stood for
            "as_home": pa.bool_(),
        }
    ),
}


class Role(StrEnum):
    CORE = "core"  # at the lowest threshold
    READ = "read"  # in a pass, and so in the periphery while it has an edge with the core
    PROSPECT = "prospect"  # cited and never read


REMOVED = "removed by curation"  # as the rule by which a citation is dropped


@dataclass(frozen=True)
class PassSummary:
    actors: int
    readable: int
    pages: int
    failures: int
    lacking: int
    colinks: int | None = None  # pages or sites that go on; None for the pass that is not counted
    kept: int = 0  # this and the next two are numbers of actors
    cut: int = 0
    accounts: int = 0


@dataclass(frozen=True)
class NearMiss:
    actor: str
    voices: int  # that cite any of its pages
    reason: str


@dataclass(frozen=True)
class About:
    source: str  # one of `SOURCES`
    settings: Settings | None  # None where a file does not say how it was made
    starts: list[str]
    started: datetime
    ended: datetime
    version: str
    partial: str = ""  # why its crawl was stopped before its end, if it was
    least_threshold: int = 0
    directed: bool = True
    file: str = ""  # the name of the upload or the dataset
    declared: tuple[Declared, ...] = ()  # that an upload with no settings brought
    recipe: list[str] = field(default_factory=list)  # by which it was cut from a dataset, in words
    weight: str = ""  # that recipe's
    passes: list[PassSummary] = field(default_factory=list)
    moves: dict[str, str] = field(default_factory=dict)
    near_misses: list[NearMiss] = field(default_factory=list)
    colours: dict[str, str] = field(default_factory=dict)  # where a category's is not the usual
    curation: list[str] = field(default_factory=list)  # what has been applied, in words
    unlisted_decisions: int = 0  # that were applied too. A public version keeps only their number
    rules: dict[str, Any] = field(default_factory=dict)

    @property
    def is_colink(self) -> bool:
        """Whether authority is that of a last iteration, and not simply of all the links."""
        return self.least_threshold > 0

    @property
    def has_voices(self) -> bool:
        """Whether its nodes are actors by the actor rule, and not just names."""
        return self.source not in ("upload", "words")

    @property
    def decisions(self) -> int:
        return len(self.curation) + self.unlisted_decisions

    @property
    def dataset(self) -> str:
        return f"the dataset {self.file}" if self.file else "a dataset"

    @property
    def how(self) -> str:
        """The settings in words. Another program's file does not state ceilings like ours."""
        words = self.settings.describe() if self.settings else self.recipe
        return ", ".join(words[:-1] if self.source == "upload" else words)

    @property
    def declared_actors(self) -> tuple[Declared, ...]:
        return self.settings.declared if self.settings else self.declared

    def to_json(self) -> dict[str, Any]:
        moments = {"started": self.started.isoformat(), "ended": self.ended.isoformat()}
        # There can be many thousands, and `asdict` would copy every part of each.
        declared = [vars(actor) for actor in self.declared]
        return asdict(replace(self, declared=())) | moments | {"declared": declared}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        rebuilt: dict[str, Any] = {
            "settings": values["settings"] and Settings.from_json(values["settings"]),
            "declared": tuple(map(Declared.from_json, values["declared"])),
            "started": datetime.fromisoformat(values["started"]),
            "ended": datetime.fromisoformat(values["ended"]),
            "passes": [PassSummary(**one) for one in values["passes"]],
            "near_misses": [NearMiss(**one) for one in values["near_misses"]],
        }
        return cls(**values | rebuilt)


Batches = Callable[[], Iterable[pa.RecordBatch]]


@dataclass(frozen=True, eq=False)
class Result:
    about: About
    actors: pa.Table  # best first
    edges: pa.Table
    # The other tables can be far larger than these two, so they are read a batch at a time.
    evidence: Mapping[str, Batches] = field(default_factory=dict)

    @classmethod
    def numbered(
        cls, about: About, actors: pa.Table, edges: pa.Table, evidence: Mapping[str, Batches]
    ) -> Self:
        """From edges whose ends are places among the actors."""
        names = actors["name"].combine_chunks()
        named = dict(zip(ENDS, in_parallel(names.take, edges.select(ENDS).columns), strict=True))
        result = cls(about, actors, pa.table(named | {"weight": edges["weight"]}), evidence)
        result.__dict__["ends"] = edges.select(ENDS)
        return result

    @cached_property
    def ends(self) -> pa.Table:
        """The places of each edge's ends among the actors. Millions of names are slow to match."""
        return places(self.edges, self.actors)

    def batches(self, table: str) -> Iterator[pa.RecordBatch]:
        if table in self.evidence:
            yield from self.evidence[table]()

    def actor(self, name: str) -> dict[str, Any] | None:
        rows = self.actors.filter(pc.equal(self.actors["name"], name)).to_pylist()
        return rows[0] if rows else None

    def select(self, table: str, keep: Callable[[pa.RecordBatch], pa.Array]) -> pa.Table:
        """The rows of an evidence table for which `keep` gives true."""
        kept = [batch.filter(keep(batch)) for batch in self.batches(table)]
        return pa.Table.from_batches(kept, SCHEMAS[table])


def places(edges: pa.Table, actors: pa.Table) -> pa.Table:
    return pa.table({end: pc.index_in(edges[end], actors["name"]) for end in ENDS})


def marked(some: pa.Array, size: int) -> pa.Array:
    """For each of `size` places, whether it is among some numbers."""
    places = (
        pc.inverse_permutation(whole(some), max_index=size - 1)
        if size and len(some)
        else pa.nulls(size)
    )
    return pc.is_valid(places)


def among(column: pa.Array, names: Iterable[str]) -> pa.Array:
    return pc.is_in(column, pa.array(list(names), pa.string()))


def tuples(table: pa.Table | pa.RecordBatch, *columns: str) -> Iterator[tuple[Any, ...]]:
    """Some columns as rows, without the whole table becoming Python objects at once."""
    for start in range(0, len(table), 20_000):
        part = table.slice(start, 20_000)
        yield from zip(*(part[column].to_pylist() for column in columns), strict=True)


def in_batches(table: str, rows: Iterable[tuple[Any, ...]]) -> Iterator[pa.RecordBatch]:
    """Rows whose values are in the order of the table's schema."""
    rows = iter(rows)
    while batch := list(islice(rows, 10_000)):
        yield pa.record_batch(list(zip(*batch, strict=True)), schema=SCHEMAS[table])


def as_table(table: str, rows: Iterable[tuple[Any, ...]]) -> pa.Table:
    return pa.Table.from_batches(list(in_batches(table, rows)), SCHEMAS[table])
