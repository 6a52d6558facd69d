"""From a cell of a link table to its actor, by the crawler's own rules and a recipe's level."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from . import domains, platforms, wrappers
from .actors import Actor, ActorRule, Kind
from .addresses import Address, Rejected, parse_typed
from .exclusions import Exclusions
from .recipes import Recipe

WHOLE = 100  # as a depth: any part of the address may matter

_RELATIVE = re.compile(r"/(?!/)|[#?.]")
_ABSOLUTE = re.compile(r"(?i)https?:|//")
_RULES = {
    Kind.DECLARED: "the longest declared prefix that holds it",
    Kind.ACCOUNT: "an account on a known platform",
    Kind.PLATFORM: "a platform itself, as the address shows no account",
    Kind.HOST: "its host",
}


class Named(NamedTuple):
    actor: Actor | None
    reason: str = ""  # why it has none
    depth: int = 0  # how many segments of the path can change this answer on its host


def read_cell(text: str) -> Address:
    text = text.strip(" \t\r\n\xa0\ufeff\u200b\"'<>")
    if _RELATIVE.match(text):
        raise Rejected("a relative address")
    address = parse_typed(text)
    if not _ABSOLUTE.match(text):  # then `page.html` is a file, and not a host
        name = domains.hostname(address.host)
        if not domains.has_known_ending(name) and not domains.is_number(name):
            raise Rejected("a relative address")
    return address


class Naming:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self.rule = recipe, ActorRule(recipe.declared)
        self._exclusions = Exclusions(recipe.exclusions)
        self.prefixes = [*self.rule.prefixes, *map(parse_typed, recipe.exclusions)]
        self._depths: dict[str, int] = {}
        for prefix in self.prefixes:
            depth = WHOLE if "?" in prefix.key else min(WHOLE, prefix.key.count("/"))
            self._depths[prefix.host] = max(depth, self._depths.get(prefix.host, 0))
        self._of_host = lru_cache(maxsize=50_000)(self._name_host)

    def name(self, text: str) -> Named:
        try:
            address = read_cell(text)
        except Rejected as reason:
            # Cut at its third slash, `http:///b.org` has lost its host.
            return Named(None, str(reason), WHOLE * text.endswith("//"))
        return self._of_host(address.host) or self._name(address)

    def _name_host(self, host: str) -> Named | None:
        return None if self._depth(host) else self._name(Address(f"http://{host}/", host, host))

    def _name(self, written: Address) -> Named:
        address, depth = wrappers.unwrap(written), self._depth(written.host)
        actor = self.rule.actor(address)
        if reason := self._dropped(address, actor):
            return Named(None, reason, depth)
        return Named(self._at_level(address, actor), "", depth)

    def _depth(self, host: str) -> int:
        matters = wrappers.may_wrap(host) or platforms.identify(host)[1] is not None
        if self._recipe.drop_buttons:
            matters = matters or host in wrappers.SHORTENERS or wrappers.may_share(host)
        return WHOLE if matters else self._depths.get(host, 0)

    def _dropped(self, address: Address, actor: Actor) -> str:
        if self._recipe.drop_buttons:
            if wrappers.may_share(address.host) and wrappers.is_share_button(address):
                return "a share button"
            if actor.kind is not Kind.DECLARED and wrappers.is_short(address):
                return "a short link"
        rules = self._exclusions.covering(address, actor) if self._recipe.exclusions else ()
        return f"excluded by {rules[0]}" if rules else ""

    def _at_level(self, address: Address, actor: Actor) -> Actor:
        """No level renames a declared actor."""
        if self._recipe.level == "actor" or actor.kind is Kind.DECLARED:
            return actor
        name = address.host if self._recipe.level == "host" else domains.registrable(address.host)
        if name in self.rule.declared:
            return self.rule.actor(parse_typed(name))
        return Actor(name, name, domains.site(name), Kind.HOST)

    def trace(self, text: str) -> Iterator[tuple[str, str, str]]:
        """Each step from raw text to actor: its name, its outcome and the rule that applied."""
        yield "As written", text, ""
        try:
            written = read_cell(text)
        except Rejected as reason:
            yield "Rejected", "", str(reason)
            return
        yield "Address", written.url, "as a browser reads it, less any fragment or stray mark"
        if (address := wrappers.unwrap(written)) != written:
            yield "Opened", address.url, f"{written.host} wraps other addresses"
        yield "Page", address.key, "scheme, www., index files and tracking do not matter"
        actor, named = self.rule.actor(address), self.name(text)
        yield "Actor", actor.name, _RULES[actor.kind]
        if not named.actor:
            yield "Dropped", "", named.reason
            return
        if named.actor.name != actor.name:
            yield "Level", named.actor.name, f"the recipe cuts by {self._recipe.level}"
        yield "Voice", named.actor.voice.lstrip("="), "actors with one voice give authority once"
        yield "Category", self.rule.category(named.actor), "as declared, or else by its ending"
