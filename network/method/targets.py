"""From a link as written to what it cites."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from . import wrappers
from .actors import Actor, ActorRule, Kind, stands_for_home
from .addresses import Address, Rejected, parse
from .exclusions import Exclusions
from .pages import Page
from .settings import Settings

SHORT_LINK = "unresolved short link"
SHARE_BUTTON = "share button"

_FROM_ROOT = re.compile(r"/(?![/\\\s])")


@dataclass(slots=True, eq=False)
class Target:
    # A crawl keeps hundreds of thousands, so the address's fields stand here themselves.
    url: str
    key: str
    host: str
    actor: Actor  # by the actor rule alone: moves are not applied
    is_home: bool  # counted as its actor's home
    void: str  # SHORT_LINK or SHARE_BUTTON, if it cites nothing as it stands
    exclusions: tuple[str, ...]

    @property
    def address(self) -> Address:
        return Address(self.url, self.key, self.host)


class Targets:
    """Applies one crawl's rules to links, and remembers the answers that come up often."""

    def __init__(self, settings: Settings) -> None:
        self.rule = ActorRule(settings.declared)
        self._exclusions = Exclusions(settings.exclusions)
        self._written = lru_cache(maxsize=20_000)(self._resolve)

    def of(self, address: Address) -> Target:
        address = wrappers.unwrap(address)
        actor = self.rule.actor(address)
        void = ""
        if wrappers.is_share_button(address):
            void = SHARE_BUTTON
        elif actor.kind is not Kind.DECLARED and wrappers.is_short(address):
            void = SHORT_LINK
        excluded = () if void else self._exclusions.covering(address, actor)
        return Target(*address, actor, stands_for_home(address, actor), void, excluded)

    def written(self, link: str, base: str | None = None) -> Target | None:
        """What a link cites, or None if it is not the address of a web page."""
        return self._written(link, None if link.startswith(("https://", "http://")) else base)

    def _resolve(self, link: str, base: str | None) -> Target | None:
        try:
            return self.of(parse(link, base))
        except Rejected:
            return None

    def on(self, page: Page, *, skip_own: Address | None = None) -> Iterator[tuple[Target, str]]:
        """A page's links and their texts. Those plainly within `skip_own` may be left out."""
        try:
            base = parse(page.base)
        except Rejected:
            base = None
        origin = base and base.origin
        links = page.links
        if base and skip_own and self._all_within(base, skip_own):
            own = _plainly_own(base.host)
            links = [
                link for link in links if not (_FROM_ROOT.match(link[0]) or link[0].startswith(own))
            ]
        for link, text in links:
            # Menus repeat on every page of a site, and their links need only its origin.
            target = self.written(link, origin if _FROM_ROOT.match(link) else page.base)
            if target:
                yield target, text

    def _all_within(self, base: Address, page: Address) -> bool:
        host = base.host
        return host == page.host and not self.rule.divides(host) and not wrappers.may_wrap(host)


def _plainly_own(host: str) -> tuple[str, ...]:
    """Beginnings of links that cannot lead to a page on another host."""
    origins = (f"{scheme}://{www}{host}/" for scheme in ("https", "http") for www in ("", "www."))
    return *origins, "#", "javascript:", "mailto:", "tel:"
