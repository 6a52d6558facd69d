"""Under which prefix a blog is declared as an actor."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from .actors import ActorRule, Kind
from .addresses import Address, Rejected, parse
from .prefixes import above

_FRONT_PAGE = re.compile(r"/(index|default)\.\w{2,5}$", re.IGNORECASE)
_rule = ActorRule()


def home_of(
    page: Address, feed: Address, site: str, posts: Sequence[Address], *, is_typed: bool
) -> Address:
    """The feed's site link, if that lies on the host of the page from which the feed was found.

    A feed that is asked for directly may stand on a feed service, and then its posts show the host.
    """
    host = (main_host(posts) or page.host) if page.key == feed.key else page.host
    own = [post for post in posts if post.host == host]
    home = _site(site, feed)
    if page.key == feed.key and home and (not posts or home.host == page.host):
        host = home.host
    if not home or home.host != host:
        # Failing that, the folder that holds all that is known of the blog.
        known = [one for one in (page, feed) if one.host == host]
        return _shared_folder([*known, *own], is_sure=feed in known and bool(own))
    # Some hosts give every blog's feed their own front page as its site.
    is_inside = is_typed and page.key != feed.key and holds(home, page) and own
    return (
        page if is_inside and all(holds(page, one) and one.key != page.key for one in own) else home
    )


def main_host(posts: Sequence[Address]) -> str:
    """The host that has most of a feed's posts, if any has."""
    counts = Counter(post.host for post in posts).most_common(1)
    return next((host for host, number in counts if 2 * number > len(posts)), "")


def holds(prefix: Address, page: Address) -> bool:
    return prefix.key in above(page, len(prefix.key))


def _site(written: str, feed: Address) -> Address | None:
    with suppress(Rejected):
        path, _, query = parse(written).url.partition("?")
        # A query that names the blog, as in `?blog=3`, is in its feed's address too.
        naming = [pair for pair in query.split("&") if pair and pair in re.split("[?&]", feed.url)]
        site = parse(f"{path}?{'&'.join(naming)}" if naming else _FRONT_PAGE.sub("/", path))
        actor = _rule.actor(site)
        if site.key != feed.key and (actor.kind is not Kind.PLATFORM or site.key != site.host):
            return site
    return None


def _shared_folder(pages: list[Address], *, is_sure: bool) -> Address:
    actor = _rule.actor(pages[0])
    if is_sure and actor.kind is not Kind.ACCOUNT:
        folders = (key for key in above(pages[0]) if "?" not in key)
        shared = next(key for key in folders if all(key in above(page) for page in pages))
        return parse(pages[0].origin + shared[len(pages[0].host) :])
    return _rule.home(actor, pages[0])


def former_home(asked: Address, reached: Address, home: Address) -> str:
    """The blog's prefix on the host that it has left, if a redirect shows that it has moved."""
    tail = asked.key[len(asked.host) :]
    has_moved = asked.host != reached.host == home.host and reached.key == reached.host + tail
    return asked.host + home.key[len(home.host) :] if has_moved else ""
