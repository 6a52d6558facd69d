"""A collection's blogs, authors, posts and links as tables, and its feeds as OPML."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq
from django.db.models import Count, OuterRef, Subquery

from network.formats.opml import Outline, write_opml
from network.formats.tables import as_cells, write_batches
from network.method.errors import InputError

from . import link_files
from .models import Author, Collection, Feed, Post

TABLES = ("blogs", "authors", "posts", "links")
TYPES = {
    "csv": "text/csv; charset=utf-8",
    "parquet": "application/vnd.apache.parquet",
    "opml": "text/x-opml",
}

_TEXT, _NUMBER, _MOMENT = pa.string(), pa.int64(), pa.timestamp("s", "UTC")
# Each column's title, with its field and type.
_POSTS = {
    "post_id": ("pk", _NUMBER),
    "blog": ("blog__name", _TEXT),
    "post_url": ("url", _TEXT),
    "post_title": ("title", _TEXT),
    "author_id": ("author", _NUMBER),
    "author": ("author__name", _TEXT),
    "published": ("published", _MOMENT),
    "first_seen": ("first_seen", _MOMENT),
    "text_from": ("source", _TEXT),
    "text": ("text", _TEXT),
    "html": ("markup", _TEXT),
}
_LINKS = {"line": "post_id", "source": "source", "page": "post_url", "target": "target"}
_LINKS |= {"kind": "kind", "text": "anchor_text", "date": "date"}

Batches = tuple[pa.Schema, Iterable[pa.Table]]


def check(table: str, ending: str) -> None:
    if table not in TABLES or ending not in TYPES or (ending == "opml" and table != "blogs"):
        raise InputError(
            f"{', '.join(TABLES)} can be had as .csv or .parquet, and blogs as .opml too."
        )


def write(collection: Collection, table: str, ending: str, out: BinaryIO) -> None:
    check(table, ending)
    if ending == "opml":
        return _write_opml(collection, out)
    schema, batches = {"blogs": _blogs, "authors": _authors, "posts": _posts, "links": _links}[
        table
    ](collection)
    if ending == "csv":
        out.write(codecs.BOM_UTF8)
        return write_batches(
            schema.names, (list(map(as_cells, one.columns)) for one in batches if len(one)), out
        )
    with pq.ParquetWriter(out, schema) as writer:
        for batch in batches:
            writer.write_table(batch)
    return None


def _batched(columns: dict[str, pa.DataType], rows: Iterator[tuple[Any, ...]]) -> Batches:
    schema = pa.schema(columns)
    batches = iter(lambda: list(islice(rows, 5000)), [])
    return schema, (pa.table(list(zip(*batch, strict=True)), schema=schema) for batch in batches)


def _blogs(collection: Collection) -> Batches:
    blogs = collection.blogs.filter(is_removed=False).order_by("level", "name")
    columns = dict.fromkeys(
        ("blog", "blog_url", "title", "feed_url", "feed_state", "led_by"), _TEXT
    )
    columns |= {"level": _NUMBER, "posts": _NUMBER}
    titles = [
        t
        for t in dict.fromkeys(chain.from_iterable(blogs.values_list("tags", flat=True)))
        if t not in columns
    ]
    feeds = {
        pk: rest
        for pk, *rest in collection.feeds.order_by("-pk").values_list("blog", "url", "state")
    }
    rows = (
        (
            b.name,
            b.home,
            b.title,
            *feeds.get(b.pk, ("", "")),
            b.led_by,
            b.level,
            b.posts,
            *map(b.tags.get, titles),
        )
        for b in blogs.defer("months").iterator()
    )
    return _batched(columns | dict.fromkeys(titles, _TEXT), rows)


def authors_with_posts(authors: Any) -> Any:
    counts = Post.objects.filter(author=OuterRef("pk")).values("author").annotate(n=Count("pk"))
    return authors.annotate(number=Subquery(counts.values("n"))).filter(number__gt=0)


def _authors(collection: Collection) -> Batches:
    authors = authors_with_posts(Author.objects.filter(blog__collection=collection))
    rows = authors.order_by("blog__name", "name").values_list("pk", "blog__name", "name", "number")
    return _batched(
        {"author_id": _NUMBER, "blog": _TEXT, "author": _TEXT, "posts": _NUMBER}, rows.iterator()
    )


def _posts(collection: Collection) -> Batches:
    posts = Post.objects.order_by("pk").values_list(*(field for field, _ in _POSTS.values()))
    rows = (
        row
        for part in collection.parts.order_by("pk")
        for row in posts.filter(part=part).iterator()
    )
    return _batched({title: kind for title, (_, kind) in _POSTS.items()}, rows)


def _links(collection: Collection) -> Batches:
    kinds = {"post_id": _NUMBER, "date": pa.date32()}
    schema = pa.schema({title: kinds.get(title, _TEXT) for title in _LINKS.values()})
    tables = link_files.tables(collection, *_LINKS)
    return schema, (table.rename_columns(schema.names).cast(schema) for table in tables)


def _write_opml(collection: Collection, out: BinaryIO) -> None:
    feeds = collection.feeds.exclude(state=Feed.State.DOUBLE).order_by("blog__name", "pk")
    rows = feeds.values_list("blog__title", "blog__name", "url", "blog__home", "blog__tags")
    outlines = (
        Outline(title or name, url, home, tags.get("folder", ""))
        for title, name, url, home, tags in rows.iterator()
    )
    write_opml(collection.title, outlines, out)
