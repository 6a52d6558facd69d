"""Feeds and blog pages for the loopback web, and a blogosphere whose answers are known."""

import json
import random
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape
from typing import NamedTuple

XML = {"Content-Type": "application/rss+xml"}
FIRST_DAY = datetime(2020, 1, 1, 12, tzinfo=UTC)
KINDS = ("wordpress", "paged", "archived", "blogger", "json", "summaries")
PAGE_POSTS = 4


class Post(NamedTuple):
    url: str
    title: str
    published: datetime
    targets: tuple = ()
    author: str = "Ann"

    @property
    def body(self):
        anchors = " and ".join(f'<a href="{url}">this</a>' for url in self.targets)
        return f"<p>{self.title} is the first thing to say, and there is more to it.</p><p>See {anchors}.</p>"


def post(home, number, *targets):
    """One a day."""
    return Post(
        f"{home}/2020/{number}", f"Post {number}", FIRST_DAY + timedelta(days=number), targets
    )


def item(one, *, summary=False):
    content = (
        f"<description>{escape(one.title)} is the first thing to say, and there is more…</description>"
        if summary
        else f"<content:encoded><![CDATA[{one.body}]]></content:encoded>"
    )
    return (
        f"<item><title>{escape(one.title)}</title><link>{one.url}</link><guid>{one.url}</guid>"
        f"<dc:creator>{one.author}</dc:creator><pubDate>{format_datetime(one.published)}</pubDate>{content}</item>"
    )


def rss(site, items, more="", **headers):
    body = "".join(one if isinstance(one, str) else item(one) for one in items)
    return 200, XML | headers, (
        '<?xml version="1.0"?><rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:atom="http://www.w3.org/2005/Atom">'
        f"<channel><title>Blog at {site}</title><link>{site}</link>{more}{body}</channel></rss>"
    )  # fmt: skip


def atom(site, posts, more=""):
    entries = "".join(
        f'<entry><id>tag:{one.url}</id><title>{one.title}</title><link rel="alternate" href="{one.url}"/>'
        f"<published>{one.published.isoformat()}</published><author><name>{one.author}</name></author>"
        f'<content type="html">{escape(one.body)}</content></entry>'
        for one in posts
    )
    return (
        200,
        XML,
        f'<feed xmlns="http://www.w3.org/2005/Atom"><link href="{site}"/>{more}{entries}</feed>',
    )


def json_feed(site, posts, older):
    items = [
        {"id": one.url, "url": one.url, "title": one.title, "content_html": one.body, "date_published": one.published.isoformat()}
        for one in posts
    ]  # fmt: skip
    feed = {"version": "https://jsonfeed.org/version/1.1", "home_page_url": site, "items": items}
    return (
        200,
        {"Content-Type": "application/json"},
        json.dumps(feed | ({"next_url": older} if older else {})),
    )


def page(feed, body=""):
    """With all that stands around a post, and links there to a blog that no post cites."""
    return (
        f'<html><head><link rel="alternate" type="application/rss+xml" href="{feed}"></head><body>'
        '<div id="top"><a href="http://decoy.org/">Home</a></div>'
        f'<div id="main"><h1>A title</h1><div class="entry-content">{body}</div>'
        '<div id="comments"><p>A comment that is much longer than the post itself, as they so often are, and that goes on '
        'and on without coming to any point, and then has <a href="http://decoy.org/c">a link</a> of its own as well.</p></div></div>'
        '<div class="sidebar"><ul><li><a href="http://decoy.org/">Blogroll</a></ul></div>'
        '<footer><a href="http://decoy.org/f">Powered by</a></footer>'
    )


def publish(web, home, posts, kind="wordpress"):
    """Put a blog on the web, with its newest post first."""
    key, posts = (
        home.removeprefix("http://"),
        sorted(posts, key=lambda one: one.published, reverse=True),
    )
    path = {"wordpress": "/feed", "summaries": "/feed", "blogger": "/feeds/posts/default"}.get(
        kind, "/index.xml"
    )
    web.pages[key] = page(home + path)
    web.pages |= {one.url.removeprefix("http://"): page(home + path, one.body) for one in posts}
    for number, start in enumerate(range(0, len(posts), PAGE_POSTS), 1):
        some, has_more = posts[start : start + PAGE_POSTS], start + PAGE_POSTS < len(posts)
        query, older = f"?p={number}", f"{home}{path}?p={number + 1}" * has_more
        if kind in ("wordpress", "summaries"):
            items = [item(one, summary=kind == "summaries") for one in some]
            query, answer = (
                f"?paged={number}",
                rss(home, items, "<generator>https://wordpress.org/?v=6</generator>"),
            )
        elif kind == "blogger":
            total = f'<totalResults xmlns="http://a9.com/-/spec/opensearchrss/1.0/">{len(posts)}</totalResults>'
            query, answer = f"?start-index={start + 1}", atom(home, some, total)
        elif kind == "json":
            answer = json_feed(home, some, older)
        else:
            relation = "next" if kind == "paged" else "prev-archive"
            answer = atom(home, some, f'<link rel="{relation}" href="{older}"/>' * has_more)
        web.pages[key + path + query * (number > 1)] = answer


class Blogosphere:
    """Blogs of every kind, a third of them on one host, that cite each other and a few other sites."""

    def __init__(self, web, size=40, seed=1):
        dice = random.Random(seed)
        self.homes = [
            f"http://shared.org/b{n}" if n % 3 == 1 else f"http://blog{n}.org" for n in range(size)
        ]
        self.posts, self.cites = {}, {}
        for number, home in enumerate(self.homes):
            circle = dice.sample([other for other in self.homes if other != home], 3)
            targets = [
                *circle[::2],
                f"{circle[1]}/2020/{dice.randint(1, 5)}",
                f"http://news.org/{dice.randint(1, 3)}",
            ]
            self.posts[home] = [
                post(home, n, *dice.sample(targets, dice.randint(0, 2)))
                for n in range(1, dice.randint(6, 12))
            ]
            publish(web, home, self.posts[home], KINDS[number % 7 % len(KINDS)])
        web.pages |= {f"news.org/{n}": "<p>No feed here" for n in (1, 2, 3)}
        publish(web, "http://decoy.org", [post("http://decoy.org", 1)])

    def actor(self, url):
        return next(
            (home for home in self.homes if f"{url}/".startswith(f"{home}/")), "http://news.org"
        )[7:]

    def levels(self, depth):
        found = {self.homes[0][7:]: 0}
        for level in range(1, depth + 1):
            cited = {
                self.actor(url)
                for name in found
                for one in self.posts[f"http://{name}"]
                for url in one.targets
            }
            found |= dict.fromkeys(cited - found.keys() - {"news.org"}, level)
        return found

    def links(self, names):
        return sorted(
            (one.url, url)
            for name in names
            for one in self.posts[f"http://{name}"]
            for url in one.targets
        )
