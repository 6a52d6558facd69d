"""Starting a collection, setting it to work, and taking things from it."""

from functools import partial

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Privilege, Request, needs
from issuecrawler.forms import as_message, deletion, posted, refusals
from issuecrawler.jobs import tasks
from issuecrawler.jobs.models import Job
from network.archive.exports import attachment
from network.method.errors import InputError
from network.method.wording import counted
from visualiser.bars import draw_months

from .. import exports, freezing, operations, words
from ..forms import CollectionForm, WordsForm
from ..models import Collection


def own_collection(request: Request, pk: int) -> Collection:
    return privileges.get(request.user, Collection.objects.select_related("job"), pk)


def chart(months: dict[str, int]) -> str:
    return mark_safe(draw_months(months, "posts")) if months else ""


def _collected(request: Request, form: CollectionForm) -> bool:
    if form.is_valid():
        with refusals(form):
            operations.permit(request.user, form.instance)
            tasks.enqueue(operations.collect(form.instance, form.seeds.found))
            if rejected := list(form.seeds.rejected.items()):
                reasons = " ".join(f"“{text[:60]}”: {why}." for text, why in rejected[:5])
                messages.warning(
                    request, f"Left out {counted(len(rejected), 'address', 'addresses')}. {reasons}"
                )
            return True
    return False


@needs(Privilege.CRAWL)
def collections(request: Request) -> HttpResponse:
    mine = privileges.own(request.user, Collection.objects.select_related("job")).order_by("-pk")
    page = Paginator(mine, 50).get_page(request.GET.get("page"))
    return render(request, "blogs/list.html", {"page": page})


@needs(Privilege.CRAWL)
def new(request: Request) -> HttpResponse:
    form = CollectionForm(
        *posted(request), user=request.user, instance=Collection(owner=request.user)
    )
    if _collected(request, form):
        return redirect(form.instance)
    return render(request, "blogs/new.html", {"form": form})


@needs(Privilege.CRAWL)
@require_POST
def example(request: Request) -> HttpResponse:
    with as_message(request):
        demo = operations.create_demo(owner=request.user)
        assert demo.job
        tasks.enqueue(demo.job)
        return redirect(demo)
    return redirect("collections")


@needs(Privilege.CRAWL)
def overview(request: Request, pk: int) -> HttpResponse:
    collection = own_collection(request, pk)
    ids = [
        *Job.objects.filter(cut__datasets__snapshot__collection=pk).values_list("pk", flat=True),
        *collection.word_counts.values_list("job", flat=True),
    ]
    context = {
        "collection": collection,
        "tab": "overview",
        "chart": chart(collection.summary.get("months", {})),
        "made": Job.objects.filter(pk__in=sorted(ids)[-20:]).order_by("-pk"),
        "tables": exports.TABLES,
    }
    return render(request, "blogs/overview.html", context)


@needs(Privilege.CRAWL)
def settings(request: Request, pk: int) -> HttpResponse:
    form = CollectionForm(*posted(request), user=request.user, instance=own_collection(request, pk))
    if _collected(request, form):
        return redirect(form.instance)
    context = {"collection": own_collection(request, pk), "form": form, "tab": "settings"}
    return render(request, "blogs/settings.html", context)


@needs(Privilege.CRAWL)
@require_POST
def collect(request: Request, pk: int) -> HttpResponse:
    """Now, with any candidates that are chosen."""
    collection = own_collection(request, pk)
    operations.keep_within(request.user, collection)
    with as_message(request):
        if "again" in request.POST:
            tasks.enqueue(operations.ask_again(collection))
        else:
            tasks.enqueue(operations.collect(collection, chosen=request.POST.getlist("actor")))
    return redirect(collection)


@needs(Privilege.CRAWL)
@require_POST
def cut(request: Request, pk: int) -> HttpResponse:
    collection = own_collection(request, pk)
    with as_message(request):
        dataset = freezing.dataset_of(collection)
        if dataset.contents or not dataset.job:
            return redirect("cut", dataset.pk)
        tasks.enqueue(dataset.job)
        return redirect(dataset.job)
    return redirect(collection)


@needs(Privilege.CRAWL)
def keywords(request: Request, pk: int) -> HttpResponse:
    collection = own_collection(request, pk)
    latest = collection.word_counts.values_list("choices", flat=True).last() or {}
    initial = latest | {name: "\n".join(latest.get(name, ())) for name in ("include", "exclude")}
    form = WordsForm(
        *posted(request), initial=initial | {"title": f"{collection.title[:180]}: keywords"}
    )
    if form.is_valid():
        with refusals(form):
            job = words.start(collection, form.choices, title=form.cleaned_data["title"])
            tasks.enqueue(job)
            return redirect(job)
    return render(
        request, "blogs/words.html", {"collection": collection, "form": form, "tab": "words"}
    )


@needs(Privilege.CRAWL)
def export(request: Request, pk: int, table: str, ending: str) -> HttpResponseBase:
    collection = own_collection(request, pk)
    try:
        exports.check(table, ending)
    except InputError:
        raise Http404 from None
    write = partial(exports.write, collection, table, ending)
    return attachment(write, f"{collection.title[:60]} {table}", ending, exports.TYPES[ending])


@needs(Privilege.CRAWL)
def delete(request: Request, pk: int) -> HttpResponse:
    found = own_collection(request, pk)
    return deletion(request, found, "blogs/delete.html", "collection", "collections")
