"""Dates with their time and zone, as feeds write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from dateutil import parser

FIRST_YEAR = 1990  # an earlier one is a clock that was never set

_HOURS = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "CST MDT",
    -5: "EST CDT",
    -4: "EDT AST",
    -3: "ADT BRT ART",
    0: "UT WET",
    1: "CET MET MEZ BST WEST WAT",
    2: "CEST MEST MESZ EET SAST CAT",
    3: "EEST MSK EAT",
    5: "PKT",
    5.5: "IST",
    7: "WIB ICT",
    8: "AWST HKT SGT PHT MYT",
    9: "JST KST",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_ZONES = {name: int(3600 * hours) for hours, names in _HOURS.items() for name in names.split()}
_BY_THE_BOOK = re.compile(r"(\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d(:\d\d)? (GMT|[+-]\d{4})")
# The weekday may be in any language. In `GMT+0200`, dateutil would turn the sign round.
_NOISE = re.compile(r"^[^\W\d]+\.?,|(GMT|UTC) ?(?=[+-]\d)|\(.*\)$")


def read_moment(text: str) -> datetime | None:
    """In the zone in which it was written, or else in UTC."""
    if not (moment := _read(text) if 8 <= len(text) < 80 else None):
        return None
    with suppress(ValueError):
        if FIRST_YEAR <= moment.year < 2200:
            return moment if moment.utcoffset() is not None else moment.replace(tzinfo=UTC)
    return None


def _read(text: str) -> datetime | None:
    with suppress(ValueError):
        quickly = parsedate_to_datetime if _BY_THE_BOOK.fullmatch(text) else datetime.fromisoformat
        return quickly(text)
    with suppress(ValueError, ArithmeticError):
        return parser.parse(
            _NOISE.sub("", text),
            default=datetime(1, 1, 1, tzinfo=UTC),
            tzinfos=lambda name, offset: _ZONES.get(name, 0) if offset is None else offset,
        )
    return None
