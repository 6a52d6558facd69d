"""Tables as people save them: any common separator, empty rows, and a title above the header."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import BinaryIO, NamedTuple

from network.method.errors import InputError

from .text import inert

SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 200

csv.field_size_limit(10_000_000)


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(text: str, name: str, separators: str = SEPARATORS) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    separator = max(separators, key=lambda candidate: _regularity(text, candidate))
    reader = _reader(text, separator, strict=separator != "\t")
    rows, line = [], 1
    try:
        for cells in reader:
            if any(cells := [cell.replace("\xa0", " ").strip() for cell in cells]):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {line}: a quotation mark is not closed at the end of its cell."
        ) from None
    return [row for row in rows if row.line > 1 or not row.cells[0].lower().startswith("sep=")]


def write_rows(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    out: BinaryIO,
    *,
    for_spreadsheet: bool = False,
) -> None:
    # Excel needs the byte-order mark to know UTF-8, and other programs trip over it.
    text = io.TextIOWrapper(out, encoding="utf-8-sig" if for_spreadsheet else "utf-8", newline="")
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(inert, header))
    writer.writerows([inert(c) if isinstance(c, str) else c for c in row] for row in rows)
    text.detach()


def _reader(text: str, separator: str, *, strict: bool = False) -> "csv._reader":  # type: ignore[name-defined]
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows a separator cuts into one and the same number of cells."""
    widths = Counter(map(len, islice(_reader(text[:500_000], separator), _SAMPLE_ROWS)))
    return max((rows for width, rows in widths.items() if width > 1), default=0)
