"""Files of addresses that users bring: starting points, and declared actors."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from network.method import categories
from network.method.actors import Declared
from network.method.errors import InputError
from network.method.harvester import Harvest, harvest, is_bare_address
from network.method.platforms import identify

from .tables import Row, read_rows
from .text import decode, printable

MAX_BYTES = 5_000_000

_HYPHE_PREFIXES = "PREFIXES AS URL"
_ADDRESS_TITLES = re.compile(r"prefix|url|address|home|site|link|domain|host|blog|actor", re.I)
_LABEL_TITLES = ("organisation", "organization", "name", "label", "title")
_BETWEEN_PREFIXES = re.compile(r"[\s;,|]*\s[\s;,|]*|[;,|](?=https?://|www\.)")


def read_text(data: bytes, name: str) -> str:
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 1_000_000} MB.")
    return decode(data, name)


def harvest_file(data: bytes, name: str) -> Harvest:
    text = read_text(data, name)
    if PurePath(name).suffix.lower() in (".csv", ".tsv"):
        rows = _rows(text, name)
        if is_hyphe(rows):
            return harvest("\n".join(entity.prefixes[0] for entity in _web_entities(rows)))
        # One cell a line, so that no address runs on into the cell beside it.
        text = "\n".join(cell for row in rows for cell in row.cells)
    return harvest(text)


def read_declared(text: str, name: str) -> tuple[Declared, ...]:
    """One actor a line, or a table whose address column is found and whose others become tags."""
    rows = [row for row in _rows(text, name) if not row.cells[0].startswith("#") or _holds(row)]
    if is_hyphe(rows):
        return _web_entities(rows)
    first = next((place for place, row in enumerate(rows) if _holds(row)), None)
    if first is None:
        if rows:
            raise InputError(
                f"{name} holds no addresses. Give one such as b.org/blog on each line."
            )
        return ()
    titles = rows[first - 1].cells if first else []
    body = [row for row in rows[first:] if row.cells != titles and not _is_remark(row, titles)]
    column = _address_column(titles, body)
    return tuple(_actor(row, column, titles, name) for row in body)


def is_hyphe(rows: list[Row]) -> bool:
    return bool(rows) and _HYPHE_PREFIXES in rows[0].cells


def _web_entities(rows: list[Row]) -> tuple[Declared, ...]:
    """Hyphe's export. A prefix that is no address, or that an earlier entity has, is left out."""
    declared, taken = [], set[str]()
    for row in rows[1:]:
        entity = dict(zip(rows[0].cells, map(printable, row.cells), strict=False))
        found = harvest("\n".join(entity.get(_HYPHE_PREFIXES, "").split())).addresses
        own = [prefix for prefix in found if prefix.key not in taken]
        taken.update(prefix.key for prefix in own)
        # An actor is named by its first prefix, which should be its site and not its account.
        home = next(iter(harvest(entity.get("HOME PAGE", "")).addresses), None)
        own.sort(
            key=lambda p: (
                bool(identify(p.host)[1]),
                not home or not home.key.startswith(p.key),
                len(p.key),
            )
        )
        tags = {
            t.removesuffix(" (TAGS)"): v for t, v in entity.items() if t.endswith(" (TAGS)") and v
        }
        tags |= {"status": entity["STATUS"]} if entity.get("STATUS") else {}
        if own:
            declared.append(Declared(tuple(p.url for p in own), entity.get("NAME", ""), "", tags))
    return tuple(declared)


def write_declared(declared: Sequence[Declared]) -> str:
    """Declared actors as text that `read_declared` reads back."""
    tags = list(dict.fromkeys(tag for actor in declared for tag in actor.tags))
    if not tags and not any(actor.label or actor.category for actor in declared):
        return "\n".join(" ".join(actor.prefixes) for actor in declared)
    rows = [["prefixes", "organisation", "category", *tags]] + [
        [" ".join(a.prefixes), a.label, a.category, *(a.tags.get(tag, "") for tag in tags)]
        for a in declared
    ]
    return "\n".join(",".join(map(_quoted, row)) for row in rows)


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if re.search(r'[\t\n;,|"]', cell) else cell


def _rows(text: str, name: str) -> list[Row]:
    rows = read_rows(text, name)
    # In a plain list, a comma in one address makes no table.
    lines = [Row(n, [line.strip()]) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    is_list = 2 * sum(len(row.cells) > 1 for row in rows) <= len(rows) and '"' not in text
    return lines if is_list else rows


def _prefixes(cell: str) -> list[str]:
    words = [word for word in _BETWEEN_PREFIXES.split(cell) if word]
    return words if all(re.match(r"(?i)https?://", w) or is_bare_address(w) for w in words) else []


def _holds(row: Row) -> bool:
    return any(map(_prefixes, row.cells))


def _is_remark(row: Row, titles: list[str]) -> bool:
    """A line of prose under a table, such as its source."""
    return len(titles) > 1 and not _holds(row) and not any(row.cells[1:]) and " " in row.cells[0]


def _address_column(titles: list[str], rows: list[Row]) -> int:
    """Among the columns that are mostly addresses, the best titled and then the fullest."""
    filled = Counter(n for row in rows for n, cell in enumerate(row.cells) if _prefixes(cell))

    def merit(column: int) -> tuple[bool, bool, bool, int, int]:
        title = titles[column] if column < len(titles) else ""
        mostly = 2 * filled[column] > len(rows)
        titled = bool(_ADDRESS_TITLES.search(title))
        return mostly, "prefix" in title.lower(), titled, filled[column], -column

    return max(filled, key=merit)


def _actor(row: Row, column: int, titles: list[str], name: str) -> Declared:
    cell = row.cells[column] if column < len(row.cells) else ""
    if not (prefixes := _prefixes(cell)):
        problem = f"“{cell[:80]}” is not an address" if cell else "the address is missing"
        raise InputError(f"{name}, line {row.line}: {problem}. Give one such as b.org/blog.")
    tags = {
        printable(titles[n] if n < len(titles) and titles[n] else f"column {n + 1}"): printable(
            text
        )
        for n, text in enumerate(row.cells)
        if n != column and text
    }
    by_title = {title.lower(): title for title in reversed(tags)}
    label = next((tags.pop(by_title[title]) for title in _LABEL_TITLES if title in by_title), "")
    category = tags.pop(by_title["category"]) if "category" in by_title else ""
    return Declared(tuple(prefixes), label, categories.standard_spelling(category), tags)


def read_exclusions(text: str) -> tuple[str, ...]:
    """Prefixes, apart by white space or commas. What follows a `#` on a line is a comment."""
    lines = (line.partition("#")[0] for line in text.splitlines())
    words = (word.removeprefix("*.") for line in lines for word in re.split(r"[\s,;\"]+", line))
    return tuple(dict.fromkeys(filter(None, words)))
