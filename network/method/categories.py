"""Categories of actors, and the colours in which they are shown."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import cycle

from .errors import InputError

STANDARD = {
    "gov": "#2a62b8",
    "com": "#e8b417",
    "org": "#2f9457",
    "edu": "#cf3a36",
    "other": "#8b9099",
}
_FURTHER = ("#8a56ac", "#e07b2a", "#1b9aaa", "#c4538f", "#7a5c3e", "#6f7d1c", "#27346b")
# For groups other than categories.
PALETTE = (*(STANDARD[name] for name in ("gov", "edu", "org", "com")), *_FURTHER[:4])


def colours(categories: Iterable[str]) -> dict[str, str]:
    """The standard categories in their order, and then a researcher's own by name."""
    own = sorted(set(categories) - STANDARD.keys())
    return STANDARD | dict(zip(own, cycle(_FURTHER)))


def standard_spelling(category: str) -> str:
    """`.ORG` is the standard category `org`. A researcher's own stays as it is written."""
    plain = unicodedata.normalize("NFKC", category).strip().lower().strip(".")
    return plain if plain in STANDARD else " ".join(category.split())[:60]


def checked_colour(text: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        raise InputError("A colour is written like #2a62b8.")
    return text.lower()
