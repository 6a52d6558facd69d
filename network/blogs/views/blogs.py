"""A collection's blogs: their feeds, their coverage, and the addresses that gave none."""

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from issuecrawler.accounts.privileges import Privilege, Request, needs
from issuecrawler.forms import as_message, typed
from issuecrawler.jobs import tasks

from .. import coverage, operations
from ..exports import authors_with_posts
from ..models import TAGS, Collection, Feed, Lead
from .collections import own_collection

PAGE_ROWS = 50


def _blogs(request: Request, collection: Collection) -> Page:
    blogs = collection.blogs.filter(is_removed=False).order_by("level", "name")
    if words := typed(request, "q"):
        blogs = blogs.filter(Q(name__icontains=words) | Q(title__icontains=words))
    if (state := request.GET.get("show")) in Feed.State:
        blogs = blogs.filter(pk__in=collection.feeds.filter(state=state).values("blog"))
    elif state == "gaps":
        blogs = blogs.filter(pk__in=collection.feeds.filter(has_gaps=True).values("blog"))
    return Paginator(blogs.prefetch_related("feeds"), PAGE_ROWS).get_page(request.GET.get("page"))


@needs(Privilege.CRAWL)
def blogs(request: Request, pk: int) -> HttpResponse:
    collection = own_collection(request, pk)
    context = {"collection": collection, "tab": "blogs", "page": _blogs(request, collection)}
    return render(request, "blogs/blogs.html", context)


@needs(Privilege.CRAWL)
def without_feed(request: Request, pk: int) -> HttpResponse:
    collection = own_collection(request, pk)
    leads = collection.leads.filter(
        is_given=True, state__in=(Lead.State.NO_FEED, Lead.State.FAILED)
    )
    page = Paginator(leads.order_by("pk"), PAGE_ROWS).get_page(request.GET.get("page"))
    return render(
        request, "blogs/without_feed.html", {"collection": collection, "tab": "blogs", "page": page}
    )


@needs(Privilege.CRAWL)
def calendar(request: Request, pk: int) -> HttpResponse:
    collection = own_collection(request, pk)
    years, page = coverage.years(collection), _blogs(request, collection)
    latest = max(collection.summary.get("months") or [str(years[0])])[:4]
    year = next((one for one in years if str(one) == request.GET.get("year", latest)), years[0])
    context = {
        "collection": collection,
        "tab": "coverage",
        "years": years,
        "year": year,
        "months": coverage.MONTHS,
        "page": page,
        "rows": [(b, coverage.months(collection, b, list(b.feeds.all()), year)) for b in page],
    }
    return render(request, "blogs/coverage.html", context)


@needs(Privilege.CRAWL)
def blog(request: Request, pk: int, number: int) -> HttpResponse:
    collection = own_collection(request, pk)
    found = get_object_or_404(collection.blogs.filter(is_removed=False), pk=number)
    if request.method == "POST":
        with as_message(request):
            if "remove" in request.POST:
                tasks.enqueue(operations.remove(found))
                messages.success(request, f"{found.name} is removed, with its posts.")
                return redirect("blogs", pk)
            operations.set_tags(found, request.POST.get("tags", ""))
            messages.success(request, "The tags are saved.")
        return redirect(found)
    feeds, first = list(found.feeds.all()), int(min(found.months, default="9999")[:4])
    years = [year for n, year in enumerate(coverage.years(collection)) if year >= first or not n]
    context = {
        "collection": collection,
        "tab": "blogs",
        "blog": found,
        "feeds": feeds,
        "tags": found.tags.get(TAGS, ""),
        "other_tags": {title: text for title, text in found.tags.items() if title != TAGS},
        "authors": authors_with_posts(found.authors.all()).order_by("-number", "name")[:50],
        "months": coverage.MONTHS,
        "rows": [(year, coverage.months(collection, found, feeds, year)) for year in years],
    }
    return render(request, "blogs/blog.html", context)
