"""The demo web's blogs: the same posts at every run, dated back from the present month."""

import random
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import cache
from html import escape
from typing import NamedTuple

from .pages import DATA, ORGANISATIONS

TITLE = "Blogs on the Orra barrage (fictional example)"
PAGE_POSTS = 6
_HOST = "orrablogs.example"  # that several of them share
_WORDS: dict[str, list[str]] = {camp: words.split() for camp, words in DATA["blog_words"].items()}


class Blog(NamedTuple):
    home: str
    title: str
    author: str
    camp: str
    engine: str  # "wordpress", "atom", or "summaries" for a feed that has only those


class Post(NamedTuple):
    url: str
    title: str
    published: datetime
    body: str


def _blog(number: int, town: str, camp: str) -> Blog:
    name, title = (one.format(town) for one in DATA["blog_names"][camp])
    name = name.lower().replace(" ", "")
    home = f"http://{_HOST}/{name}" if number % 9 == 4 else f"http://{name}.example"
    engine = "summaries" if number % 7 == 3 else "atom" if number % 2 else "wordpress"
    return Blog(home, title, f"The {town} editor", camp, engine)


_PLACES = [(town, camp) for town in DATA["towns"][:10] for camp in _WORDS]
BLOGS = [_blog(number, *place) for number, place in enumerate(_PLACES)]
START = BLOGS[0].home


@cache
def _posts(blog: Blog) -> list[Post]:
    """The newest first."""
    dice, day = (
        random.Random(blog.home),
        datetime.now(UTC).replace(day=1, hour=9, minute=0, second=0, microsecond=0),
    )
    others = [other for other in BLOGS if other != blog]
    pull = [
        (6 if other.camp == blog.camp else 1) / (1 + BLOGS.index(other) / 8) for other in others
    ]
    circle = [other.home for other in dice.choices(others, pull, k=8)]
    camp = [one for one in ORGANISATIONS if one.camp == blog.camp and not one.town]
    circle += [f"http://{one.name}.example/barrage" for one in dice.choices(camp, k=3)]
    posts = []
    for number in range(5 if blog.engine == "summaries" else dice.randint(10, 17), 0, -1):
        day -= timedelta(days=dice.randint(4, 36))
        a, b, c, d = dice.sample(_WORDS[blog.camp], 4)
        stray = dice.choice(_WORDS[dice.choice(list(_WORDS))])
        links = " and ".join(
            f'<a href="{url}">{word}</a>'
            for url, word in zip(dice.sample(circle, 2), ("this", "that"), strict=True)
        )
        body = (
            f"<p>What will it do to the {a} and the {b}? There is more to the {c} than to the {d}."
            f"</p><p>As for the {stray}, see {links}.</p>"
        )
        posts.append(
            Post(f"{blog.home}/{day:%Y/%m}/{number}", f"On the {a} and the {c}", day, body)
        )
    return posts


def answer(host: str, path: str, query: str) -> tuple[int, str, str] | None:
    """The status, content type and body for an address, if it is a blog's."""
    url = f"http://{host}{path}".rstrip("/")
    if not (blog := next((one for one in BLOGS if f"{url}/".startswith(f"{one.home}/")), None)):
        return None
    posts = _posts(blog)
    if url == f"{blog.home}/feed":
        number = int(page) if (page := query.partition("=")[2]).isdecimal() else 1
        if some := posts[PAGE_POSTS * (number - 1) : PAGE_POSTS * number]:
            older = number + 1 if some[-1] != posts[-1] else 0
            return (
                200,
                "application/xml",
                _atom(blog, some, older) if blog.engine == "atom" else _rss(blog, some),
            )
    elif shown := posts[:3] if url == blog.home else [post for post in posts if post.url == url]:
        return 200, "text/html", _page(blog, shown)
    return 404, "text/html", "<title>Not found</title>"


def _rss(blog: Blog, posts: list[Post]) -> str:
    def content(post: Post) -> str:
        text = f"{post.body[3:40]} […]" if blog.engine == "summaries" else post.body
        return f"<description>{escape(text)}</description>"

    items = "".join(
        f"<item><title>{post.title}</title><link>{post.url}</link><author>{blog.author}</author>"
        f"<pubDate>{format_datetime(post.published)}</pubDate>{content(post)}</item>"
        for post in posts
    )
    return (
        f'<rss version="2.0"><channel><title>{blog.title}</title><link>{blog.home}</link>'
        f"<language>en</language><generator>WordPress</generator>{items}</channel></rss>"
    )


def _atom(blog: Blog, posts: list[Post], older: int) -> str:
    entries = "".join(
        f'<entry><id>{post.url}</id><title>{post.title}</title><link href="{post.url}"/>'
        f"<updated>{post.published.isoformat()}</updated>"
        f'<content type="html">{escape(post.body)}</content></entry>'
        for post in posts
    )
    onward = f'<link rel="next" href="?page={older}"/>' * bool(older)
    return (
        f'<feed xmlns="http://www.w3.org/2005/Atom"><title>{blog.title}</title>{onward}'
        f'<link href="{blog.home}"/><author><name>{blog.author}</name></author>{entries}</feed>'
    )


def _page(blog: Blog, posts: list[Post]) -> str:
    articles = "".join(f"<article><h1>{post.title}</h1>{post.body}</article>" for post in posts)
    blogroll = "".join(f'<li><a href="{other.home}">{other.title}</a>' for other in BLOGS[:12])
    return (
        f"<!doctype html><title>{blog.title}</title>"
        f'<link rel="alternate" type="application/rss+xml" href="{blog.home}/feed/">'
        f"<header>A fictional blog</header>{articles}<aside><ul>{blogroll}</ul></aside>"
    )
