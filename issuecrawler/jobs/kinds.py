"""Each app registers how its jobs are run, so that this one need not know them."""

from collections.abc import Callable

from django.utils.module_loading import import_string

_runners: dict[str, str] = {}
_nouns: dict[str, str] = {}
_chores: list[str] = []


def register(kind: str, runner: str, *, noun: str = "") -> None:
    """`runner` is the dotted path of a function that takes a `running.Work`."""
    _runners[kind], _nouns[kind] = runner, noun or kind


def noun(kind: str) -> str:
    return _nouns[kind]


def runner(kind: str) -> Callable[..., None]:
    return import_string(_runners[kind])


def at_every_tick(chore: str) -> None:
    """`chore` is the dotted path of a quick function that several ticks may call at once."""
    _chores.append(chore)


def chores() -> list[Callable[[], None]]:
    return [import_string(chore) for chore in _chores]
