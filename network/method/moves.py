"""Actors whose home redirects, and which are therefore one with the actor where it ends."""

from . import domains
from .actors import Actor, Kind
from .addresses import Address
from .stored_web import Trail
from .targets import Target


class Moves:
    def __init__(self) -> None:
        self.now: dict[str, Actor] = {}  # former name: its actor now; replaced, never changed
        self.landings: dict[str, Address] = {}  # new name: where its former home led

    def current(self, actor: Actor) -> Actor:
        return self.now.get(actor.name, actor)

    def former_names(self, actor: Actor) -> frozenset[str]:
        return frozenset(name for name, now in self.now.items() if now == actor)

    def note(self, trail: Trail) -> bool:
        """Record the move that a page's redirects reveal, if they reveal one."""
        old, new = self.current(trail.stops[0].actor), self.current(trail.end.actor)
        homes = [s for s in trail.stops if s.key == s.actor.home and self.current(s.actor) == old]
        if old == new or not homes or trail.end.void or not _is_move(homes[0], trail.end):
            return False
        if old.kind is Kind.DECLARED:
            # Nothing renames a declared actor, so it takes in the other.
            if new.kind is Kind.DECLARED or not _can_take_in(homes[0], trail.end):
                return False
            old, new = new, old
        self.now = {name: new if now == old else now for name, now in self.now.items()}
        self.now[old.name] = new
        self.landings.setdefault(new.name, trail.end.address)
        return True


def _is_move(home: Target, end: Target) -> bool:
    if end.actor.kind is Kind.PLATFORM:
        return False
    old, new = home.host, end.host
    if domains.hosted_blog(old) and new == domains.registrable(old):
        return False  # a closed blog leads to the service that hosted it
    same_owner = Kind.ACCOUNT not in (home.actor.kind, end.actor.kind)
    return end.is_home or (same_owner and domains.site(old) == domains.site(new))


def _can_take_in(home: Target, end: Target) -> bool:
    """A section that leads back to the site around it does not become that whole site."""
    whole_host = home.key == home.host
    return whole_host or (end.is_home and end.host != home.host)
