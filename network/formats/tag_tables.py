"""Organisation names, categories and tags as a table, to be edited in a spreadsheet."""

from typing import Any, BinaryIO, NamedTuple

from network.method import categories
from network.method.errors import InputError
from network.method.lookup import Lookup
from network.method.result import Result, among
from network.method.tuning import Network

from .address_lists import is_hyphe, read_declared
from .tables import Row, read_rows, write_rows
from .text import printable, revived

_ACTOR_TITLES = ("actor", "id", "url", "address", "home page", "host", "site", "label", "name")
_OWN_COLUMNS = {"organisation": "label", "organization": "label", "category": "category"}
# Other downloads have these, and nobody means them as tags.
_COMPUTED = {"id", "label", "ring", "authority", "coverage", "url", "starting point", "community"}
_COMPUTED |= {"in-degree", "out-degree", "betweenness", "pages read"}
MAX_VALUE = 2000


class Descriptions(NamedTuple):
    changes: dict[str, dict[str, Any]]  # only what differs, as a decision holds it
    unknown: list[str]


def write_tags(network: Network, out: BinaryIO) -> None:
    actors = [actor | {"tags": dict(actor["tags"])} for actor in network.actors.to_pylist()]
    tags = network.tags
    taken = {"actor", *_OWN_COLUMNS, *_COMPUTED}
    titles = [f"{tag} (tag)" if tag.lower() in taken else tag for tag in tags]
    rows = (
        [
            actor["name"],
            actor["label"],
            actor["category"],
            *(actor["tags"].get(t, "") for t in tags),
        ]
        for actor in actors
    )
    write_rows(["Actor", "Organisation", "Category", *titles], rows, out, for_spreadsheet=True)


def read_tags(text: str, name: str, result: Result) -> Descriptions:
    """An empty cell takes a tag or a name off. A column that is left out changes nothing."""
    rows, lookup = read_rows(text, name), Lookup(result)
    wanted: dict[str, dict[str, str]] = {}
    unknown = []
    for line, keys, values in (
        _from_hyphe(text, name) if is_hyphe(rows) else _from_table(rows, name)
    ):
        if not (actor := next(filter(None, map(lookup.find, keys)), None)):
            unknown.append(keys[0])
        elif wanted.setdefault(actor, values) != values and line:
            raise InputError(
                f"{name}, line {line}: {actor} has an earlier row that says otherwise."
            )
    actors = result.actors.filter(among(result.actors["name"], wanted)).to_pylist()
    changes = {actor["name"]: _difference(actor, wanted[actor["name"]]) for actor in actors}
    return Descriptions({actor: change for actor, change in changes.items() if change}, unknown)


def _from_hyphe(text: str, name: str) -> list[tuple[int, list[str], dict[str, str]]]:
    return [
        (0, [*one.prefixes, one.label], {"organisation": one.label, **one.tags})
        for one in read_declared(text, name)
    ]


def _from_table(rows: list[Row], name: str) -> list[tuple[int, list[str], dict[str, str]]]:
    for place, (_, header) in enumerate(rows[:20]):
        titles = [revived(cell) for cell in header]
        lowered = [title.lower() for title in titles]
        key = next((lowered.index(title) for title in _ACTOR_TITLES if title in lowered), None)
        if key is None:
            continue
        wanted = [
            n for n, title in enumerate(lowered) if title and n != key and title not in _COMPUTED
        ]
        body = (
            Row(n, cells + [""] * len(titles)) for n, cells in rows[place + 1 :] if cells != header
        )
        return [
            (line, [revived(cells[key])], {titles[n]: revived(cells[n]) for n in wanted})
            for line, cells in body
            if cells[key]
        ]
    raise InputError(f"{name} needs a header with a column called Actor, and one for each tag.")


def _difference(actor: dict[str, Any], values: dict[str, str]) -> dict[str, Any]:
    change: dict[str, Any] = {}
    for title, value in values.items():
        value, column = printable(value)[:MAX_VALUE], _OWN_COLUMNS.get(title.lower())
        if column == "category":
            value = categories.standard_spelling(value) or actor[column]
        tag = printable(title).removesuffix(" (tag)")
        if column and value != actor[column]:
            change[column] = value
        elif not column and value != dict(actor["tags"]).get(tag, ""):
            change.setdefault("tags", {})[tag] = value
    return change
