"""Posts, and what they cite."""

import json
from collections import Counter
from typing import Any
from urllib.parse import urlencode

import pyarrow.compute as pc
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.db.models.functions import Substr
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from issuecrawler.accounts.privileges import Privilege, Request, needs
from network.archive.models import SavedNetwork
from network.method.keywords import Choices
from network.method.post_identity import fingerprint

from .. import citations
from ..forms import SearchForm
from ..models import Collection, Post, WordCount
from ..search import Search
from .collections import chart, own_collection

PAGE_POSTS, PAGE_ROWS = 25, 100
MAX_PAGES = 400


def listed(ids: list[int]) -> QuerySet[Post]:
    posts = (
        Post.objects.filter(pk__in=ids).select_related("blog", "author").order_by("-dated", "-pk")
    )
    shown = (
        "collection",
        "title",
        "url",
        "published",
        "dated",
        "is_summary",
        "blog__name",
        "blog__collection",
        "author__name",
    )
    return posts.only(*shown).annotate(beginning=Substr("text", 1, 300))


@needs(Privilege.CRAWL)
def posts(request: Request, pk: int) -> HttpResponse:
    collection, form = own_collection(request, pk), SearchForm(request.GET)
    search, asked = form.search, request.GET.get("page", "1")
    number = min(MAX_PAGES, max(1, int(asked[:9]))) if asked.isdecimal() else 1
    ids, moments = search.find(collection, number * PAGE_POSTS + 1) if form.is_valid() else ([], [])
    ids = ids[(number - 1) * PAGE_POSTS :]
    context = {
        "collection": collection,
        "tab": "posts",
        "form": form,
        "is_search": search != Search(),
        "posts": listed(ids[:PAGE_POSTS]),
        "found": None if moments is None else len(moments),
        "chart": chart(Counter(f"{moment.year}-{moment.month:02}" for moment in moments or ())),
        "before": number - 1,
        "after": number + 1 if len(ids) > PAGE_POSTS and number < MAX_PAGES else 0,
    }
    return render(request, "blogs/posts.html", context)


@needs(Privilege.CRAWL)
def post(request: Request, pk: int, number: int) -> HttpResponse:
    collection = own_collection(request, pk)
    found = get_object_or_404(
        Post.objects.select_related("blog", "author"), collection=pk, pk=number
    )
    context = {
        "collection": collection,
        "tab": "posts",
        "post": found,
        "paragraphs": found.text.splitlines(),
        "links": json.loads(found.links),
    }
    return render(request, "blogs/post.html", context)


def ranked(collection: Collection, name: str) -> Any:
    """The most cited "sites" or "posts", or the "candidates": the sites that are no blog yet."""
    table = citations.ranking(collection, "posts" if name == "posts" else "sites")
    if table is not None and name == "candidates":
        return table.filter(pc.invert(table["is_blog"]))
    return table


@needs(Privilege.CRAWL)
def cited(request: Request, pk: int, name: str) -> HttpResponse:
    collection = own_collection(request, pk)
    table = ranked(collection, name)
    page = Paginator(range(len(table or ())), PAGE_ROWS).get_page(request.GET.get("page"))
    rows = table.slice(max(0, page.start_index() - 1), PAGE_ROWS).to_pylist() if table else []
    if name == "posts":
        blogs = collection.blogs.filter(name__in={row["actor"] for row in rows})
        pages = {fingerprint(row["cited"]): row for row in rows}
        known = Post.objects.filter(
            blog__in=list(blogs.values_list("pk", flat=True)), page__in=pages
        )
        for one in known.only("collection", "page", "title"):
            pages[one.page]["post"] = one
    tab = "candidates" if name == "candidates" else "cited"
    context = {"collection": collection, "tab": tab, "name": name, "page": page, "rows": rows}
    return render(request, "blogs/cited.html", context)


def posts_of_edge(
    request: HttpRequest, saved: SavedNetwork, source: str, target: str
) -> dict[str, Any]:
    """The evidence for an edge between two keywords."""
    found: dict[str, Any] = {"template": "blogs/edge.html"}
    if count := WordCount.objects.filter(network=saved).select_related("collection").first():
        choices = Choices.from_json(count.choices)
        search = Search(f'"{source}" "{target}"', since=choices.since, until=choices.until)
        query = urlencode({name: value for name, value in vars(search).items() if value})
        found["posts"] = listed(search.find(count.collection, 10).ids)
        found["search"] = f"{count.collection.get_absolute_url()}posts/?{query}"
    return found
