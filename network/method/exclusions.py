"""Prefixes whose pages are neither counted nor read."""

from collections.abc import Iterable
from functools import lru_cache

from . import domains, platforms, rulebook
from .actors import Actor, Kind
from .addresses import Address, Rejected, parse_typed
from .errors import InputError
from .prefixes import Prefixes

GROUPS = {title: tuple(text.split()) for title, text in rulebook.EXCLUSIONS.items()}
GROUPS["Platforms themselves"] += platforms.HOSTS
DEFAULT = tuple(dict.fromkeys(prefix for group in GROUPS.values() for prefix in group))


class Exclusions:
    def __init__(self, prefixes: Iterable[str]) -> None:
        addresses = [_read(prefix) for prefix in prefixes]
        self._domains = {a.key for a in addresses if a.key == a.host}
        self._paths = Prefixes((a, a.key) for a in addresses if a.key != a.host)
        self._above = lru_cache(maxsize=20_000)(self._find_above)

    def covering(self, address: Address, actor: Actor) -> tuple[str, ...]:
        """The exclusions that hold for a page. None removes a declared actor."""
        paths = self._paths.holding(address)
        if actor.kind is Kind.DECLARED:
            # Only a part of a declared actor can be excluded, by a prefix inside it.
            inside = (f"{actor.home}/", f"{actor.home}?")
            return tuple(path for path in paths if path.startswith(inside))
        if actor.kind is Kind.ACCOUNT:
            return paths
        return paths + self._above(address.host)

    def _find_above(self, host: str) -> tuple[str, ...]:
        return tuple(name for name in _parents(host) if name in self._domains)


def _parents(host: str) -> list[str]:
    """A host and the domains above it, stopping short of a service that hosts it."""
    labels = domains.hostname(host).split(".")
    names = [".".join(labels[start:]) for start in range(len(labels) - 1)]
    if blog := domains.hosted_blog(host):
        names = [name for name in names if len(name) >= len(blog)]
    return [host, *names] if ":" in host else names


def _read(prefix: str) -> Address:
    try:
        return parse_typed(prefix)
    except Rejected as reason:
        raise InputError(f"“{prefix[:80]}” cannot be excluded: {reason}.") from None
