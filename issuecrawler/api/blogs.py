import json
from dataclasses import fields
from datetime import date, datetime
from typing import Any, Literal

from django.http import HttpResponseBase
from ninja import Field, Query, Router, Schema, Status
from ninja.pagination import PageNumberPagination, paginate

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Request
from issuecrawler.jobs import tasks
from network.archive.views.manager import own_network
from network.blogs import freezing, operations, words
from network.blogs.models import Blog, Collection, Post
from network.blogs.search import Search
from network.blogs.views import collections, posts
from network.blogs.views.collections import own_collection
from network.formats import blog_lists
from network.formats.text import printable
from network.method.harvester import starting_point
from network.method.keywords import Choices, terms

from .base import PAGE_SIZE, Count, Given
from .crawls import JobState
from .datasets import DatasetState

router = Router(tags=["Blogs"])


class Collecting(Given):
    title: str | None = Field(None, max_length=200, description="A new collection needs one.")
    addresses: list[str] = Field([], description="Any page of each blog, or its feed.")
    text: str = Field("", description="Or any text, a table with tags, or OPML.")
    network: Count | None = Field(None, description="Or a saved network, for its core.")
    chosen: list[str] = Field([], description="Candidates whose blogs are to be added.")
    since: date | None = None
    until: date | None = None
    levels: int | None = Field(None, description="Of the snowball, 0 to 5.")
    max_blogs: int | None = Field(None, description="At which the snowball stops. Usually 1,000.")
    is_followed: bool | None = None


class CollectionState(Schema):
    id: int
    title: str
    state: str
    job: int | None = Field(validation_alias="job_id")
    since: date | None
    until: date | None
    levels: int
    max_blogs: int
    is_followed: bool
    next_round: datetime | None
    summary: dict[str, Any] = Field(description="Its totals, and its posts for each month.")


class FeedState(Schema):
    url: str
    state: str
    detail: str
    moved_from: str
    due: datetime | None
    gaps: list[list[float]] = Field(description="From and to, in seconds since 1970.")

    @staticmethod
    def resolve_gaps(feed: Any) -> list[list[float]]:
        return feed.history.gaps


class BlogState(Schema):
    name: str
    home: str
    title: str
    level: int
    led_by: str
    posts: int
    tags: dict[str, str]
    feeds: list[FeedState]


class PostSearch(Schema):
    words: str = Field("", max_length=500)
    blog: str = ""
    author: str = ""
    since: date | None = None
    until: date | None = None
    page: int = Field(1, ge=1, le=100)


class WordChoices(Given):
    title: str = ""
    since: date | None = None
    until: date | None = None
    skip_tag: str = ""
    language: str = Field("", description="Such as “nl”. By default, each feed’s own.")
    size: int = Choices.size
    include: list[str] = []
    only_included: bool = False
    exclude: list[str] = []
    least_posts: int = Choices.least_posts
    neighbours: int = Choices.neighbours


def _collect(request: Request, collection: Collection, given: Collecting) -> Status:
    seeds = [blog_lists.Seed(starting_point(text)) for text in given.addresses]
    seeds += blog_lists.read_seeds(printable(given.text), "The text").found
    if given.network is not None:
        seeds += operations.seeds_of(own_network(request, given.network))
    operations.keep_within(request.user, collection)
    for name in given.model_fields_set - {"addresses", "text", "network", "chosen"}:
        if (value := getattr(given, name)) is not None or name in ("since", "until"):
            setattr(collection, name, value)
    operations.permit(request.user, collection)
    tasks.enqueue(operations.collect(collection, seeds, chosen=given.chosen))
    return Status(202, collection)


@router.get("/blogs", response=list[CollectionState])
@paginate(PageNumberPagination, page_size=PAGE_SIZE)
def list_collections(request: Request) -> Any:
    """Your blog collections, the newest first."""
    return privileges.own(request.user, Collection.objects.select_related("job")).order_by("-pk")


