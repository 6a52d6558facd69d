"""Choices in how a map is drawn."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from network.method import categories, measures
from network.method.result import tuples
from network.method.tuning import Network

TAG = "tag:"
_REST = "all others"


@dataclass(frozen=True)
class Look:
    colour_by: str = "category"  # or "community", or "tag:" and a tag's name
    paper: str = ""  # by default, the smallest on which the map can be read


class Colouring(NamedTuple):
    title: str
    groups: dict[str, str]  # of each actor, unless that is its category
    colours: dict[str, str]  # of each group, in the legend's order


def colourings(network: Network) -> dict[str, str]:
    """What a network can be coloured by, each with its words."""
    tags = {TAG + tag: f"Tag: {tag}" for tag in network.tags}
    return {"category": "Category", "community": "Community"} | tags


def colouring(network: Network, by: str) -> Colouring:
    if by == "community":
        numbers = measures.communities(network)
        named = (f"community {number}" if number else _REST for number in numbers)
        return _largest(
            "community", dict(zip(network.actors["name"].to_pylist(), named, strict=True))
        )
    if by.startswith(TAG):
        tag, rows = by.removeprefix(TAG), tuples(network.actors, "name", "tags")
        return _largest(tag, {name: dict(tags).get(tag, _REST) for name, tags in rows})
    return Colouring("category", {}, network.colours)


def _largest(title: str, groups: dict[str, str]) -> Colouring:
    """The largest groups get a colour each, and the rest share grey."""
    ranked = [group for group, _ in Counter(groups.values()).most_common() if group != _REST]
    colours = dict(zip(ranked, categories.PALETTE, strict=False))
    groups = {name: group if group in colours else _REST for name, group in groups.items()}
    return Colouring(title, groups, colours | {_REST: categories.STANDARD["other"]})
