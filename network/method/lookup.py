"""Finding a result's actor by its name, or by any spelling of any of its pages."""

from functools import cached_property

from . import domains
from .actors import Actor, ActorRule
from .addresses import Address, Rejected, parse_typed
from .prefixes import Prefixes
from .result import Result, tuples
from .wrappers import unwrap


class Lookup:
    def __init__(self, result: Result) -> None:
        self._result = result

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(self._result.actors["name"].to_pylist())

    @cached_property
    def rule(self) -> ActorRule:
        return ActorRule(self._result.about.declared_actors)

    @cached_property
    def _homes(self) -> Prefixes[str]:
        """Actors that the rule does not know: an upload's nodes, and parts that were split off."""
        is_upload = self._result.about.source == "upload"
        rows = tuples(self._result.actors, "name", "home", "voice")
        homes = (
            (_address(home), name)
            for name, home, voice in rows
            if is_upload or voice.startswith("=")
        )
        return Prefixes((home, name) for home, name in reversed(list(homes)) if home)

    def current(self, name: str) -> str:
        """An actor's name after any move or merger."""
        return self._result.about.moves.get(name, name)

    def ruled(self, address: Address) -> Actor:
        return self.rule.actor(unwrap(address))

    def find(self, text: str) -> str | None:
        text = text.strip()
        if self.current(text) in self.names:
            return self.current(text)
        if not (address := _address(text)):
            return None
        name = self.current(self.ruled(address).name)
        if self._result.about.source == "dataset":  # which may be cut by host or by domain
            wider = map(self.current, (name, address.host, domains.registrable(address.host)))
            return next((one for one in wider if one in self.names), None)
        candidates = [*self._homes.holding(address), *[name] * (name in self.names)]
        # Names are prefixes, so the longest is the nearest.
        return (
            max(candidates, key=len, default=None) if "/" in name else next(iter(candidates), None)
        )


def _address(text: str) -> Address | None:
    try:
        return parse_typed(text)
    except Rejected:
        return None
