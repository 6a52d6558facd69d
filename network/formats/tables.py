"""Tables as people save them: any common separator, empty rows, and a title above the header."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from network.method.columns import whole
from network.method.errors import InputError
from network.method.parallel import in_parallel

from .text import FORMULA, inert

SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 200
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"(?:[^"]|"")*+"(?![^\t\r\n])')
_FENCE = re.compile(r"\A\s*```\w*(?=[\r\n])|^```\s*\Z", re.MULTILINE)  # around a table from a chat

csv.field_size_limit(10_000_000)


class Row(NamedTuple):
    line: int
    cells: list[str]


class OpenQuote(InputError):
    def __init__(self, name: str, line: int) -> None:
        super().__init__(
            f"{name}, line {line}: a quotation mark is not closed at the end of its cell."
        )
        self.line = line


class Dialect(NamedTuple):
    separator: str
    is_quoted: bool = True

    @classmethod
    def of(cls, text: str) -> "Dialect":
        """Between tabs, a quotation mark is part of its cell unless they all enclose cells."""
        separator = max(SEPARATORS, key=lambda candidate: _regularity(text, candidate))
        if separator != "\t":
            return cls(separator)
        unquoted = _QUOTED_CELL.sub("", text)
        return cls(separator, unquoted != text and '"' not in unquoted)

    def rows(self, text: str, name: str) -> Iterator[Row]:
        """The rows that hold anything, with their cells trimmed."""
        reader, line = _reader(text, self, strict=True), 1
        try:
            for cells in reader:
                if any(cells := [cell.replace("\xa0", " ").strip() for cell in cells]):
                    yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error:
            raise OpenQuote(name, line) from None


def read_rows(text: str, name: str) -> list[Row]:
    text = _FENCE.sub("", text)
    rows = Dialect.of(text).rows(text, name)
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


def write_batches(
    header: Sequence[str], batches: Iterable[Sequence[pa.Array]], out: BinaryIO
) -> None:
    """As `write_rows`, for millions of rows. Each batch is its columns, made by `as_cells`."""

    def lines(columns: Sequence[pa.Array]) -> pa.Buffer:
        *first, last = (
            c.dictionary_decode() if isinstance(c, pa.DictionaryArray) else c for c in columns
        )
        joined = pc.binary_join_element_wise(
            *first, pc.binary_join_element_wise(last, "", "\n"), ","
        )
        return joined.buffers()[2][: pc.sum(pc.binary_length(joined)).as_py() or 0]

    write_rows(header, [], out)
    for data in in_parallel(lines, batches):
        out.write(data)


def write_table(table: pa.Table, out: BinaryIO) -> None:
    """For a spreadsheet."""
    out.write(codecs.BOM_UTF8)
    batches = (
        list(map(as_cells, batch.columns)) for batch in table.to_batches(200_000) if len(batch)
    )
    write_batches(table.column_names, batches, out)


def as_cells(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Text that a spreadsheet will not run, quoted where CSV needs it."""
    text = whole(column).cast(pa.string()).fill_null("")
    if pa.types.is_floating(column.type):
        return pc.replace_substring_regex(text, r"^-?\d+$", r"\0.0")
    if not pa.types.is_string(column.type) and not pa.types.is_dictionary(column.type):
        return text
    is_formula = pc.match_substring_regex(text, f"^{FORMULA}")
    text = pc.if_else(is_formula, pc.binary_join_element_wise("'", text, ""), text)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(text, '[",\r\n]'), quoted, text)


def _reader(text: str, dialect: Dialect, *, strict: bool = False) -> "csv._reader":  # type: ignore[name-defined]
    return csv.reader(
        io.StringIO(text, newline=None),
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.is_quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows a separator cuts into one and the same number of cells."""
    reader = _reader(text[:500_000], Dialect(separator, is_quoted=separator != "\t"))
    widths = Counter(map(len, islice(reader, _SAMPLE_ROWS)))
    return max((rows for width, rows in widths.items() if width > 1), default=0)
