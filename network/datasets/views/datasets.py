"""Importing datasets, and setting jobs to work on them."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Privilege, Request, needs
from issuecrawler.forms import deletion, posted, refusals, typed
from issuecrawler.jobs import tasks
from issuecrawler.jobs.models import Job
from network.crawls import launching
from network.method import recipes
from network.method.actors import Declared
from network.method.errors import InputError
from network.method.recipes import Recipe

from .. import operations
from ..forms import ColumnsForm, FilesForm, MetadataForm, PastForm, RecipeForm
from ..models import Cut, Dataset, SavedRecipe

PREVIEW_ROWS = 8


def own_dataset(request: Request, pk: int) -> Dataset:
    return privileges.get(request.user, Dataset.objects.select_related("job"), pk)


def _queue(job: Job) -> HttpResponse:
    tasks.enqueue(job)
    return redirect(job)


@needs(Privilege.CRAWL)
def datasets(request: Request) -> HttpResponse:
    form = FilesForm(*posted(request), offered=list(operations.offered()))
    if form.is_valid():
        with refusals(form, "uploads"):
            values = form.cleaned_data
            new = operations.receive(
                values["uploads"],
                values.get("on_server", ()),
                owner=request.user,
                title=values["title"],
            )
            has_tables = any(original.is_table for original in operations.originals(new))
            return redirect(new) if has_tables else _queue(operations.start_import(new, {}))
    mine = privileges.own(request.user, Dataset.objects.select_related("job")).order_by("-pk")
    page = Paginator(mine, 50).get_page(request.GET.get("page"))
    return render(request, "datasets/list.html", {"form": form, "page": page})


@needs(Privilege.CRAWL)
@require_POST
def example(request: Request) -> HttpResponse:
    return redirect(operations.receive_demo(request.user))


@needs(Privilege.CRAWL)
def dataset(request: Request, pk: int) -> HttpResponse:
    found = own_dataset(request, pk)
    if not found.contents:
        return redirect(found.job) if found.job else _preview(request, found)
    form = MetadataForm(*posted(request))
    if form.is_valid():
        with refusals(form, "file"):
            operations.join_metadata(found, **form.cleaned_data)
            messages.success(request, "The table is joined. Recipes can filter on its columns.")
            return redirect(found)
    cuts = found.cuts.select_related("job").defer("recipe", "ledger").order_by("-pk")[:50]
    return render(request, "datasets/dataset.html", {"dataset": found, "form": form, "cuts": cuts})


def _preview(request: Request, found: Dataset) -> HttpResponse:
    context: dict[str, Any] = {"dataset": found}
    try:
        table = next(one for one in operations.originals(found) if one.is_table)
        layout = table.layout({})
    except (OSError, InputError, StopIteration):
        return render(request, "datasets/columns.html", context)
    form = ColumnsForm(*posted(request), layout=layout)
    if form.is_valid():
        with refusals(form):
            return _queue(operations.start_import(found, form.choices))
    context |= {
        "form": form,
        "layout": layout,
        "rows": layout.rows[:PREVIEW_ROWS],
        "name": table.name,
    }
    return render(request, "datasets/columns.html", context)


@needs(Privilege.CRAWL)
def delete(request: Request, pk: int) -> HttpResponse:
    return deletion(
        request, own_dataset(request, pk), "datasets/delete.html", "dataset", "datasets"
    )


@needs(Privilege.CRAWL)
def cut(request: Request, pk: int) -> HttpResponse:
    found, may_choose = (
        own_dataset(request, pk),
        privileges.may(request.user, Privilege.CHANGE_SETTINGS),
    )
    ready = privileges.own(request.user, Dataset.objects.filter(contents__isnull=False)).order_by(
        "pk"
    )
    saved = privileges.own(request.user, SavedRecipe.objects.order_by("title"))
    initial: dict[str, Any] = {"recipe": Recipe(), "title": found.title}
    initial |= _starting_point(request) if may_choose else {}
    form = RecipeForm(*posted(request), datasets=ready, **initial)
    form.initial["datasets"] = initial.get("ids", [pk])
    if form.is_valid():
        with refusals(form):
            operations.permit(request.user, form.recipe)
            named = {name: form.cleaned_data[name] for name in ("title", "save_as")}
            return _queue(
                operations.cut(
                    form.cleaned_data["datasets"], form.recipe, owner=request.user, **named
                ).job
            )
    context = {
        "dataset": found,
        "form": form,
        "saved_recipes": saved.values_list("pk", "title"),
        "tests": recipes.TESTS,
    }
    return render(request, "datasets/recipe.html", context)


def _starting_point(request: Request) -> dict[str, Any]:
    """A saved recipe, or that of an earlier cut with any candidates added."""
    numbers = {
        name: int(text[:15]) for name in request.GET if (text := typed(request, name)).isdecimal()
    }
    if "recipe" in numbers:
        saved = privileges.get(request.user, SavedRecipe.objects.all(), numbers["recipe"])
        return {"recipe": Recipe.from_json(saved.values)}
    if "like" not in numbers:
        return {}
    earlier = privileges.get(request.user, Cut.objects.all(), numbers["like"], owner="job__owner")
    recipe, more = (
        Recipe.from_json(earlier.recipe),
        (Declared((name,)) for name in request.GET.getlist("actor")),
    )
    return {
        "recipe": replace(recipe, declared=(*recipe.declared[: -earlier.brought or None], *more)),
        "ids": earlier.dataset_ids,
        "title": earlier.job.title,
    }


@needs(Privilege.CRAWL)
def past(request: Request, pk: int) -> HttpResponse:
    found, form = own_dataset(request, pk), PastForm(*posted(request))
    if form.is_valid():
        with refusals(form, "starts"):
            launching.permit(request.user, form.settings)
            starts, day = form.cleaned_data["starts"], form.cleaned_data["day"]
            return _queue(
                operations.crawl_the_past(
                    found, starts, form.settings, day, owner=request.user, **form.description
                )
            )
    return render(request, "datasets/past.html", {"dataset": found, "form": form})
