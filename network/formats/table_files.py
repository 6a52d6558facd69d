"""Large tables, read a block at a time: CSV and TSV, gzipped or not, Parquet and spreadsheets."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import csv
from w3lib.encoding import read_bom

from network.method.columns import whole
from network.method.errors import InputError

from .tables import Dialect, OpenQuote, Row
from .text import decode

BLOCK_BYTES, BLOCK_ROWS = 48_000_000, 400_000
MAX_LINE_BYTES = 10_000_000
MAX_SHEET_BYTES = 1_000_000_000  # of a spreadsheet, unpacked
SAMPLE_BYTES, SAMPLE_ROWS = 500_000, 1000
TOO_WIDE = "more cells than the table has columns"

_HOST_GRAPH = re.compile(r"\d{4}\|[^|\t]+\|[^|\t]+\t\d+")
_SHEETS = ("xl/workbook.xml", "content.xml")


class Block(NamedTuple):
    columns: list[pa.Array]  # of text
    lines: pa.Array  # counted from 1 at the block's start
    size: int  # in lines
    too_wide: pa.Array | None = None


# How far into its file a block ends, from 0 to 1, and how to read it.
Blocks = Iterator[tuple[float, Callable[[], Block]]]


class TableFile:
    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name

    @cached_property
    def sample(self) -> list[Row]:
        raise NotImplementedError

    def blocks(self, skipped: int, width: int) -> Blocks:
        """After some lines."""
        raise NotImplementedError


def open_table(path: Path, name: str) -> TableFile:
    """The content decides the format, and not the name."""
    with path.open("rb") as file:
        start = file.read(4)
    kinds = {b"PAR1": _Parquet, b"PK\x03\x04": _Spreadsheet, b"\xd0\xcf\x11\xe0": _Spreadsheet}
    return kinds.get(start, _Text)(path, name)


@contextmanager
def unpacked(file: BinaryIO) -> Iterator[Any]:
    """A file's bytes, whether or not it is gzipped."""
    is_gzipped = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    yield io.BufferedReader(pa.input_stream(file, compression="gzip")) if is_gzipped else file


