"""Addresses that are not what they seem: wrappers, short links, share buttons and gates."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from . import rulebook
from .addresses import Address, Rejected, parse, parse_typed

MAX_NESTING = 5

_WRAPPERS = rulebook.ADDRESSES["wrapper"]
_WRAPPING_HOST = rulebook.any_of(wrapper["host"] for wrapper in _WRAPPERS)
_SHARE_BUTTON = rulebook.any_of(rulebook.ADDRESSES["share_buttons"])
_SHARING_HOST = rulebook.any_of(
    re.split(r"(?<!\^)/|\\\?", pattern)[0]
    for pattern in rulebook.ADDRESSES["share_buttons"]
    if not pattern.startswith("[^?]")
)
_GATE = rulebook.any_of(rulebook.ADDRESSES["gates"])
_PARKING = rulebook.any_of(rulebook.ADDRESSES["parking"])
SHORTENERS = rulebook.words("shorteners")


def unwrap(address: Address) -> Address:
    """The address that a wrapper carries, found without a request; any other stays as it is."""
    for _ in range(MAX_NESTING):
        if not may_wrap(address.host) or not (rule := _wrapper(address)):
            break
        try:
            address = _open(address, rule)
        except Rejected:
            break
    return address


@lru_cache(maxsize=50_000)
def may_wrap(host: str) -> bool:
    return bool(_WRAPPING_HOST.fullmatch(host))


def _wrapper(address: Address) -> dict[str, Any] | None:
    matching = (w for w in _WRAPPERS if re.match(f"(?:{w['host']})(?:{w['path']})", address.key))
    return next(matching, None)


def _open(address: Address, rule: dict[str, Any]) -> Address:
    if "find" in rule:
        return parse(re.sub(rule["find"], rule["put"], address.url), address.origin)
    pairs = (pair.partition("=") for pair in address.url.partition("?")[2].split("&"))
    values = {name: unquote(value) for name, _, value in pairs if value}
    return parse_typed(next((values[name] for name in rule["parameters"] if name in values), ""))


def is_short(address: Address) -> bool:
    return address.host in SHORTENERS and address.key != address.host


def is_share_button(address: Address) -> bool:
    return bool(_SHARE_BUTTON.match(address.key))


def may_share(host: str) -> bool:
    """Whether this is a service with share buttons. A site's buttons to itself are left aside."""
    return bool(_SHARING_HOST.fullmatch(host))


def is_gate(address: Address) -> bool:
    """A log-in, consent or bot-check page."""
    return bool(_GATE.match(address.key))


def is_parking(address: Address) -> bool:
    return bool(_PARKING.match(address.key))
