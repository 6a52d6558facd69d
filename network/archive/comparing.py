"""Timelines of saved networks: of a series, or of any that are chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from django.http import FileResponse
from django.utils import timezone

from network.formats import timelines
from network.method.timeline import Moment, Timeline

from . import exports, results
from .models import SavedNetwork, Series

EXPORTS = {
    "csv": (timelines.write_table, exports.CSV),
    "gexf": (timelines.write_dynamic_gexf, exports.XML),
}


@dataclass
class Compared:
    """All get the same curation, so that an actor that was removed does not seem to have left."""

    title: str
    runs: list[SavedNetwork]
    decisions: list[dict[str, Any]]

    def timeline(self, runs: Sequence[SavedNetwork], threshold: int | None) -> Timeline:
        moments = tuple(
            Moment(results.curated(run.folder, self.decisions), run.title, label)
            for run, label in zip(runs, labels(runs), strict=True)
        )
        return _timeline(
            self.title, moments, self.runs[-1].threshold if threshold is None else threshold
        )

    def download(self, ending: str, threshold: int | None) -> FileResponse:
        (write, content_type), whole = EXPORTS[ending], self.timeline(self.runs, threshold)
        return exports.attachment(partial(write, whole), self.title, ending, content_type)


_timeline = lru_cache(maxsize=2)(Timeline)


def of_series(series: Series) -> Compared:
    runs = list(series.runs)
    return Compared(series.title, runs, runs[-1].decisions if runs else [])


def of_networks(runs: list[SavedNetwork]) -> Compared:
    decisions = {one["id"]: one for run in runs for one in run.decisions}
    return Compared("Comparison", runs, list(decisions.values()))


def labels(runs: Sequence[SavedNetwork]) -> list[str]:
    if len({run.period for run in runs} - {""}) == len(runs):
        return [run.period for run in runs]
    moments = [timezone.localtime(run.dated) for run in runs]
    for form in ("%b %Y", "%b %Y, %H:%M", "%b %Y, %H:%M:%S"):
        words = [f"{moment.day} {moment:{form}}" for moment in moments]
        if len(set(words)) == len(words):
            break
    return words
