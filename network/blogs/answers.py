"""What a server's answer holds: a feed, a page, or the reason why it holds neither."""

from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from network.formats.feeds import Feed, NoFeed, read_feed
from network.formats.text import printable
from network.method.errors import InputError
from network.method.pages import Outcome, Page
from network.web.replies import to_page

MAX_BYTES = 20_000_000  # of a feed
MAX_ENTRIES = 10_000


class Unread(Exception):
    def __init__(self, reason: str, *, may_pass: bool = False) -> None:
        super().__init__(printable(reason)[:300])
        self.may_pass = may_pass


class NotFeed(Unread):
    """It was read, and is something else."""


class Html(NamedTuple):
    text: str
    base: str
    redirect: str  # where a meta refresh leads


def _check(page: Page) -> None:
    if page.outcome not in (Outcome.READ, Outcome.REDIRECT):
        reason = f"{page.outcome}: {page.detail}" if page.detail else page.outcome
        may_pass = page.outcome in (Outcome.UNREACHABLE, Outcome.HALTED)
        raise Unread(reason, may_pass=may_pass)


def as_feed(page: Page) -> Feed:
    _check(page)
    reply = page.reply
    try:
        feed = read_feed(reply.body, page.base, reply.headers.get("Content-Type", ""))
    except NoFeed as error:
        raise NotFeed(str(error)) from None
    except InputError as error:
        too_large = f"the feed is larger than {MAX_BYTES // 10**6} MB"
        raise Unread(too_large if reply.cut_off else str(error), may_pass=True) from None
    if len(feed.entries) > MAX_ENTRIES:
        raise Unread(f"the feed has more than {MAX_ENTRIES:,} entries")
    return feed


def as_html(page: Page, *, needs_content: bool = True) -> Html:
    """A page that scripts draw can still name its feed."""
    _check(page)
    judged = to_page(page.reply, page.base)
    if needs_content or judged.outcome is not Outcome.JAVASCRIPT:
        _check(judged)
    text = html_to_unicode(page.reply.headers.get("Content-Type", ""), page.reply.body)[1]
    return Html(text, judged.base or page.base, judged.hops[0] if judged.hops else "")
