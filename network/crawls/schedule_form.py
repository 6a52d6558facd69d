from datetime import time, timedelta
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.utils import timezone

from issuecrawler.forms import DateInput, TimeInput
from network.method.timetable import LONGEST_HOURS

from .models import Schedule

YEARS = range(2000, 2200)


@cache
def _zones() -> list[tuple[str, str]]:
    names = available_timezones() - {"localtime", "Factory"}
    return [(name, name.replace("_", " ")) for name in sorted(names)]


class ScheduleForm(forms.Form):
    title = forms.CharField(label="Name of the series", max_length=200)
    basis = forms.ChoiceField(
        label="Start each run from",
        choices=Schedule.Basis,
        widget=forms.RadioSelect,
        help_text="The original points show how one neighbourhood changes. The core follows the "
        "issue as it drifts.",
    )
    every = forms.IntegerField(min_value=1, max_value=999)
    unit = forms.ChoiceField(choices=[(unit, unit) for unit in LONGEST_HOURS])
    longest = forms.IntegerField(
        label="Or by heat, up to",
        required=False,
        min_value=2,
        max_value=999,
        help_text="Give a longest interval here, and the one above is the shortest. The hotter the "
        "network, the sooner it is refreshed. With unknown heat, it waits the longest.",
    )
    first_day = forms.DateField(widget=DateInput)
    last_day = forms.DateField(widget=DateInput)
    at = forms.TimeField(label="Time of day", widget=TimeInput)
    time_zone = forms.ChoiceField(choices=_zones)

    def clean(self) -> None:
        values = self.cleaned_data
        for name in ("first_day", "last_day"):
            if name in values and values[name].year not in YEARS:
                self.add_error(name, f"Give a year from {YEARS[0]} to {YEARS[-1]}.")
        if values.keys() >= {"first_day", "last_day"} and values["last_day"] < values["first_day"]:
            self.add_error("last_day", "The last day comes before the first.")
        if values.get("longest") and values["longest"] <= values.get("every", 0):
            self.add_error("longest", "The longest interval must be longer than the shortest.")


def usual_values(title: str) -> dict[str, Any]:
    tomorrow = timezone.localdate() + timedelta(days=1)
    return {
        "title": title,
        "basis": Schedule.Basis.ORIGINAL,
        "every": 1,
        "unit": "weeks",
        "first_day": tomorrow,
        "last_day": tomorrow + timedelta(weeks=26),
        "at": time(3),
        "time_zone": settings.TIME_ZONE,
    }


def values_of(schedule: Schedule) -> dict[str, Any]:
    names = ScheduleForm.base_fields.keys() - {"title"}
    return {name: getattr(schedule, name) for name in names} | {"title": schedule.series.title}
