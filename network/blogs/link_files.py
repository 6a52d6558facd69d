"""The posts' links as Parquet, in the shape that datasets have."""

import json
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa
from django.db.models import F

from issuecrawler.jobs.running import Work
from network.datasets import parts
from network.formats.link_rows import OTHER, with_origins
from network.method import wrappers
from network.method.actors import ActorRule
from network.method.addresses import Rejected, parse
from network.method.columns import encoded

from .models import Collection, Part, Post

COLUMNS = {"blog_url": "source", "post_url": "page", "link": "target", "anchor_text": "text"}
COLUMNS |= {title: OTHER + title for title in ("post_title", "author")}

_TEXT = pa.string()
_OF_POSTS = {"line": pa.int64(), "blog": pa.int64(), "source": _TEXT, "date": pa.date32()}
_OF_POSTS |= {"page": _TEXT, OTHER + "post_title": _TEXT, OTHER + "author": _TEXT}
_OF_LINKS = ("target", "text", "kind", "cited", "cited_host", "cited_actor")
_rule = ActorRule()


def path_of(collection: Collection, part: int) -> Path:
    return collection.path / f"{part}.links"


def paths(collection: Collection) -> list[Path]:
    written = collection.parts.filter(written__gt=0).order_by("pk").values_list("pk", flat=True)
    return [path_of(collection, part) for part in written]


def stale(collection: Collection) -> list[Part]:
    return list(collection.parts.exclude(written=F("changes")).order_by("pk"))


def bring_up_to_date(collection: Collection, work: Work, only: set[int] | None = None) -> None:
    collection.path.mkdir(parents=True, exist_ok=True)
    waiting = [part for part in stale(collection) if only is None or part.pk in only]
    for place, part in enumerate(waiting):
        work.tell("Gathering the links", place / len(waiting))
        draft = collection.path / f"{work.lease.token}.draft"
        parts.write(draft, _links(part))
        # Two jobs may write a part. Under the row's lock, its number is that of the later file.
        with work.lease.held():
            Part.objects.filter(pk=part.pk).update(written=part.changes)
            draft.replace(path_of(collection, part.pk))


def tables(collection: Collection, *columns: str) -> Iterator[pa.Table]:
    """Every link as it is now, whether or not its file is up to date."""
    for part in collection.parts.order_by("pk"):
        is_written = part.written == part.changes
        table = (
            pa.table(parts.read(path_of(collection, part.pk), *columns))
            if is_written
            else _links(part)
        )
        yield table.select(columns)


def _links(part: Part) -> pa.Table:
    found = Post.objects.filter(part=part, blog__is_removed=False).order_by("pk")
    names = ("pk", "blog", "blog__home", "day", "url", "title", "author__name", "links")
    posts, links, places = list[Any](), list[Any](), list[int]()
    for pk, blog, home, day, url, title, author, written in found.values_list(*names).iterator():
        own = [(*link, *_cited(link[0])) for link in json.loads(written)]
        places += [len(posts)] * len(own)
        links += own
        posts.append((pk, blog, home, day, url or f"post {pk}", title, author or ""))
    columns = {
        name: pa.array([post[n] for post in posts], kind).take(pa.array(places, pa.int32()))
        for n, (name, kind) in enumerate(_OF_POSTS.items())
    }
    columns |= {
        name: pa.array([link[n] for link in links], _TEXT) for n, name in enumerate(_OF_LINKS)
    }
    return with_origins(columns | {"kind": encoded(columns["kind"])})


@lru_cache(maxsize=20_000)
def _cited(url: str) -> tuple[str | None, ...]:
    """The page, its host, and its actor if no blog's prefix holds it."""
    try:
        address = wrappers.unwrap(parse(url))
    except Rejected:
        return None, None, None
    return address.key, address.host, _rule.actor(address).name
