"""A quick proxy for any number of generated blogs, in a process of its own.

A blog is `b<number>.example`. Its feed has 15 posts of about 300 words and 5 links, as WordPress
writes them. `?paged=` leads back through as many pages as the server is told to have.
"""

import asyncio
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import accumulate

PAGE_POSTS = 15

_dice = random.Random(1)
WORDS = ["".join(_dice.choices("aeioubdfgklmnprst", k=_dice.randint(3, 9))) for _ in range(60_000)]
_FAME = list(accumulate(1 / (n + 1) for n in range(len(WORDS))))
_SENTENCES = [" ".join(_dice.choices(WORDS, cum_weights=_FAME, k=20)) + "." for _ in range(30_000)]
_DATES = [
    format_datetime(datetime(2021, 1, 1, tzinfo=UTC) - timedelta(days=3 * n)) for n in range(3000)
]


def _item(dice: random.Random, blog: int, number: int, blogs: int) -> str:
    url, body = f"http://b{blog}.example/2020/{number}/", []
    for _ in range(5):
        fame = dice.random() ** 3
        host = f"b{int(fame * blogs)}" if dice.random() < 0.5 else f"site{int(fame * 50_000)}"
        one, two, three = dice.choices(_SENTENCES, k=3)
        link = f'<a href="http://{host}.example/2020/{dice.randrange(99)}/">{one[:12]}</a>'
        body.append(f"<p>{one} {link} <em>{two}</em> {three}</p>")
    return (
        f"<item><title>{one[:40]}</title><link>{url}</link>"
        f"<dc:creator>Author {number % 2}</dc:creator>"
        f'<pubDate>{_DATES[number]}</pubDate><guid isPermaLink="false">{url}</guid>'
        f"<description><![CDATA[{one} [&#8230;]]]></description>"
        f"<content:encoded><![CDATA[{''.join(body)}]]></content:encoded></item>"
    )


def feed(blog: int, page: int, pages: int, blogs: int) -> bytes:
    dice, numbers = (
        random.Random(blog * 1000 + page),
        range(PAGE_POSTS * (page - 1), PAGE_POSTS * page),
    )
    older = f'<atom:link rel="next" href="?paged={page + 1}"/>' * (page < pages)
    return (
        '<?xml version="1.0" encoding="UTF-8"?><rss version="2.0" '
        'xmlns:content="http://purl.org/rss/1.0/modules/content/" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:atom="http://www.w3.org/2005/Atom">'
        f"<channel><title>Blog {blog}</title><link>http://b{blog}.example</link>{older}"
        f"{''.join(_item(dice, blog, number, blogs) for number in numbers)}</channel></rss>"
    ).encode()


async def _serve(blogs: int, pages: int) -> None:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while head := (await reader.readuntil(b"\r\n\r\n")).decode():
                _, _, host, path = head.split()[1].split("/", 3)
                status, body = 404 if path == "robots.txt" else 304, b""
                if path != "robots.txt" and "If-None-Match" not in head:
                    page = int(path.partition("=")[2] or 1)
                    status, body = 200, feed(int(host[1:].partition(".")[0]), page, pages, blogs)
                lines = (
                    f'HTTP/1.1 {status} X\r\nContent-Type: text/xml; charset=utf-8\r\nETag: "1"\r\n'
                )
                writer.write(f"{lines}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        except (asyncio.IncompleteReadError, OSError):
            writer.close()

    server = await asyncio.start_server(answer, "127.0.0.1", 0, backlog=512)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


@contextmanager
def proxy(blogs: int, pages: int = 1) -> Iterator[str]:
    command = [sys.executable, "-m", __name__, str(blogs), str(pages)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"http://127.0.0.1:{server.stdout.readline().strip()}"
        finally:
            server.kill()


def addresses(blogs: int) -> list[str]:
    return [f"http://b{number}.example/rss" for number in range(blogs)]


if __name__ == "__main__":
    asyncio.run(_serve(int(sys.argv[1]), int(sys.argv[2])))
