"""A round over many feeds, beside requests, feedparser and SQLite with the same threads.

Usage: python -m benchmarks.feed_round [FEEDS]

The script stores each post with its links, and has no search index, robots.txt or rankings.
Both first meet every post as new, and then every
feed as unchanged.
"""

import os
import sqlite3
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urljoin

import feedparser
import lxml.html
import requests

from network.web.fetcher import BUSY_THREADS

from . import feed_web
from .commands import run

FEEDS = int(sys.argv[1]) if sys.argv[1:] else 8500


def body(entry: feedparser.FeedParserDict) -> tuple[str, str]:
    links = lxml.html.fromstring(markup := entry.content[0].value).xpath("//a/@href")
    return markup, " ".join(urljoin(entry.link, link) for link in links)


def plain(folder: Path, proxy: str, tags: dict[str, str]) -> float:
    started, own = time.monotonic(), threading.local()

    def read(url: str) -> list[tuple[str, ...]]:
        own.session = getattr(own, "session", None) or requests.Session()
        own.session.trust_env = False
        headers = {"If-None-Match": tags[url]} if url in tags else {}
        answer = own.session.get(url, headers=headers, proxies={"http": proxy})
        tags[url] = answer.headers["ETag"]
        entries = feedparser.parse(answer.content).entries if answer.content else []
        return [(e.id, e.link, e.title, e.author, e.published, *body(e)) for e in entries]

    with (
        sqlite3.connect(folder / "plain.sqlite3") as database,
        ThreadPoolExecutor(BUSY_THREADS) as threads,
    ):
        database.execute(
            "CREATE TABLE IF NOT EXISTS posts (id PRIMARY KEY, url, title, who, day, html, links)"
        )
        for posts in threads.map(read, feed_web.addresses(FEEDS)):
            database.executemany("REPLACE INTO posts VALUES (?, ?, ?, ?, ?, ?, ?)", posts)
    return time.monotonic() - started


with tempfile.TemporaryDirectory() as name, feed_web.proxy(FEEDS) as proxy:
    folder, tags, os.environ["ISSUECRAWLER_PROXY"] = Path(name), {}, proxy
    (folder / "feeds.txt").write_text("\n".join(feed_web.addresses(FEEDS)))
    ratios = []
    for title, given in (("New posts", ["feeds.txt"]), ("Nothing new", [])):
        ours, memory = run(folder, "blogs", "collect", "Round", *given, "--delay", 0)
        ratios.append((theirs := plain(folder, proxy, tags)) / ours)
        print(f"{title}: {ours:.1f} s, {memory} MB; the script {theirs:.1f} s ({ratios[-1]:.2f}×)")
sys.exit(ratios[0] < 3)
