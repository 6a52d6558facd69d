"""When a repeated crawl is due."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

# No unit is ever longer than this, a change of the clocks included.
LONGEST_HOURS = {"hours": 1, "days": 25, "weeks": 169, "months": 745}


@dataclass(frozen=True)
class Timetable:
    first_day: date
    last_day: date
    at: time
    zone: ZoneInfo
    unit: str
    every: int
    longest: int | None = None  # if it goes by heat. `every` is then the shortest interval

    @property
    def first(self) -> datetime:
        return self._moment(datetime.combine(self.first_day, self.at))

    @property
    def end(self) -> datetime:
        return self._moment(datetime.combine(self.last_day + timedelta(days=1), time.min))

    def after(self, now: datetime) -> datetime | None:
        """The next time at a fixed interval. Any that were missed are passed over."""
        surely_past = (now - self.first) // timedelta(hours=LONGEST_HOURS[self.unit] * self.every)
        start = datetime.combine(self.first_day, self.at)
        times = (self._later(start, n * self.every) for n in count(max(0, surely_past - 1)))
        return self._within(next(moment for moment in times if moment > now))

    def after_run(self, launched: datetime, heat: float | None) -> datetime | None:
        """By heat: the longest interval at 0 or if it is unknown, and the shortest at 1."""
        assert self.longest
        start = launched.astimezone(self.zone).replace(tzinfo=None)
        soonest, latest = self._later(start, self.every), self._later(start, self.longest)
        return self._within(max(self.first, latest - (latest - soonest) * (heat or 0)))

    def _later(self, start: datetime, units: int) -> datetime:
        """Hours are counted as they pass. Longer units keep the time on the clock."""
        if self.unit == "hours":
            return self._moment(start) + timedelta(hours=units)
        return self._moment(start + relativedelta(**{self.unit: units}))  # type: ignore[arg-type]

    def _moment(self, on_the_clock: datetime) -> datetime:
        """A time that summer time skips comes an hour later, and one that it repeats comes once."""
        return on_the_clock.replace(tzinfo=self.zone).astimezone(UTC)

    def _within(self, moment: datetime) -> datetime | None:
        return moment if moment < self.end else None
