"""The actor rule: which actor a page belongs to, with its voice and category."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple, Self

from . import domains, platforms, rulebook
from .addresses import Address, Rejected, parse, parse_typed, prefix_name
from .errors import InputError
from .prefixes import Prefixes

_LANGUAGE_ROOT = re.compile(
    rf"/(?:{'|'.join(sorted(rulebook.words('languages')))})(?:[-_](?:[a-z]{{2}}|han[st]|419))?",
    re.IGNORECASE,
)


class Kind(StrEnum):
    DECLARED = "declared"
    ACCOUNT = "account"
    PLATFORM = "platform"  # a platform itself, with the content whose account does not show
    HOST = "host"


class Actor(NamedTuple):
    name: str
    home: str  # the page key of its home
    voice: str
    kind: Kind
    closed: bool = False  # an account whose links crawlers are not shown


@dataclass(frozen=True)
class Declared:
    """An actor as a researcher declares it: its prefixes as typed, and what they know of it."""

    prefixes: tuple[str, ...]
    label: str = ""
    category: str = ""
    tags: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        return cls(tuple(values["prefixes"]), values["label"], values["category"], values["tags"])


class ActorRule:
    def __init__(self, declared: Iterable[Declared] = ()) -> None:
        self.declared: dict[str, Declared] = {}
        self._homes: dict[str, Address] = {}
        owners: dict[str, tuple[Address, Actor]] = {}
        for entry in declared:
            prefixes = {typed: _read_prefix(typed) for typed in entry.prefixes}
            actor = self._declare(entry, prefixes)
            for prefix in prefixes.values():
                owner = owners.setdefault(prefix.key, (prefix, actor))[1]
                if owner.home != actor.home:
                    raise InputError(
                        f"{prefix.key} is declared for both {owner.name} and {actor.name}. "
                        "A prefix can belong to one actor only."
                    )
        self.prefixes = [prefix for prefix, _ in owners.values()]
        self._prefixes = Prefixes(owners.values())

    def _declare(self, entry: Declared, prefixes: dict[str, Address]) -> Actor:
        own = (typed for typed, at in prefixes.items() if not platforms.identify(at.host)[1])
        typed = next(own, entry.prefixes[0])
        name = prefix_name(typed)
        self.declared.setdefault(name, entry)
        self._homes.setdefault(name, prefixes[typed])
        # The mark keeps declared `b.org` apart from the voice of its undeclared subdomains.
        return Actor(name, prefixes[typed].key, f"={name}", Kind.DECLARED)

    def actor(self, address: Address) -> Actor:
        """The longest declared prefix, else the account on a platform, else the host."""
        if declared := self._prefixes.holding(address):
            return declared[0]
        platform = platforms.identify(address.host)[1]
        if platform and (account := platform.split(address.key[len(address.host) :])):
            name = address.host + account[0]
            return Actor(name, name, name, Kind.ACCOUNT, closed=not platform.readable)
        return _host_actor(address.host)

    def divides(self, host: str) -> bool:
        """Whether this host's pages can belong to more than one actor."""
        return self._prefixes.divides(host) or platforms.identify(host)[1] is not None

    def home(self, actor: Actor, cited: Address) -> Address:
        """Where to ask for an actor's home, at the origin by which it was cited if that fits."""
        home = self._homes.get(actor.name) or parse(f"https://{actor.home}")
        return parse(cited.origin + home.target) if cited.host == home.host else home

    def category(self, actor: Actor) -> str:
        if actor.kind is Kind.DECLARED and self.declared[actor.name].category:
            return self.declared[actor.name].category
        host = re.split(r"[/?]", actor.home)[0]
        is_account = platforms.identify(host)[1] and host != actor.home
        return "other" if is_account else domains.category(host)


def stands_for_home(address: Address, actor: Actor) -> bool:
    """The home itself, or the root or a language root (`/en`, `/pt-br`) of one of its hosts."""
    return address.key in (actor.home, address.host) or bool(
        _LANGUAGE_ROOT.fullmatch(address.key, len(address.host))
    )


@lru_cache(maxsize=50_000)
def _host_actor(host: str) -> Actor:
    kind = Kind.PLATFORM if platforms.identify(host)[1] else Kind.HOST
    return Actor(host, host, domains.site(host), kind)


def _read_prefix(typed: str) -> Address:
    try:
        return parse_typed(typed)
    except Rejected as reason:
        raise InputError(f"“{typed[:80]}” cannot be declared as an actor: {reason}.") from None
