"""From any page of a blog to its feed. Every answer is remembered."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from django.db.models import Sum
from django.utils import timezone

from network.formats import feeds
from network.formats.html import offered_feeds, parse_html
from network.method import wrappers
from network.method.addresses import Address, Rejected, parse, prefix_name
from network.method.blog_homes import former_home, home_of, main_host
from network.method.post_identity import fingerprint
from network.method.prefixes import above
from network.method.settings import Settings
from network.method.targets import SHORT_LINK, Targets
from network.web.tours import Reached, Tour, follow

from .answers import NotFeed, Unread, as_feed, as_html
from .models import Blog, Feed, Lead, Post
from .polling import Polling
from .posting import address_of
from .store import Store

# A snowball gives up on a host after this many pages in vain. Each new blog earns more.
TRIES_ON_A_HOST, TRIES_FOR_A_BLOG = 100, 10
FEEDS_TRIED = 3  # of those that a page offers
MAX_HOME = 500


class Found(NamedTuple):
    page: Address  # that names the feed, or is the feed
    asked: Address  # for the feed
    reached: Reached
    feed: feeds.Feed


class Elsewhere(Exception):
    """A lead goes to a host that is another piece's. It waits until the pieces are done."""


class Discovery:
    def __init__(
        self, store: Store, polling: Polling, owns: Callable[[str], bool] = lambda host: True
    ) -> None:
        self._owns = owns
        self._store, self._polling, self._collection = store, polling, store.collection
        self._targets = Targets(Settings())
        blogs = self._collection.blogs.values_list("home", "name", "is_removed")
        self._names = {parse(home).key: name for home, name, _ in blogs.iterator()}
        self.size = blogs.filter(is_removed=False).count()
        worth = self._collection.leads.values_list("host").annotate(Sum("worth"))
        self._worth = Counter(dict(worth))

    def is_worth_asking(self, address: Address) -> bool:
        """Whether a cited page may show a blog that is not known yet."""
        if self._is_barred(address) or self._worth[address.host] <= -TRIES_ON_A_HOST:
            return False
        if home := next((key for key in above(address) if key in self._names), None):
            # A blog can stand inside another's prefix, but not at its dates or its posts.
            rest = address.key[len(home) :]
            if rest[:1] != "/" or rest.split("/")[1].isdecimal() or self._is_post(home, address):
                return False
        return not self._answer(address)

    def _is_barred(self, address: Address) -> bool:
        target = self._targets.of(address)
        is_void = target.void not in ("", SHORT_LINK) or wrappers.is_gate(address)
        is_file = address.is_file and not address.key.endswith((".xml", ".rss", ".atom", ".json"))
        return bool(target.exclusions) or target.actor.closed or is_void or is_file

    def _is_post(self, home: str, address: Address) -> bool:
        blogs = self._collection.blogs.filter(name=self._names[home])
        return Post.objects.filter(blog__in=blogs, page=fingerprint(address.key)).exists()

    def _lead(self, address: Address) -> Lead | None:
        key = fingerprint(address.key)
        return self._store.leads.get(key) or self._collection.leads.filter(key=key).first()

    def _answer(self, address: Address) -> Lead | None:
        """A failure is an answer only within the run that met it."""
        lead, begun = self._lead(address), self._collection.begun
        if (
            not lead
            or not lead.asked
            or (lead.state == Lead.State.FAILED and begun and lead.asked < begun)
        ):
            return None
        return lead

    def examine(self, leads: Iterable[Lead]) -> Tour[None]:
        """One host's, one after another: a blog that is found need not be looked for again."""
        for lead in leads:
            address = parse(lead.url)
            if not lead.is_given and not self.is_worth_asking(address):
                continue
            visited, is_new = list[Address](), False
            try:
                found = yield from self._search(address, lead, visited)
                size = self.size
                name = found if isinstance(found, str) else self._adopt(lead, found)
                is_new, state, detail = self.size > size, Lead.State.BLOG.value, ""
                if not is_new or address.host != visited[1].host:
                    self._store.later(partial(self._merge, lead, name, address, visited[1]))
                del found
            except Elsewhere:
                continue
            except Unread as error:
                state, detail, name = _state(error), str(error), ""
            own = self._own_row(lead)
            others = {one.key: one for one in visited if one.key != address.key}.values()
            for answer in filter(None, (own, *map(self._other_row, others))):
                self._note(answer, state, detail, name)
            self._note_worth(own, is_new=is_new)
            yield None

    def _note(self, lead: Lead, state: str, detail: str, name: str = "") -> None:
        lead.state, lead.detail, lead.blog_name, lead.asked = state, detail, name, timezone.now()
        self._store.note(lead)

    def _own_row(self, lead: Lead) -> Lead:
        return lead if lead.pk else self._lead(parse(lead.url)) or lead

    def _other_row(self, address: Address) -> Lead | None:
        """For a page that was met on the way. One that waits for its own turn keeps it."""
        if lead := self._lead(address):
            return lead if lead.state == Lead.State.FAILED else None
        return new_lead(self._collection.pk, address)

    def _note_worth(self, lead: Lead, *, is_new: bool) -> None:
        worth = TRIES_FOR_A_BLOG if is_new else -(lead.state != Lead.State.FAILED or not lead.worth)
        self._worth[lead.host] += worth
        lead.worth += worth

    def _search(self, address: Address, lead: Lead, visited: list[Address]) -> Tour[Found | str]:
        """The feed, or the name of the blog that it is known to belong to."""
        try:
            return (yield from self._look_at(address, lead, visited))
        except Unread:
            if not (site := lead.known.get("site")):
                raise
            with suppress(Unread):
                return (yield from self._look_at(parse(site), lead, []))
            raise

    def _look_at(
        self, address: Address, lead: Lead, visited: list[Address], *, hops: int = 0
    ) -> Tour[Found | str]:
        reached = yield from self._reach(address, lead, visited, is_cited=not lead.is_given)
        if isinstance(reached, str):
            return reached
        assert reached.page
        with suppress(NotFeed):
            return Found(reached.address, address, reached, as_feed(reached.page))
        page, html = reached.address, as_html(reached.page, needs_content=False)
        if html.redirect and hops < 2:
            return (yield from self._look_at(parse(html.redirect), lead, visited, hops=hops + 1))
        root = parse_html(html.text)
        offers = offered_feeds(root, html.base) if root is not None else []
        del reached, html, root
        return (yield from self._try_offers(page, offers, lead, visited))

    def _try_offers(
        self, page: Address, offers: list[str], lead: Lead, visited: list[Address]
    ) -> Tour[Found | str]:
        error = Unread("it names no feed")
        for url in offers[:FEEDS_TRIED]:
            tried: list[Address] = []
            try:
                reached = yield from self._reach(asked := parse(url), lead, tried, is_cited=False)
                if isinstance(reached, str):
                    return reached
                assert reached.page
                found = Found(page, asked, reached, as_feed(reached.page))
                visited += tried
                return found
            except Rejected:
                continue
            except Unread as failure:
                error = Unread(f"its feed could not be read ({failure})", may_pass=failure.may_pass)
                self._remember(tried, failure)
        raise error

    def _remember(self, addresses: list[Address], failure: Unread) -> None:
        # What is no feed may still be a page that names one.
        for address in addresses * (not isinstance(failure, NotFeed)):
            if lead := self._other_row(address):
                self._note(lead, _state(failure), str(failure))

    def _reach(
        self, address: Address, lead: Lead, visited: list[Address], *, is_cited: bool
    ) -> Tour[Reached | str]:
        def stop(at: Address) -> object:
            if not self._owns(at.host):
                raise Elsewhere
            return (is_cited and self._is_barred(at)) or is_followed(at) or self._answer(at)

        def is_followed(at: Address) -> bool:
            return fingerprint(at.key) in self._polling.keys

        is_own = fingerprint(address.key) == lead.key
        reached = Reached(address, None, True)
        if not (lead.blog_name or is_followed(address) if is_own else stop(address)):
            reached = yield from follow(address, stop=stop)
        visited += [address, reached.address]
        if is_own and lead.blog_name:
            return lead.blog_name
        # Another tour may have got there first.
        if is_followed(reached.address):
            return self._store.blog_of_feed(fingerprint(reached.address.key))
        is_other = fingerprint(reached.address.key) != lead.key
        if is_other and (answer := self._answer(reached.address)):
            if answer.blog_name:
                return answer.blog_name
            raise Unread(answer.detail, may_pass=answer.state == Lead.State.FAILED)
        if not reached.page:
            raise Unread(f"it leads to {reached.address.host}, which is not searched")
        return reached

    def _adopt(self, lead: Lead, found: Found) -> str:
        """The name of the feed's blog, which is made if it is new."""
        key = fingerprint(found.reached.address.key)
        if not self._owns((home := _home(lead, found)).host):
            raise Elsewhere
        url = (found.reached.address if found.reached.is_permanent else found.asked).url
        feed = Feed(collection=self._collection, url=url, key=key)
        if name := self._names.get(home.key):
            if lead.is_given and not lead.level:  # a further feed, which is polled with its blog
                self._polling.keys.add(key)
                self._store.later(partial(self._add_feed, name, feed))
            return name
        feed.blog = Blog(
            collection=self._collection,
            name=prefix_name(home.url),
            home=home.url,
            title=lead.known.get("title", "")[:300] or found.feed.title,
            language=found.feed.language[:20].lower(),
            tags=lead.known.get("tags", {}),
            level=lead.level,
            led_by=lead.led_by,
        )
        self._names[home.key], self.size = feed.blog.name, self.size + 1
        self._polling.take(feed, found.reached, found.feed)
        return feed.blog.name

    def _add_feed(self, name: str, feed: Feed) -> None:
        feed.blog, feed.due = self._collection.blogs.get(name=name), timezone.now()
        feed.save()
        Blog.objects.filter(pk=feed.blog.pk).update(is_removed=False)

    def _merge(self, lead: Lead, name: str, asked: Address, reached: Address) -> None:
        """What another lead to a blog adds, whichever of them was answered first."""
        blog = self._collection.blogs.get(name=name)
        alias = "" if wrappers.is_short(asked) else former_home(asked, reached, parse(blog.home))
        blog.aliases = sorted({*blog.aliases, alias} - {""})
        blog.level, blog.led_by = min((blog.level, blog.led_by), (lead.level, lead.led_by))
        blog.tags |= lead.known.get("tags", {})
        blog.save(update_fields=["aliases", "level", "led_by", "tags"])


def _state(error: Unread) -> str:
    return Lead.State.FAILED if error.may_pass else Lead.State.NO_FEED


def new_lead(collection: int, address: Address, **fields: object) -> Lead:
    key = fingerprint(address.key)
    return Lead(collection_id=collection, key=key, url=address.url, host=address.host, **fields)


def _home(lead: Lead, found: Found) -> Address:
    posts, page = list(filter(None, map(address_of, found.feed.entries))), found.page
    if (site := lead.known.get("site")) and main_host(posts) in ("", parse(site).host):
        page = parse(site)
    feed = found.reached.address
    home = home_of(page, feed, found.feed.site, posts, is_typed=lead.is_given and not lead.level)
    if len(home.key) > MAX_HOME:
        raise Unread("its blog’s address is too long")
    return home
