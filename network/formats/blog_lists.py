"""The lists from which a blog collection starts: any text, a table with tags, or OPML."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from network.method.actors import Declared
from network.method.addresses import Address, Rejected, parse_typed
from network.method.errors import InputError
from network.method.graphs import web_address
from network.method.harvester import harvest

from . import address_lists, opml
from .tables import read_rows

MAX_BYTES = 30_000_000


class Seed(NamedTuple):
    address: Address  # of a page or a feed
    site: str = ""  # where a list gives both, the blog's own address
    title: str = ""
    tags: Mapping[str, str] = {}


@dataclass
class Seeds:
    found: list[Seed] = field(default_factory=list)
    rejected: dict[str, str] = field(default_factory=dict)  # text: reason


def read_seeds(text: str, name: str) -> Seeds:
    if opml.is_opml(text):
        return _from_opml(text)
    if name.lower().endswith((".csv", ".tsv")) or _is_table(text, name):
        return Seeds(list(map(_from_row, address_lists.read_declared(text, name))))
    found = harvest(text)
    return Seeds(list(map(Seed, found.addresses)), found.rejected)


def _is_table(text: str, name: str) -> bool:
    """Whether it has a header, and under that a column of addresses."""
    try:
        rows = [row.cells for row in read_rows(text, name)]
    except InputError:
        return False
    if len(rows) < 2 or len(rows[0]) < 2 or any(map(web_address, rows[0])):
        return False
    return all(len(row) == len(rows[0]) and any(map(web_address, row)) for row in rows[1:])


def _from_row(row: Declared) -> Seed:
    tags = dict(row.tags) | ({"category": row.category} if row.category else {})
    feeds = (title for title in tags if "feed" in title.lower() or "rss" in title.lower())
    if title := next((title for title in feeds if web_address(tags[title])), None):
        return Seed(parse_typed(tags.pop(title)), parse_typed(row.prefixes[0]).url, row.label, tags)
    return Seed(parse_typed(row.prefixes[0]), "", row.label, tags)


def _from_opml(text: str) -> Seeds:
    seeds = Seeds()
    for one in opml.read_opml(text):
        written = (one.feed or one.site).removeprefix("feed:")
        site = web_address(one.site) if one.feed else None
        try:
            tags = {"folder": one.folder} if one.folder else {}
            seeds.found.append(
                Seed(parse_typed(written), site.url if site else "", one.title, tags)
            )
        except Rejected as reason:
            seeds.rejected[written] = str(reason)
    return seeds