@contextmanager
def _refusing(name: str, *errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except errors as error:
        raise InputError(f"{name} is damaged or cut off ({str(error)[:120]}).") from None


def _from_rows(rows: Sequence[Row], width: int, size: int) -> Block:
    padded = [(cells + [""] * width)[:width] for _, cells in rows]
    columns = [pa.array([cells[n] for cells in padded], pa.string()) for n in range(width)]
    too_wide = pa.array([any(cells[width:]) for _, cells in rows], pa.bool_())
    return Block(columns, pa.array([row.line for row in rows], pa.int64()), size, too_wide)


class _Text(TableFile):
    @contextmanager
    def _open(self) -> Iterator[tuple[BinaryIO, Any]]:
        """The file, and its text as UTF-8."""
        with self.path.open("rb") as file, unpacked(file) as data, _refusing(self.name, OSError):
            encoding, mark = read_bom(data.peek(4))
            data.read(len(mark or b""))
            if encoding and encoding != "utf-8":
                data = io.BufferedReader(
                    pa.transcoding_input_stream(
                        pa.input_stream(data, compression=None), encoding, "utf-8"
                    )
                )
            yield file, data

    @cached_property
    def _head(self) -> str:
        with self._open() as (_, data):
            return decode(data.read(SAMPLE_BYTES) + data.readline(MAX_LINE_BYTES), self.name)

    @cached_property
    def _is_host_graph(self) -> bool:
        """The UK Web Archive's has bars between its cells, and a tab before the last."""
        return bool(_HOST_GRAPH.match(self._head))

    @cached_property
    def _dialect(self) -> Dialect:
        return Dialect("|", False) if self._is_host_graph else Dialect.of(self._head)

    @cached_property
    def sample(self) -> list[Row]:
        text, rows = (
            self._head.replace("\t", "|") if self._is_host_graph else self._head,
            list[Row](),
        )
        try:
            rows.extend(islice(self._dialect.rows(text, self.name), SAMPLE_ROWS))
        except OpenQuote:  # which the sample's end may have caused
            if len(rows) < 2:
                raise
        return rows

    def blocks(self, skipped: int, width: int) -> Blocks:
        size = self.path.stat().st_size
        with self._open() as (file, data):
            while block := self._next(data):
                ends = islice(re.finditer(rb"\r\n?|\n|\Z", block), skipped)
                del block[: max([end.end() for end in ends], default=0)]
                skipped = 0
                yield file.tell() / size, partial(self._parse, block, width)

    def _next(self, data: Any) -> bytearray:
        """Whole rows. A quoted cell may hold line ends."""
        block = bytearray(BLOCK_BYTES + 100_000)  # with room for the rest of a line
        del block[data.readinto(memoryview(block)[:BLOCK_BYTES]) :]
        block += (rest := data.readline(MAX_LINE_BYTES))
        if len(rest) == MAX_LINE_BYTES:
            raise InputError(f"{self.name} has a line of more than {MAX_LINE_BYTES // 10**6} MB.")
        is_open = self._dialect.is_quoted and b'"' in block and block.count(b'"') % 2
        for _ in range(10_000 * is_open):
            block += (rest := data.readline(MAX_LINE_BYTES))
            if not rest or rest.count(b'"') % 2:
                break
        return block

    def _parse(self, data: Any, width: int) -> Block:
        """Arrow reads the regular rows. Those that it refuses go to the reader of small tables."""
        data = data if data.isascii() else data.decode(errors="replace").encode()
        data = data.replace(b"\t", b"|") if self._is_host_graph else data
        has_quotes = self._dialect.is_quoted and b'"' in data
        if not data or (has_quotes and f'{self._dialect.separator} "' in self._head):
            return self._parse_slowly(data, width)
        odd: dict[int, str] = {}

        def set_aside(row: Any) -> str:
            odd[row.number] = row.text
            return "skip"

        names = [str(number) for number in range(width)]
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            csv.ParseOptions(
                delimiter=self._dialect.separator,
                quote_char='"' if has_quotes else False,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        size = len(table) + len(odd)
        if has_quotes and size != _count_lines(data):
            return self._parse_slowly(data, width)
        block = Block(list(map(whole, table.columns)), pa.arange(1, size + 1), size)
        return self._with_odd_rows(block, odd) if odd else block

    def _with_odd_rows(self, block: Block, odd: dict[int, str]) -> Block:
        rows = [
            Row(line, row.cells) for line, text in odd.items() for row in self._rows(text, line - 1)
        ]
        more = _from_rows(rows, len(block.columns), block.size)
        lines = block.lines.filter(pc.invert(pc.is_in(block.lines, pa.array(list(odd)))))
        order = pc.sort_indices(pa.concat_arrays([lines, more.lines]))

        def merged(one: pa.Array, other: pa.Array) -> pa.Array:
            return pa.concat_arrays([one, other]).take(order)

        too_wide = merged(pa.repeat(False, len(lines)), more.too_wide)
        return Block(
            list(map(merged, block.columns, more.columns)),
            merged(lines, more.lines),
            block.size,
            too_wide,
        )

    def _parse_slowly(self, data: bytes, width: int) -> Block:
        return _from_rows(self._rows(data.decode(), 0), width, _count_lines(data))

    def _rows(self, text: str, before: int) -> list[Row]:
        try:
            return list(self._dialect.rows(text, self.name))
        except OpenQuote as error:
            raise OpenQuote(self.name, before + error.line) from None


def _count_lines(data: bytes) -> int:
    ends = data.count(b"\n") + (data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else 0)
    return ends + (data[-1:] not in b"\r\n")


class _Parquet(TableFile):
    @cached_property
    def sample(self) -> list[Row]:
        """Its column names stand on line 0, so that its rows are numbered from 1."""
        with _refusing(self.name, pa.ArrowException, OSError), pq.ParquetFile(self.path) as file:
            rows = [Row(0, file.schema_arrow.names)]
            for batch in islice(file.iter_batches(SAMPLE_ROWS), 1):
                cells = zip(
                    *(_as_text(column).to_pylist() for column in batch.columns), strict=True
                )
                rows += (Row(line, list(row)) for line, row in enumerate(cells, 1))
        return rows

    def blocks(self, skipped: int, width: int) -> Blocks:
        def read(batch: pa.RecordBatch) -> Block:
            return Block(
                list(map(_as_text, batch.columns)), pa.arange(1, len(batch) + 1), len(batch)
            )

        with _refusing(self.name, pa.ArrowException, OSError), pq.ParquetFile(self.path) as file:
            for number, batch in enumerate(file.iter_batches(BLOCK_ROWS), 1):
                yield min(1, number * BLOCK_ROWS / file.metadata.num_rows), partial(read, batch)


def _as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
        with suppress(pa.ArrowException):
            column = pc.binary_join(column.cast(pa.list_(pa.string())), " ")
    try:
        return column.cast(pa.string()).fill_null("")
    except pa.ArrowException:  # bytes or nested values, by which nobody filters
        return pa.repeat("", len(column))


class _Spreadsheet(TableFile):
    @cached_property
    def _rows(self) -> list[Row]:
        """Of its fullest sheet."""
        import python_calamine as calamine

        with (
            _refusing(self.name, zipfile.BadZipFile, calamine.CalamineError),
            self.path.open("rb") as file,
        ):
            if zipfile.is_zipfile(self.path):
                self._check_size()
            book = calamine.load_workbook(file)
            cells = [
                book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                for name in book.sheet_names
            ]
            rows = (
                Row(n, list(map(_cell, row))) for n, row in enumerate(sorted(cells, key=len)[-1], 1)
            )
            return [row for row in rows if any(row.cells)]

    def _check_size(self) -> None:
        with zipfile.ZipFile(self.path) as archive:
            if not set(_SHEETS) & set(archive.namelist()):
                raise InputError(
                    f"{self.name} is a zip file, but no spreadsheet or WACZ. Unpack it first."
                )
            if sum(member.file_size for member in archive.infolist()) > MAX_SHEET_BYTES:
                raise InputError(f"{self.name} is too large as a spreadsheet. Save it as CSV.")

    @cached_property
    def sample(self) -> list[Row]:
        return self._rows[:SAMPLE_ROWS]

    def blocks(self, skipped: int, width: int) -> Blocks:
        rows = [Row(line - skipped, cells) for line, cells in self._rows if line > skipped]
        yield 1, partial(_from_rows, rows, width, 0)


def _cell(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
