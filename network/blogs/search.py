"""Finding posts by blog, author, date and words, with each database's own index of words."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from functools import cached_property
from typing import NamedTuple

from django.db import connection
from django.db.models import BooleanField, F, QuerySet
from django.db.models.expressions import RawSQL

from .models import Author, Collection, Post

FEW = 5000  # posts, up to which all that fit are counted
# From this many posts with some words, trying the newest one by one is quicker than listing them.
COMMON = 50_000
TRIED_FOR_EACH = 20
MANY_AUTHORS = 300  # of one name, such as "admin"

# As in the migration that makes the index. PostgreSQL would take words that are joined by marks for
# tags, hosts or paths. No word can be "~", which keeps a phrase from running on from the title.
_PLAIN = "translate(left({}, 200000), '<>&./_@:+~-', '           ')"
_WORDS = f"to_tsvector('simple', {_PLAIN})"
_VECTOR = f"({_WORDS.format('blogs_post.title')} || '~:1' || {_WORDS.format('blogs_post.text')})"
_MATCHES = "FROM blogs_search WHERE blogs_search MATCH %s"

Row = tuple[int, datetime]


class Found(NamedTuple):
    ids: list[int]  # of the newest
    moments: list[datetime] | None  # of all, if that is known


@dataclass(frozen=True)
class Search:
    words: str = ""  # all of them, and each phrase in quotation marks
    blog: str = ""
    author: str = ""
    since: date | None = None
    until: date | None = None

    def find(self, collection: Collection, number: int) -> Found:
        hits = self.hits(COMMON) if self._terms else 0
        is_cheap = hits <= FEW if self._terms else self != Search()
        most, posts = (
            max(number, (FEW + 1) * is_cheap),
            self._posts(collection, is_rare=0 < hits <= FEW),
        )
        is_common = hits == COMMON and connection.vendor == "sqlite"
        if not is_common or (rows := self._try_newest(posts, number)) is None:
            rows = list(self._with_words(posts).values_list("pk", "dated")[:most])
        moments = [moment for _, moment in rows] if len(rows) < most else None
        return Found([pk for pk, _ in rows[:number]], moments)

    def hits(self, most: int) -> int:
        """How many posts of any collection have the words, counted up to a limit."""
        rows, values = (
            (_MATCHES, [self._query])
            if connection.vendor == "sqlite"
            else (f"FROM blogs_post WHERE {self._test}", self._terms)
        )
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT count(*) FROM (SELECT 1 {rows} LIMIT {most:d}) AS hits", values)
            return cursor.fetchone()[0]

    def _posts(self, collection: Collection, *, is_rare: bool) -> QuerySet[Post]:
        """Adding 0 to a column keeps the database from going through that column's index."""
        posts = Post.objects.alias(own=F("collection") + 0, by=F("author") + 0)
        blogs = collection.blogs.filter(name=self.blog) if self.blog else collection.blogs.all()
        authors = Author.objects.filter(blog__in=blogs, name__iexact=self.author).values_list(
            "pk", flat=True
        )
        some = list(authors[:MANY_AUTHORS]) if self.author else []
        if self.author and len(some) < MANY_AUTHORS:
            posts = posts.filter(author__in=some)
        elif self.blog:
            posts = posts.filter(blog=blogs.values_list("pk", flat=True).first() or 0)
        else:
            posts = posts.filter(**{"own" if is_rare else "collection": collection.pk})
        if len(some) == MANY_AUTHORS:
            posts = posts.filter(by__in=authors)
        if self.since:
            posts = posts.filter(dated__gte=datetime.combine(self.since, time.min, UTC))
        if self.until:
            posts = posts.filter(dated__lte=datetime.combine(self.until, time.max, UTC))
        return posts.order_by("-dated", "-pk")

    @cached_property
    def _terms(self) -> list[str]:
        found = re.findall(r'["“]([^"“”]*)["”]|([^\s"“”]+)', self.words)
        return [term for pair in found if re.search(r"[^\W_]", term := "".join(pair))][:20]

    @property
    def _query(self) -> str:
        return " ".join(f'"{term}"' for term in self._terms)

    @property
    def _test(self) -> str:
        phrases = " && ".join(
            [f"phraseto_tsquery('simple', {_PLAIN.format('%s')})"] * len(self._terms)
        )
        return f"{_VECTOR} @@ ({phrases})"

    def _with_words(self, posts: QuerySet[Post]) -> QuerySet[Post]:
        if not self._terms:
            return posts
        if connection.vendor == "sqlite":
            return posts.filter(pk__in=RawSQL(f"SELECT rowid {_MATCHES}", [self._query]))
        return posts.filter(RawSQL(self._test, self._terms, BooleanField()))

    def _try_newest(self, posts: QuerySet[Post], number: int) -> list[Row] | None:
        """None if too few of them have the words."""
        window, found = list(posts.values_list("pk", "dated")[: TRIED_FOR_EACH * number]), []
        with connection.cursor() as cursor:
            for row in window:
                if cursor.execute(
                    f"SELECT 1 {_MATCHES} AND rowid = %s", [self._query, row[0]]
                ).fetchone():
                    found.append(row)
                if len(found) == number:
                    return found
        return found if len(window) < TRIED_FOR_EACH * number else None
