"""From a page of a feed to new and edited posts."""

import json
from collections import Counter
from datetime import UTC, datetime
from typing import NamedTuple
from zlib import crc32

from django.db import connection

from network.formats import feeds
from network.formats.link_columns import ANCHOR
from network.formats.post_bodies import Body, Link, is_summary, read_body
from network.formats.text import printable
from network.method.addresses import Address, Rejected, parse
from network.method.blog_homes import main_host
from network.method.post_identity import Marks, fingerprint, match, with_guids

from .models import Feed, Post
from .store import Store, Values, as_mark

Source = Post.Source


class Listed(NamedTuple):
    """A page of a feed, the newest first."""

    marks: list[int]
    dates: list[float]
    digest: int  # of which posts it lists
    has_known: bool


def address_of(entry: feeds.Entry) -> Address | None:
    try:
        return parse(entry.url)
    except Rejected:
        return None


def body_values(body: Body, markup: str, source: str) -> Values:
    links = [(link.address.url, link.text, link.kind) for link in body.links]
    return {
        "source": source,
        "is_summary": source in (Source.WAITING, Source.SUMMARY),
        "links": json.dumps(links, ensure_ascii=False, separators=(",", ":")),
        "text": body.text,
        "markup": markup.replace("\x00", ""),
    }


class Posting:
    def __init__(self, store: Store, feed: Feed, page: feeds.Feed, now: datetime) -> None:
        self._store, self._feed, self._blog, self._now = store, feed, feed.blog, now
        self._entries = [e for e in page.entries if e.guid or e.url or e.title or e.content]
        self._addresses = list(map(address_of, self._entries))
        self._home = parse(self._blog.home)
        addresses = list(filter(None, self._addresses))
        self._hosts = {self._home.host, main_host(addresses) if len(addresses) > 2 else ""}
        self._pages = Counter(
            key
            for key, _ in {
                (a.key, e.guid or e.title)
                for a, e in zip(self._addresses, self._entries, strict=True)
                if a
            }
        )
        self._moment = connection.ops.adapt_datetimefield_value

    def take(self, *, is_news: bool) -> Listed:
        """`is_news` says that an unknown post has appeared since the last poll."""
        marks = with_guids(
            list(map(_marks, self._entries, self._addresses)), fingerprint(self._home.key)
        )
        places = {mark[:2]: place for place, mark in reversed(list(enumerate(marks)))}
        order = sorted(places.values())
        seen = self._store.seen(self._blog, marks) if marks else []
        found = match([marks[place] for place in order], [post for post, _ in seen])
        for place, known in zip(order, found, strict=True):
            if known is None:
                self._add(place, marks[place], is_news)
            else:
                self._edit(place, marks[place], *seen[known])
        self._store.note(self._blog, self._feed)
        names = [marks[place].guid ^ marks[place].page >> 1 for place in order]
        dates = [entry.published.timestamp() for entry in self._entries if entry.published]
        if dates[1:] and dates == sorted(dates) and dates[0] < dates[-1]:
            names, dates = names[::-1], dates[::-1]
        return Listed(names, dates, fingerprint(str(names)), any(one is not None for one in found))

    def _add(self, place: int, marks: Marks, is_news: bool) -> None:
        published = self._entries[place].published
        day = published.date() if published else self._now.date() if is_news else None
        if not self._store.collection.wants(day):
            return
        moments = {"published": published, "first_seen": self._now, "dated": published or self._now}
        values = {name: self._moment(at and at.astimezone(UTC)) for name, at in moments.items()}
        self._store.add_post(
            self._feed, self._values(place, marks) | values | {"day": day and day.isoformat()}
        )
        self._blog.posts += 1
        if day:
            month = day.isoformat()[:7]
            self._blog.months[month] = self._blog.months.get(month, 0) + 1

    def _edit(self, place: int, marks: Marks, before: Marks, post: Values) -> None:
        """Its dates stay, as some feeds give a new one at each poll."""
        if post["feed_id"] != self._feed.pk or marks._replace(published=0) == before._replace(
            published=0
        ):
            return
        values = self._values(place, marks)
        if values["is_summary"] and post["source"] in (Source.FEED, Source.PAGE):
            # What was whole stays until the page is read again.
            values = {
                name: v for name, v in values.items() if name not in ("links", "text", "markup")
            }
        self._store.edit_post(self._blog, values | {name: post[name] for name in ("id", "part_id")})

    def _values(self, place: int, marks: Marks) -> Values:
        entry, address = self._entries[place], self._addresses[place]
        # A link blog gives the page that it writes about as its post's address.
        is_own = address and (address.host in self._hosts or address.host == "feedproxy.google.com")
        is_foreign = address and not is_own
        base = self._home.url if is_foreign and entry.base == entry.url else entry.base
        body, source = read_body(entry.content, base), Source.FEED
        if address and is_foreign:
            if all(link.address.key != address.key for link in body.links):
                body.links.insert(0, Link(address, entry.title, ANCHOR))
        elif address and is_summary(entry, body, address.host):
            has_page = self._pages[address.key] == 1 and address.key != self._home.key
            source = Source.WAITING if has_page and not address.is_file else Source.FEED
            self._blog.has_summaries |= source == Source.WAITING
        fragment = entry.url.partition("#")[2][:200]
        url = address.url + f"#{printable(fragment)}" * bool(fragment) if address else ""
        return body_values(body, entry.content, source.value) | {
            "guid": marks.guid,
            "page": marks.page,
            "digest": marks.content,
            "url": url,
            "title": entry.title,
            "author": entry.author,
            "tries": 0,
            "detail": "",
        }


def _marks(entry: feeds.Entry, address: Address | None) -> Marks:
    """Some blogs tell the posts on a day's page apart by a fragment."""
    page = address.key + "".join(entry.url.partition("#")[1:]) if address else ""
    published = as_mark(entry.published and entry.published.astimezone(UTC))
    content = crc32(data := (entry.author + entry.content).encode(errors="replace")) << 24 ^ len(
        data
    )
    return Marks(
        fingerprint(entry.guid), fingerprint(page), fingerprint(entry.title), published, content
    )
