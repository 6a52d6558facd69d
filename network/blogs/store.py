"""What a job has found, kept until it is saved in one transaction.

A round saves thousands of posts a second, for which the ORM is too slow.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import F, Model

from issuecrawler.jobs.leases import Lease
from network.method.post_identity import Marks, fingerprint

from .models import Author, Blog, Collection, Feed, Lead, Part, Post

PART_POSTS = 20_000

Values = dict[str, Any]

_BLOG_FIELDS = ["posts", "months", "has_summaries"]
_FEED_FIELDS = [f.attname for f in Feed._meta.fields if not f.is_relation and not f.primary_key]
_LEAD_FIELDS = ["state", "detail", "blog_name", "worth", "asked"]


class Store:
    def __init__(self, collection: Collection, lease: Lease, piece: int = 0) -> None:
        self.collection, self._lease = collection, lease
        self._part = collection.parts.filter(posts__lt=PART_POSTS).order_by("pk")[piece:].first()
        self.parts: set[int] = set()  # that it has changed
        self.leads: dict[int, Lead] = {}
        self._blogs: dict[int, Blog] = {}
        self._feeds: dict[int, Feed] = {}
        self._new: list[tuple[Feed, Values]] = []
        self._edited: list[tuple[Blog, Values]] = []
        self._statements: list[Any] = []

    def note(self, *changed: Blog | Feed | Lead) -> None:
        """New, or changed in the fields that are a job's to write."""
        for one in changed:
            if isinstance(one, Lead):
                self.leads[one.key] = one
            elif isinstance(one, Blog):
                self._blogs[id(one)] = one
            else:
                self._feeds[id(one)] = one

    def later(self, statement: Any) -> None:
        """Call this with the next save, after the new rows are in."""
        self._statements.append(statement)

    def add_post(self, feed: Feed, values: Values) -> None:
        """`author` is a name here, as in `edit_post`."""
        self._new.append((feed, values))

    def edit_post(self, blog: Blog, values: Values) -> None:
        """`values` has its `id` and `part_id`, and what has changed."""
        self._edited.append((blog, values))

    def blog_of_feed(self, key: int) -> str:
        self.save()
        return self.collection.feeds.filter(key=key).values_list("blog__name", flat=True)[0]

    def seen(self, blog: Blog, entries: Sequence[Marks]) -> list[tuple[Marks, Values]]:
        """The blog's posts that share a guid or a page with any of some entries."""
        if not blog.posts:
            return []
        wanted = "SELECT guid, page, title, published, digest, id, part_id, feed_id, source"
        marks = {
            name: ",".join(str(int(mark)) for one in entries if (mark := getattr(one, name)))
            or "NULL"
            for name in ("guid", "page")
        }
        queries = (
            f"{wanted} FROM blogs_post WHERE blog_id = {blog.pk:d} AND {name} IN ({numbers})"
            for name, numbers in marks.items()
        )
        with connection.cursor() as cursor:
            cursor.execute(" UNION ".join(queries))
            return [
                (
                    Marks(guid, page, fingerprint(title), as_mark(published), digest),
                    dict(zip(("id", "part_id", "feed_id", "source"), rest, strict=True)),
                )
                for guid, page, title, published, digest, *rest in cursor.fetchall()
            ]

    def save(self) -> None:
        if not (self.leads or self._blogs or self._feeds or self._edited or self._statements):
            return
        with self._lease.held():
            _save(Blog, self._blogs.values(), _BLOG_FIELDS)
            _save(Feed, self._feeds.values(), _FEED_FIELDS)
            _save(Lead, self.leads.values(), _LEAD_FIELDS)
            self._save_posts()
            for statement in self._statements:
                statement()
        for waiting in (
            self.leads,
            self._blogs,
            self._feeds,
            self._new,
            self._edited,
            self._statements,
        ):
            waiting.clear()

    def _save_posts(self) -> None:
        by_blog = [*((feed.blog, values) for feed, values in self._new), *self._edited]
        _find_authors([(blog, values) for blog, values in by_blog if "author" in values])
        parts = {values.pop("part_id") for _, values in self._edited}
        for _, values in self._edited:
            _update(Post, [values])
        if self._new:
            if not self._part or self._part.posts >= PART_POSTS:
                self._part = self.collection.parts.create()
            self._part.posts += len(self._new)
            parts.add(self._part.pk)
            # The text is there once more in the index of words.
            size = sum(
                len(v["markup"]) + len(v["links"]) + 2 * len(v["text"]) + 500 for _, v in self._new
            )
            Part.objects.filter(pk=self._part.pk).update(
                posts=F("posts") + len(self._new), size=F("size") + size
            )
            ids = {"collection_id": self.collection.pk, "part_id": self._part.pk}
            _insert(
                [values | ids | {"blog_id": f.blog.pk, "feed_id": f.pk} for f, values in self._new]
            )
        self.parts |= parts
        for part in sorted(parts):
            Part.objects.filter(pk=part).update(changes=F("changes") + 1)


def as_mark(moment: Any) -> int:
    """SQLite gives moments in UTC without saying so."""
    return fingerprint(f"{moment:%Y%m%d%H%M%S}") if moment else 0


def _find_authors(posts: list[tuple[Blog, Values]]) -> None:
    names = dict.fromkeys((blog.pk, values["author"]) for blog, values in posts if values["author"])
    known = Author.objects.filter(blog__in={blog for blog, _ in names})
    ids = {(blog, name): pk for blog, name, pk in known.values_list("blog", "name", "pk")}
    new = [Author(blog_id=blog, name=name) for blog, name in names if (blog, name) not in ids]
    ids |= {(one.blog_id, one.name): one.pk for one in Author.objects.bulk_create(new)}
    for blog, values in posts:
        values["author_id"] = ids.get((blog.pk, values.pop("author")))


def _save(model: Any, things: Iterable[Model], names: list[str]) -> None:
    fields, database = [model._meta.get_field(name) for name in names], connection.cursor().db
    rows = [
        {"id": one.pk}
        | {f.column: f.get_db_prep_save(getattr(one, f.attname), database) for f in fields}
        for one in things
        if one.pk
    ]
    model.objects.bulk_create([one for one in things if not one.pk])
    _update(model, rows)


def _update(model: Any, rows: list[Values]) -> None:
    if rows:
        columns = [name for name in rows[0] if name != "id"]
        changes = ", ".join(f'"{name}" = %s' for name in columns)
        with connection.cursor() as cursor:
            cursor.executemany(
                f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %s",
                [[*map(row.__getitem__, columns), row["id"]] for row in rows],
            )


def _insert(rows: list[Values]) -> None:
    """Many rows a statement: SQLite's search index writes a segment at the end of each."""
    columns = list(rows[0])
    names, places = (
        ", ".join(f'"{name}"' for name in columns),
        f"({', '.join(['%s'] * len(columns))})",
    )
    with connection.cursor() as cursor:
        for start in range(0, len(rows), 1000):
            some = rows[start : start + 1000]
            cursor.execute(
                f"INSERT INTO blogs_post ({names}) VALUES {', '.join([places] * len(some))}",
                [row[name] for row in some for name in columns],
            )