@router.post("/blogs", response={202: CollectionState})
def create_collection(request: Request, given: Collecting) -> Status:
    """Start a collection. A snowball and following need the level Cartographer."""
    return _collect(request, Collection(owner=request.user), given)


@router.get("/blogs/{int:id}", response=CollectionState)
def collection(request: Request, id: int) -> Collection:
    """A collection. Its job says how far collecting is."""
    return own_collection(request, id)


@router.post("/blogs/{int:id}", response={202: CollectionState})
def collect(request: Request, id: int, given: Collecting) -> Status:
    """Fetch its new posts, after any changes and with any more blogs."""
    return _collect(request, own_collection(request, id), given)


@router.delete("/blogs/{int:id}", response={204: None})
def delete_collection(request: Request, id: int) -> Status:
    """Delete a collection. Its networks stay."""
    own_collection(request, id).delete()
    return Status(204, None)


@router.get("/blogs/{int:id}/blogs", response=list[BlogState])
@paginate(PageNumberPagination, page_size=PAGE_SIZE)
def list_blogs(request: Request, id: int) -> Any:
    """Its blogs by level, each with its feeds."""
    blogs = Blog.objects.filter(collection=own_collection(request, id), is_removed=False)
    return blogs.order_by("level", "name").prefetch_related("feeds")


@router.get("/blogs/{int:id}/posts")
def search_posts(request: Request, id: int, asked: Query[PostSearch]) -> list[dict[str, Any]]:
    """A hundred posts with their text and links, the newest first."""
    texts = {name: printable(getattr(asked, name)) for name in ("words", "blog", "author")}
    search = Search(since=asked.since, until=asked.until, **texts)
    ids = search.find(own_collection(request, id), asked.page * PAGE_SIZE).ids
    found = Post.objects.filter(pk__in=ids[(asked.page - 1) * PAGE_SIZE :]).order_by(
        "-dated", "-pk"
    )
    names = ("id", "url", "title", "published", "first_seen", "is_summary", "text", "links")
    return [
        {name.partition("__")[0]: value for name, value in row.items()}
        | {
            "links": [
                dict(zip(("url", "text", "kind"), one, strict=True))
                for one in json.loads(row["links"])
            ]
        }
        for row in found.values("blog__name", "author__name", *names)
    ]


@router.get("/blogs/{int:id}/cited/{what}")
def most_cited(
    request: Request, id: int, what: Literal["sites", "posts", "candidates"]
) -> list[dict[str, Any]]:
    """Ranked by distinct citing blogs. Candidates are the sites that are not collected."""
    table = posts.ranked(own_collection(request, id), what)
    return table.to_pylist() if table else []


@router.post("/blogs/{int:id}/dataset", response={202: DatasetState})
def links_as_dataset(request: Request, id: int) -> Status:
    """Its links as they are now, with its blogs declared. Once that is ready, cut it."""
    dataset = freezing.dataset_of(own_collection(request, id))
    if dataset.job and not dataset.contents:
        tasks.enqueue(dataset.job)
    return Status(202, dataset)


@router.post("/blogs/{int:id}/words", response={202: JobState})
def keyword_network(request: Request, id: int, given: WordChoices) -> Status:
    """Make a network of the keywords that appear in the same posts."""
    values = given.model_dump(include={one.name for one in fields(Choices)})
    values |= {name: terms("\n".join(values[name])) for name in ("include", "exclude")}
    values["skip_tag"] = printable(given.skip_tag)
    job = words.start(own_collection(request, id), Choices(**values), title=given.title)
    tasks.enqueue(job)
    return Status(202, job)


@router.get("/blogs/{int:id}/export/{table}/{ending}")
def export_table(
    request: Request,
    id: int,
    table: Literal["blogs", "authors", "posts", "links"],
    ending: Literal["csv", "parquet", "opml"],
) -> HttpResponseBase:
    """A whole table. Only the blogs can be had as OPML."""
    return collections.export(request, pk=id, table=table, ending=ending)
