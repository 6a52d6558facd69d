"""A recipe's filters on columns."""

import operator
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from network.formats.dates import read_date
from network.method.columns import by_value, each
from network.method.errors import InputError
from network.method.recipes import Filter
from network.method.wording import listed

from . import parts
from .parts import Part, Source


class ColumnFilter:
    def __init__(self, one: Filter, source: Source) -> None:
        self._test, self._value = one.test, one.value.strip()
        own, joined = source.contents["columns"], source.metadata or {"columns": []}
        titles = {title.casefold(): title for title in (*joined["columns"], *own)}
        if not (title := titles.get(one.column.strip().casefold())):
            known = listed(list(titles.values()), most=25)
            raise InputError(
                f"{source.title} has no column “{one.column}” to filter on. It has {known}."
            )
        self._column, self._joined = own.get(title), None
        if not self._column:
            self._column, table = own[joined["key"]], parts.read(source.folder / joined["file"])
            self._joined = table[""], table[title]

    def holds(self, part: Part, size: int) -> pa.Array:
        column = part.read(self._column).get(self._column, pa.repeat("", size))
        return by_value(column, self._holds)

    def _holds(self, cells: pa.Array) -> pa.Array:
        cells = pc.utf8_trim_whitespace(cells)
        if self._joined:
            cells = self._joined[1].take(pc.index_in(cells, self._joined[0])).fill_null("")
        if self._test in ("is at least", "is at most"):
            return each(self._is_in_range, pa.bool_())(cells)
        if "contain" in self._test:
            found = pc.match_substring(cells, self._value, ignore_case=True)
        else:
            found = pc.equal(pc.utf8_lower(cells), pc.utf8_lower(self._value))
        return pc.invert(found) if "not" in self._test else found

    def _is_in_range(self, cell: str) -> bool:
        """As numbers if both are numbers, as dates if both are dates, and else as text."""
        within = operator.ge if self._test == "is at least" else operator.le
        with suppress(ValueError):
            return within(float(cell), float(self._value))
        days: list[Any] = [read_date(cell), read_date(self._value)]
        if all(days):
            return within(*days)
        is_text = bool(cell) and not any(days) and not self._value[:1].isdigit()
        return is_text and within(cell.casefold(), self._value.casefold())
