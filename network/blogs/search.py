"""Finding posts by blog, author, date and words, with each database's own index of words."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from django.db import connection
from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from .models import Author, Collection, Post

# With more posts than this, trying the newest one by one is quicker than listing them all.
COMMON = 50_000
FEW = 5000  # up to which the posts that have some words are counted

# As in the migration that makes the index.
_VECTOR = "to_tsvector('simple', left(blogs_post.title || ' ' || blogs_post.text, 200000))"
_MATCHES = "FROM blogs_search WHERE blogs_search MATCH %s"


@dataclass(frozen=True)
class Search:
    words: str = ""  # all of them, and each phrase in quotation marks
    blog: str = ""
    author: str = ""
    since: date | None = None
    until: date | None = None

    def _posts(self, collection: Collection) -> QuerySet[Post]:
        blogs = collection.blogs.filter(name=self.blog) if self.blog else collection.blogs.all()
        if self.author:
            authors = Author.objects.filter(blog__in=blogs, name__iexact=self.author)
            posts = Post.objects.filter(
                author__in=list(authors.values_list("pk", flat=True)[:5000])
            )
        elif self.blog:
            posts = Post.objects.filter(blog=blogs.values_list("pk", flat=True).first() or 0)
        else:
            posts = Post.objects.filter(collection=collection)
        zero, last = (
            time(tzinfo=UTC),
            min(self.until or date.min, date(9000, 1, 1)) + timedelta(days=1),
        )
        if self.since:
            posts = posts.filter(dated__gte=datetime.combine(self.since, zero))
        if self.until:
            posts = posts.filter(dated__lt=datetime.combine(last, zero))
        return posts.order_by("-dated", "-pk")

    @property
    def _terms(self) -> list[str]:
        found = re.findall(r'["“]([^"“”]*)["”]|([^\s"“”]+)', self.words)
        return [term for pair in found if re.search(r"[^\W_]", term := "".join(pair))][:20]

    @property
    def _query(self) -> str:
        return " ".join(f'"{term}"' for term in self._terms)

    def posts(self, collection: Collection) -> QuerySet[Post]:
        """The newest first."""
        posts = self._posts(collection)
        if not (terms := self._terms):
            return posts
        if connection.vendor == "sqlite":
            return posts.filter(pk__in=RawSQL(f"SELECT rowid {_MATCHES}", [self._query]))
        query = " && ".join(["phraseto_tsquery('simple', %s)"] * len(terms))
        return posts.filter(RawSQL(f"{_VECTOR} @@ ({query})", terms, BooleanField()))

    def newest(self, collection: Collection, number: int) -> list[int]:
        """The ids of the first few."""
        if connection.vendor == "sqlite" and self._terms and self.hits(COMMON) == COMMON:
            window = list(self._posts(collection).values_list("pk", flat=True)[: 20 * number])
            found = []
            with connection.cursor() as cursor:
                for pk in window:
                    if cursor.execute(
                        f"SELECT 1 {_MATCHES} AND rowid = %s", [self._query, pk]
                    ).fetchone():
                        found.append(pk)
                    if len(found) == number:
                        return found
            if len(window) < 20 * number:
                return found
        return list(self.posts(collection).values_list("pk", flat=True)[:number])

    def hits(self, most: int) -> int:
        """How many posts of any collection have the words, counted up to a limit."""
        if connection.vendor != "sqlite":
            query = " && ".join(["phraseto_tsquery('simple', %s)"] * len(self._terms))
            rows, values = f"FROM blogs_post WHERE {_VECTOR} @@ ({query})", self._terms
        else:
            rows, values = _MATCHES, [self._query]
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT count(*) FROM (SELECT 1 {rows} LIMIT {most:d}) AS hits", values)
            return cursor.fetchone()[0]

    def moments(self, collection: Collection) -> list[datetime] | None:
        """The dates of all that are found, if those are few."""
        if self._terms and not (self.blog or self.author) and self.hits(COMMON) == COMMON:
            return None
        found = list(self.posts(collection).values_list("dated", flat=True)[: FEW + 1])
        return found if len(found) <= FEW else None
