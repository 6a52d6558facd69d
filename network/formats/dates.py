"""Dates as tables write them. The time of day is left out, and the day taken as written."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from network.method.columns import by_value, each
from network.method.errors import InputError

ORDERS = {"dmy": "Day first", "mdy": "Month first"}

_TIME = r"[T ,]+\d\d?:\d\d(:[\d.]+)? ?([AaPp][Mm])? ?(Z|[A-Z]{3,4}|[+-]\d\d:?\d*)?"
_COMPACT = re.compile(r"(199\d|20\d\d)(?:(\d\d)(?:(\d\d)\d{0,9})?)?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)")
_SPREADSHEET_ZERO = date(1899, 12, 30)


def read_dates(cells: pa.Array, order: str) -> pa.Array:
    """Null for what is no date."""

    def read(values: pa.Array) -> pa.Array:
        days = pc.replace_substring_regex(values, _TIME, "")
        days = pc.replace_substring_regex(days, r"^((?:199\d|20\d\d)\d{4})\d{2,9}$", r"\1")
        return by_value(days, each(lambda text: read_date(text, order), pa.date32()))

    return by_value(cells, read)


def read_date(text: str, order: str = "") -> date | None:
    text = re.sub(_TIME, "", text).strip()
    try:
        if found := _COMPACT.fullmatch(text) or _YEAR_FIRST.fullmatch(text):
            return date(*(int(part or 1) for part in found.groups()))
        if found := _YEAR_LAST.fullmatch(text):
            day, month, year = map(int, found.groups())
            if order == "mdy" or (not order and month > 12):
                day, month = month, day
            return date(year + (0 if year > 99 else 1900 if year > 79 else 2000), month, day)
        if re.fullmatch(r"[345]\d{4}(\.\d+)?", text):
            return _SPREADSHEET_ZERO + timedelta(days=int(text[:5]))
        if re.fullmatch(r"\d{9,10}(\d{3})?", text):
            return datetime.fromtimestamp(int(text[:-3] if len(text) > 10 else text), UTC).date()
        if (
            len(text) < 50
            and re.search(r"[A-Za-z]{3}", text)
            and re.search(r"\d{4}|\d-\w{3}-\d\d", text)
        ):
            return parser.parse(
                text, default=datetime(2000, 1, 1, tzinfo=UTC), ignoretz=True
            ).date()
    except (ValueError, OverflowError):
        pass
    return None


def order_of(cells: Iterable[str], name: str) -> str:
    """Whether day or month comes first, as far as any of these dates needs that to be known."""
    dates = {
        cell: (int(m[1]), int(m[2])) for cell in cells if (m := _YEAR_LAST.match(cell.strip()))
    }
    shown = {
        "dmy" if first > 12 else "mdy"
        for first, second in dates.values()
        if max(first, second) > 12
    }
    if len(shown) > 1 or (dates and not shown):
        raise InputError(
            f"{name}: in “{next(iter(dates))}”, either the day or the month may come first. Say "
            "which, with the order of dates (--date-order dmy or mdy)."
        )
    return next(iter(shown), "")
