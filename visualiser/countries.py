"""Which country an actor is in, as far as its tag or its address says. Nothing is guessed."""

import json
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from network.method import domains, platforms
from network.method.graphs import web_address

# Country codes that are sold worldwide for what they spell.
_WORLDWIDE = "ai cc co fm gg io ly me nu sh so tk to tv ws".split()  # noqa: SIM905


@cache
def countries() -> dict[str, dict[str, Any]]:
    """By ISO code: names, centre and outline. `tools/make_countries.py` makes the file."""
    return json.loads(Path(__file__).with_name("countries.json").read_text(encoding="utf-8"))


@cache
def _codes() -> dict[str, str]:
    named = ((name, code) for code, one in countries().items() for name in (code, *one["names"]))
    return {name.casefold(): code for name, code in named}


def country_of(actor: dict[str, Any]) -> str | None:
    """A tag called country decides, even where it names none."""
    for tag, value in actor["tags"]:
        if re.fullmatch(r"country([ _]?code)?", tag, re.IGNORECASE):
            return _codes().get(value.strip().casefold())
    return _country_at(actor["home"])


@lru_cache(maxsize=20_000)
def _country_at(home: str) -> str | None:
    if not (address := web_address(home)):
        return None
    # A service's address says nothing of where its users are.
    if platforms.identify(address.host)[1] or _is_hosted(address.host):
        return None
    *labels, ending = domains.registrable(address.host).split(".")
    is_local = len(labels) > 1 or ending not in _WORLDWIDE
    return _codes().get(ending) if len(ending) == 2 and is_local else None


def _is_hosted(host: str) -> bool:
    return domains.hosted_blog(host) is not None and domains.category(host) != "gov"
