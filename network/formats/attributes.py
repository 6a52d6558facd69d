"""What is said of each actor, the same in every graph format."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from network.method.result import ENDS
from network.method.tuning import Network

_COLUMNS = {  # title: (column, type)
    "ring": ("ring", "string"),
    "authority": ("authority", "integer"),
    "category": ("category", "string"),
    "coverage": ("coverage", "string"),
    "url": ("page", "string"),
    "organisation": ("label", "string"),
    "starting point": ("is_start", "boolean"),
}
# Readers keep these for themselves.
_TAKEN = {*_COLUMNS, "id", "label", "name", "colour", "x", "y", "viz"}
WEIGHT_TITLES = ("count", "weight", "value", "strength", "links")


class Attributes:
    def __init__(self, network: Network) -> None:
        self._actors = network.actors.to_pylist()
        self._tags = {tag: _free_title(tag, network.tags) for tag in network.tags}
        self.types = {title: kind for title, (_, kind) in _COLUMNS.items()}
        self.types |= dict.fromkeys(self._tags.values(), "string")

    def __iter__(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each actor's name, and its values by title."""
        for actor in self._actors:
            values = {title: actor[column] for title, (column, _) in _COLUMNS.items()}
            yield actor["name"], values | {self._tags[tag]: value for tag, value in actor["tags"]}


def edge_batches(ends: pa.Table, edges: pa.Table) -> Iterator[tuple[pa.Array, ...]]:
    """The edges' numbers, the places of their sources and targets, and their weights."""
    columns = [pa.arange(0, len(edges)), *ends.columns, edges["weight"]]
    for batch in pa.table(columns, ["number", *ENDS, "weight"]).to_batches(50_000):
        yield tuple(batch.columns)


def _free_title(tag: str, tags: list[str]) -> str:
    title = tag
    while title.lower() in _TAKEN or (title != tag and title in tags):
        title += " (tag)"
    return title


def strength(values: dict[str, Any]) -> Any:
    """An edge's weight among its attributes. Hyphe's is `count`, beside any weight of 1."""
    by_title = {title.lower(): value for title, value in values.items() if value not in (None, "")}
    if str(by_title.get("weight", 1)) not in ("1", "1.0"):
        return by_title["weight"]
    return next((by_title[title] for title in WEIGHT_TITLES if title in by_title), None)


def take_label(values: dict[str, str]) -> str:
    """Take a node's label out of its attributes, with any that merely repeats it."""
    titles = {title.lower(): title for title, value in values.items() if value.strip()}
    label = next((values[titles[title]] for title in ("label", "name") if title in titles), "")
    for title in ("label", "name"):
        if values.get(titles.get(title, "")) == label:
            del values[titles[title]]
    return label
