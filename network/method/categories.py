"""Categories of actors, and the colours in which they are shown."""

from collections.abc import Iterable
from itertools import cycle

STANDARD = {
    "gov": "#2a62b8",
    "com": "#e8b417",
    "org": "#2f9457",
    "edu": "#cf3a36",
    "other": "#8b9099",
}
_FURTHER = ("#8a56ac", "#e07b2a", "#1b9aaa", "#c4538f", "#7a5c3e", "#6f7d1c", "#27346b")


def colours(categories: Iterable[str]) -> dict[str, str]:
    """The standard categories in their order, and then a researcher's own by name."""
    own = sorted(set(categories) - STANDARD.keys())
    return STANDARD | dict(zip(own, cycle(_FURTHER)))
