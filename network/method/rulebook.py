"""The rules that are data, as read from `rules/`."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def _load(name: str) -> dict[str, Any]:
    with (Path(__file__).parent / "rules" / f"{name}.toml").open("rb") as file:
        return tomllib.load(file)


ADDRESSES = _load("addresses")
PLATFORMS = _load("platforms")["platform"]
EXCLUSIONS = _load("exclusions")


def words(name: str) -> frozenset[str]:
    return frozenset(ADDRESSES[name].split())


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


def copy() -> dict[str, Any]:
    """The rules that a result keeps, so that it can be checked after they have changed."""
    return {"addresses": ADDRESSES, "platforms": PLATFORMS}
