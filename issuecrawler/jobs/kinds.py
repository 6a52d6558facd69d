"""Each app registers how its jobs are run, so that this one need not know them."""

from collections.abc import Callable
from typing import NamedTuple

from django.utils.module_loading import import_string


class Kind(NamedTuple):
    runner: str  # the dotted path of a function that takes a `running.Work`
    queue: str
    noun: str
    # Whether it can make a partial result of what it had found when it ran over a budget.
    can_salvage: bool


KINDS: dict[str, Kind] = {}
_chores: list[str] = []


def register(
    kind: str, runner: str, queue: str, *, noun: str = "", can_salvage: bool = False
) -> None:
    KINDS[kind] = Kind(runner, queue, noun or kind, can_salvage)


def runner(kind: str) -> Callable[..., None]:
    return import_string(KINDS[kind].runner)


def at_every_tick(chore: str) -> None:
    """`chore` is the dotted path of a quick function that several ticks may call at once."""
    _chores.append(chore)


def chores() -> list[Callable[[], None]]:
    return [import_string(chore) for chore in _chores]
