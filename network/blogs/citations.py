"""What a collection's posts cite, ranked by distinct citing blogs."""

import tempfile
from collections.abc import Collection as Some
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from network.datasets import database, parts
from network.method import wrappers
from network.method.actors import ActorRule, Declared
from network.method.addresses import Address, parse
from network.method.result import tuples

from . import link_files
from .models import Collection

RANKED = 10_000
PAGES_OF_A_CANDIDATE = 20

_COUNTS = "count(DISTINCT blog) AS blogs, count(*) AS links"
_RANKINGS = {
    "sites": f"SELECT actor, {_COUNTS}, bool_or(is_blog) AS is_blog FROM links GROUP BY actor",
    "posts": f"""SELECT cited, min(actor) AS actor, min(target) AS url, {_COUNTS} FROM links
                 WHERE is_blog AND cited <> actor GROUP BY cited""",
}
# Each site's best page comes first, then each site's second, and so on.
_LEADS = """
    WITH citing AS (FROM links WHERE level < $level),
    sites AS (SELECT actor, count(DISTINCT blog) AS blogs FROM citing GROUP BY actor),
    pages AS (SELECT cited, actor, min(target) AS url, count(DISTINCT blog) AS blogs,
              min(place) AS citer FROM citing GROUP BY cited, actor)
    SELECT actor, url, citer, row_number() OVER (
        PARTITION BY actor ORDER BY citer >> 32, pages.blogs DESC, cited) AS turn
    FROM pages JOIN sites USING (actor) ORDER BY turn, sites.blogs DESC, actor"""
_CHOSEN_LEADS = f"""FROM ({_LEADS}) WHERE actor IN $actors AND turn <= {PAGES_OF_A_CANDIDATE}
                    ORDER BY turn, actor"""
# The anchors that leave their blog. `place` ranks blogs by level and name.
_LINKS = """CREATE VIEW links AS SELECT *, actor IN (SELECT name FROM blogs) AS is_blog FROM (
    SELECT cited, target, blog, level, place, name, coalesce(owner, cited_actor) AS actor
    FROM files JOIN blogs USING (blog) LEFT JOIN owners USING (cited) WHERE kind = 'anchor'
    ) WHERE actor <> name"""


def declared(collection: Collection) -> list[Declared]:
    """Its blogs as actors. A prefix that one has left may be another's now."""
    blogs = collection.blogs.filter(is_removed=False).order_by("name").defer("months")
    found, taken = list[Declared](), set(blogs.values_list("name", flat=True))
    for blog in blogs.iterator():
        blog.aliases = [alias for alias in blog.aliases if alias not in taken]
        taken.update(blog.aliases)
        found.append(blog.declared)
    return found


@contextmanager
def _links(
    collection: Collection,
) -> Iterator[tuple[duckdb.DuckDBPyConnection, list[tuple[int, str]]]]:
    """A connection with the view `links`, and each blog's level and name."""
    rows = sorted(collection.blogs.filter(is_removed=False).values_list("level", "name", "pk"))
    blogs = pa.table(
        {
            "blog": pa.array([pk for *_, pk in rows], pa.int64()),
            "name": pa.array([name for _, name, _ in rows], pa.string()),
            "level": pa.array([level for level, *_ in rows], pa.int64()),
            "place": pa.array([row[0] << 32 | n for n, row in enumerate(rows)], pa.int64()),
        }
    )
    with database.connection(collection.path) as query:
        query.from_arrow(blogs).to_table("blogs")
        query.read_parquet(list(map(str, link_files.paths(collection)))).create_view("files")
        query.from_arrow(_owners(query, ActorRule(declared(collection)))).to_table("owners")
        query.execute(_LINKS)
        yield query, [row[:2] for row in rows]


def _owners(query: duckdb.DuckDBPyConnection, rule: ActorRule) -> pa.Table:
    """The actor of each cited page on a host where a blog's prefix changes that."""
    hosts = {
        prefix.host
        for prefix in rule.prefixes
        if prefix.host not in rule.declared or rule.divides(prefix.host)
    }
    query.from_arrow(pa.table({"host": pa.array(hosts, pa.string())})).to_table("hosts")
    pages = query.sql(
        "SELECT DISTINCT cited, cited_host FROM files SEMI JOIN hosts ON host = cited_host"
    )
    table = pages.to_arrow_table()
    names = (rule.actor(Address("", *page)).name for page in tuples(table, "cited", "cited_host"))
    return pa.table(
        {"cited": table["cited"], "owner": pa.array(names, pa.string(), size=len(table))}
    )


def rank(collection: Collection) -> None:
    """Write the rankings that the pages show."""
    if not link_files.paths(collection):
        return
    with _links(collection) as (query, _):
        for name, counts in _RANKINGS.items():
            ranked = query.sql(f"{counts} ORDER BY blogs DESC, links DESC, 1 LIMIT {RANKED}")
            parts.write(collection.path / f"{name}.ranking", ranked.to_arrow_table())


def ranking(collection: Collection, name: str) -> pa.Table | None:
    path = collection.path / f"{name}.ranking"
    return pa.table(parts.read(path)) if path.exists() else None


def cited_pages(
    collection: Collection, below_level: int, actors: Some[str] | None = None
) -> Iterator[tuple[Address, dict[str, Any]]]:
    """In the order in which a snowball tries them, each with its level and who led to it."""
    if not link_files.paths(collection):
        return
    with tempfile.TemporaryDirectory(dir=collection.path) as folder:
        with _links(collection) as (query, blogs):
            values = {"level": below_level} | ({"actors": list(actors)} if actors else {})
            leads = query.sql(_CHOSEN_LEADS if actors else _LEADS, params=values)
            leads.to_parquet(path := str(Path(folder) / "leads"))
        for batch in pq.ParquetFile(path).iter_batches(5000, columns=["url", "citer"]):
            for url, citer in tuples(batch, "url", "citer"):
                level, name = blogs[citer & 2**32 - 1]
                yield wrappers.unwrap(parse(url)), {"level": level + 1, "led_by": name}
