"""The one way from links to networks."""

import calendar
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

import network
from network.method import rulebook
from network.method.bulk_naming import BulkNaming
from network.method.errors import InputError
from network.method.naming import Naming
from network.method.recipes import Recipe
from network.method.result import About, Result
from network.method.wording import listed

from . import database, ledger, parts
from .labelling import Labelling, label_path
from .parts import Json, Report, Source
from .selecting import Reasons, Selection
from .weighing import Weighing

MAX_PERIODS = 400
NAMES = "actors.parquet"


class Period(NamedTuple):
    number: int
    label: str
    result: Result


@contextmanager
def cut(
    sources: Sequence[Source], recipe: Recipe, folder: Path, now: datetime, report: Report
) -> Iterator[tuple[Json, Iterator[Period]]]:
    """The ledger, and the results one at a time. `folder` gets the labels."""
    folder.mkdir(parents=True, exist_ok=True)
    naming, reasons, all_parts = Naming(recipe), Reasons(), parts.parts_of(sources)
    bulk, selection = BulkNaming(naming), Selection(recipe, sources, naming, reasons)
    if any("harvest" in source.contents["roles"] for source in sources):
        report("Comparing harvests", 0)
        selection.survey(all_parts)
    labelling = Labelling(recipe, bulk, selection, reasons)
    labelling.run(all_parts, folder, report)
    parts.write(folder / NAMES, pa.table({"name": bulk.names}), plain=["name"])
    labels = [label_path(folder, number) for number in range(len(all_parts))]
    # A blog with no posts has been read. A site with no rows has not.
    has_coverage = not any("page" in source.contents["roles"] for source in sources)

    def results(weighing: Weighing, periods: list[int]) -> Iterator[Period]:
        for place, number in enumerate(periods):
            report("Weighing the edges", place / len(periods))
            own = [number] if recipe.series == "dataset" else range(len(sources))
            label, days = _period(
                recipe, number, sorted(day for n in own for day in labelling.days[n])
            )
            moments = [datetime.combine(day, time(12), UTC) for day in days] or [now]
            titles = listed([sources[n].title for n in own])
            about = About(
                "dataset",
                None,
                [],
                moments[0],
                moments[-1],
                network.__version__,
                file=titles,
                declared=recipe.declared,
                recipe=recipe.describe(),
                weight=recipe.weight,
                rules=rulebook.copy(),
            )
            yield Period(
                number,
                label or titles * bool(recipe.series),
                weighing.result(number, about, has_coverage=has_coverage),
            )

    with database.connection(folder) as query:
        weighing = Weighing(query, labels, recipe, bulk)
        if recipe.least_weight:
            weighing.drop_light_edges(reasons)
        periods = (recipe.series and weighing.periods()) or [0]
        if len(periods) > MAX_PERIODS:
            raise InputError(
                f"That makes {len(periods):,} networks, and "
                f"a series has at most {MAX_PERIODS}. Choose dates."
            )
        labelled = list(zip(all_parts, labels, strict=True))
        yield (
            ledger.draw_up(sources, labelled, reasons, selection, len(labelling.sites)),
            results(weighing, periods),
        )


def _period(recipe: Recipe, number: int, days: list[date]) -> tuple[str, list[date]]:
    """Its name, and its first and last day."""
    if not number or recipe.series not in ("month", "year"):
        return "", days
    year, month = divmod(number, 100) if recipe.series == "month" else (number, 0)
    first, last = (
        date(year, month or 1, 1),
        date(year, month or 12, calendar.monthrange(year, month or 12)[1]),
    )
    return f"{first:%b %Y}" if month else str(year), [
        max(first, recipe.since or first),
        min(last, recipe.until or last),
    ]
