from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import pytest

from network.method.timetable import Timetable


def timetable(first, at, unit, every=1, longest=None, last="2040-01-01"):
    days = date.fromisoformat(first), date.fromisoformat(last)
    return Timetable(
        *days, time.fromisoformat(at), ZoneInfo("Europe/Amsterdam"), unit, every, longest
    )


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def times(timetable, number):
    found = [utc("2000-01-01")]
    while len(found) <= number and (moment := timetable.after(found[-1])):
        found.append(moment)
    return [f"{moment:%m-%d %H:%M}" for moment in found[1:]]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        pytest.param(timetable("2027-03-21", "09:00", "weeks"), ["03-21 08:00", "03-28 07:00", "04-04 07:00"], id="the clock's time is kept"),
        pytest.param(timetable("2027-03-27", "02:30", "days"), ["03-27 01:30", "03-28 01:30", "03-29 00:30"], id="a skipped time comes later"),
        pytest.param(timetable("2027-10-30", "02:30", "days"), ["10-30 00:30", "10-31 00:30", "11-01 01:30"], id="a repeated time comes once"),
        pytest.param(timetable("2027-10-31", "01:00", "hours"), ["10-30 23:00", "10-31 00:00", "10-31 01:00"], id="hours pass evenly"),
        pytest.param(timetable("2027-01-31", "12:00", "months"), ["01-31 11:00", "02-28 11:00", "03-31 10:00"], id="a short month"),
        pytest.param(timetable("2027-01-01", "23:30", "days", last="2027-01-02"), ["01-01 22:30", "01-02 22:30"], id="the last day counts"),
    ],
)  # fmt: skip
def test_fixed_intervals(table, expected):
    assert times(table, 3) == expected


def test_times_that_were_missed_are_passed_over():
    assert timetable("2027-01-01", "09:00", "days", 2).after(utc("2031-07-01 12:00")) == utc(
        "2031-07-03 07:00"
    )


@pytest.mark.parametrize(("heat", "day"), [(None, 12), (0, 12), (0.5, 7), (0.8, 4), (1, 2)])
def test_the_hotter_a_network_the_sooner_it_is_refreshed(heat, day):
    by_heat = timetable("2027-01-01", "09:00", "days", 1, 11)

    assert by_heat.after_run(utc("2027-01-01 08:00"), heat) == utc(f"2027-01-{day:02} 08:00")
