"""Keeping a blog up to date: its feeds, their older pages, and the pages behind its summaries."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from network.formats import feeds
from network.formats.articles import article_of
from network.formats.feed_paging import older_page
from network.formats.post_bodies import read_body
from network.method import wrappers
from network.method.addresses import Address, Rejected, parse
from network.method.feed_history import BEGINNING, DAY, History
from network.method.pages import Outcome, Page
from network.method.post_identity import fingerprint
from network.web.tours import Reached, Tour, follow

from .answers import Unread, as_feed, as_html
from .models import Blog, Feed, Post
from .posting import Listed, Posting, body_values
from .store import Store

FULL_FETCH_AFTER = 4  # answers of "not modified" in a row
DEAD_AFTER_FAILURES, DEAD_AFTER_DAYS = 8, 14
MAX_OLDER_PAGES = 5000
PAGE_TRIES = 3

_OF_A_SUMMARY = ("pk", "part", "url", "tries", "text")
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class Polling:
    def __init__(self, store: Store) -> None:
        self._store, self._span = store, store.collection.span
        followed = store.collection.feeds.exclude(state=Feed.State.DOUBLE)
        self.keys = set(followed.values_list("key", flat=True))

    def tend(self, blog: Blog, due: list[Feed], others: list[Feed]) -> Tour[None]:
        for feed in due:
            yield from self._poll(feed)
            yield None
        for feed in (*due, *others):
            if feed.older:
                yield from self._backfill(feed)
        if blog.has_summaries:
            yield from self._complete(blog)

    def _poll(self, feed: Feed) -> Tour[None]:
        def is_another(address: Address) -> bool:
            return (key := fingerprint(address.key)) != feed.key and key in self.keys

        is_wider = feed.history.note_span(*self._span)
        is_full = is_wider or feed.is_distrusted or feed.unchanged >= FULL_FETCH_AFTER
        reached = yield from follow(parse(feed.url), {} if is_full else feed.validators, is_another)
        feed.asked = timezone.now()
        self._store.note(feed)
        if not reached.page or is_another(reached.address):
            feed.state, feed.due, feed.older = Feed.State.DOUBLE, None, None
            feed.detail = f"it leads to {reached.address.url}, which is followed already"
            return
        try:
            if reached.page.outcome is Outcome.READ and reached.page.reply.status == 304:
                (history := feed.history).note_unchanged(feed.asked.timestamp())
                history.note_span(*self._span)
                feed.unchanged += 1
                self._note_answer(feed, reached, history)
            else:
                self.take(feed, reached, as_feed(reached.page))
        except Unread as error:
            _note_failure(feed, reached.page, str(error))

    def take(self, feed: Feed, reached: Reached, page: feeds.Feed) -> None:
        """The front page of a feed, just fetched."""
        assert reached.page
        feed.asked, history = timezone.now(), feed.history
        is_deep = history.note_span(*self._span) or not history.polled
        listed = Posting(self._store, feed, page, feed.asked).take(is_news=bool(history.polled))
        has_gap = history.note_poll(listed.marks, listed.dates, feed.asked.timestamp())
        headers = reached.page.reply.headers
        validators = {
            ours: headers[theirs]
            for theirs, ours in _CONDITIONS.items()
            if theirs in headers and headers[theirs].isprintable() and len(headers[theirs]) < 300
        }
        feed.is_distrusted |= (
            bool(validators) and validators == feed.validators and listed.digest != feed.digest
        )
        feed.validators, feed.digest, feed.unchanged = validators, listed.digest, 0
        if has_gap or is_deep:
            was_deep = bool(feed.older and feed.older["is_deep"])
            feed.older = {"is_deep": is_deep or was_deep, "pages": 0}
            self._turn(feed, history, page, reached.page.base, listed)
        self._note_answer(feed, reached, history)

    def _note_answer(self, feed: Feed, reached: Reached, history: History) -> None:
        self.keys.discard(feed.key)
        self.keys.add(key := fingerprint(reached.address.key))
        if reached.is_permanent and reached.address.url != feed.url:
            has_moved = key != fingerprint(parse(feed.url).key)
            feed.url, feed.moved_from = (
                reached.address.url,
                feed.url if has_moved else feed.moved_from,
            )
        feed.state = Feed.State.MOVED if feed.moved_from else Feed.State.ACTIVE
        feed.key, feed.failures, feed.detail = key, 0, ""
        feed.due = timezone.now() + timedelta(seconds=history.interval)
        self._keep(feed, history)

    def _keep(self, feed: Feed, history: History) -> None:
        feed.past, feed.has_gaps = vars(history), history.lacks(*self._span)
        self._store.note(feed)

    def _turn(
        self, feed: Feed, history: History, page: feeds.Feed, url: str, listed: Listed
    ) -> None:
        """Note how far back a page reaches, and which is next."""
        way: dict[str, Any] = feed.older or {}
        older, is_sure = (page.older, True) if way.get("is_stated") else older_page(page, url)
        if not older and (is_sure or way["pages"]):
            history.note_read_back_to(BEGINNING)
        elif listed.dates:
            history.note_read_back_to(listed.dates[-1])
        elif way["pages"] and listed.has_known and not way["is_deep"]:
            history.gaps = [gap for gap in history.gaps if gap[0] == BEGINNING]
        # A day counts as its author wrote it, which can be half a day from UTC.
        is_wanted = history.lacks(self._span[0] - DAY, self._span[1] + DAY, is_deep=way["is_deep"])
        # For WordPress, a page that is missing is the one after the last.
        may_end = not is_sure and (way["pages"] or "wordpress" in page.generator.lower())
        onward = {
            "url": older,
            "is_stated": is_sure,
            "may_end": bool(may_end),
            "digest": listed.digest,
        }
        feed.older = way | onward if older and is_wanted else None

    def _backfill(self, feed: Feed) -> Tour[None]:
        digests = set()
        while way := feed.older:
            digests.add(way["digest"])
            try:
                reached = yield from follow(parse(way["url"]))
            except Rejected:
                feed.older = None
            else:
                assert reached.page
                if not self._take_older(feed, way, reached.page, digests):
                    break
                del reached
            self._store.note(feed)
            yield None

    def _take_older(self, feed: Feed, way: dict[str, Any], answer: Page, digests: set[int]) -> bool:
        """False if it is worth another try in a later round."""
        history = feed.history
        try:
            page = as_feed(answer)
        except Unread as error:
            if way["may_end"] and answer.reply and answer.reply.status in (404, 410):
                history.note_read_back_to(BEGINNING)
            elif error.may_pass or way["pages"]:
                feed.detail = f"its older posts could not be read ({error})"
            way["failures"] = way.get("failures", 0) + 1
            feed.older = way if error.may_pass and way["failures"] < PAGE_TRIES else None
            self._keep(feed, history)
            return False
        listed = Posting(self._store, feed, page, timezone.now()).take(is_news=False)
        way["pages"] += 1
        if listed.digest in digests or way["pages"] >= MAX_OLDER_PAGES:
            feed.older = None  # its server ignores the page's number, or its pages have no end
        else:
            self._turn(feed, history, page, answer.base, listed)
        self._keep(feed, history)
        return True

    def _complete(self, blog: Blog) -> Tour[None]:
        summaries = Post.objects.filter(collection=blog.collection_id, blog=blog, is_summary=True)
        waiting = summaries.filter(source=Post.Source.WAITING).order_by("pk")
        last, has_more = 0, False
        while posts := list(waiting.filter(pk__gt=last).values_list(*_OF_A_SUMMARY)[:10]):
            last = posts[-1][0]
            for pk, part, url, tries, text in posts:
                post: dict[str, Any] = {"id": pk, "part_id": part}
                try:
                    post |= _article((yield from follow(parse(url))), blog, url, text[:200])
                except Unread as error:
                    post |= {"tries": tries + 1, "detail": str(error)}
                    may_pass = error.may_pass and tries + 1 < PAGE_TRIES
                    post |= {} if may_pass else {"source": Post.Source.SUMMARY.value}
                    has_more = has_more or may_pass
                self._store.edit_post(blog, post)
        blog.has_summaries = has_more
        self._store.note(blog)


def _article(reached: Reached, blog: Blog, url: str, teaser: str) -> dict[str, Any]:
    assert reached.page
    end, home = reached.address, parse(blog.home)
    if end.key in (home.key, end.host) or wrappers.is_gate(end) or wrappers.is_parking(end):
        raise Unread(f"it redirects to {end.key}")
    if end.host not in (home.host, parse(url).host):
        raise Unread(f"it redirects to another site, {end.host}")
    page = as_html(reached.page)
    body = read_body(markup := article_of(page.text, teaser), page.base)
    if page.redirect or not (body.text or body.links):
        raise Unread("no article was found on it")
    return body_values(body, markup, Post.Source.PAGE.value) | {"detail": ""}


def _note_failure(feed: Feed, page: Page, reason: str) -> None:
    now, history = timezone.now(), feed.history
    feed.failures, feed.detail = min(feed.failures + 1, 1000), reason
    is_long = now.timestamp() - history.polled > DEAD_AFTER_DAYS * DAY
    if (page.reply and page.reply.status == 410) or (
        is_long and feed.failures >= DEAD_AFTER_FAILURES
    ):
        feed.state, feed.due = Feed.State.DEAD, now + timedelta(days=30)
    else:
        pause = min(history.interval, 900) * 2 ** min(feed.failures, 10)
        feed.state, feed.due = Feed.State.FAILING, now + timedelta(seconds=min(pause, DAY))
