"""Networks over time: a series, or any networks side by side."""

from itertools import islice
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Max
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Privilege, Request, needs
from network.method.comparison import Turn
from network.method.timeline import Timeline
from visualiser.cluster import draw_cluster_map
from visualiser.look import colourings
from visualiser.ranks import draw_rank_chart
from visualiser.sparks import draw_spark

from .. import comparing, exports
from ..forms import MapForm
from ..models import SavedNetwork, Series

RUNS_A_PAGE = 24
MAX_LISTED = 200


def own_series(request: Request, pk: int) -> Series:
    return privileges.get(request.user, Series.objects.all(), pk)


@needs(Privilege.CRAWL)
def series_list(request: Request) -> HttpResponse:
    mine = privileges.own(request.user, Series.objects.select_related("schedule__owner"))
    counted = mine.annotate(size=Count("networks"), latest=Max("networks__dated")).order_by("-pk")
    page = Paginator(counted, 50).get_page(request.GET.get("page"))
    return render(request, "archive/series_list.html", {"page": page, "tab": "series"})


@needs(Privilege.CRAWL)
def series(request: Request, pk: int) -> HttpResponseBase:
    found = own_series(request, pk)
    if hasattr(found, "schedule"):
        # Read before the runs, or one that ends in between would be in neither list.
        found.schedule.unfinished  # noqa: B018
    return _show(request, comparing.of_series(found), found)


@needs(Privilege.CRAWL)
def compare(request: Request) -> HttpResponseBase:
    ids = [int(pk) for pk in request.GET.getlist("network") if pk.isdecimal() and len(pk) < 15]
    mine = privileges.own(request.user, SavedNetwork.objects.filter(pk__in=ids[:RUNS_A_PAGE]))
    runs = list(mine.order_by("dated", "pk"))
    if not 2 <= len(set(ids)) <= RUNS_A_PAGE:
        messages.error(request, f"Select from 2 to {RUNS_A_PAGE} networks to compare.")
        return redirect("networks")
    if len(runs) < len(set(ids)):
        raise Http404
    return _show(request, comparing.of_networks(runs), None)


@needs(Privilege.CRAWL)
def delete_series(request: Request, pk: int) -> HttpResponse:
    found = own_series(request, pk)
    if request.method != "POST":
        return render(request, "archive/delete_series.html", {"series": found})
    if "networks" in request.POST:
        found.networks.all().delete()
    found.delete()
    messages.success(request, f"The series “{found.title}” is deleted.")
    return redirect("series-list")


def _show(
    request: Request, compared: comparing.Compared, series: Series | None
) -> HttpResponseBase:
    context: dict[str, Any] = {"title": compared.title, "series": series, "compared": compared}
    if not compared.runs:
        return render(request, "archive/series.html", context)
    form = MapForm(request.GET)
    ending, threshold = request.GET.get("download", ""), form.threshold
    if ending in comparing.EXPORTS:
        return compared.download(ending, threshold)
    # Pages go back from the latest run. Each begins with the run that the one before it ends with.
    page = Paginator(compared.runs[::-1], RUNS_A_PAGE, orphans=1).get_page(request.GET.get("page"))
    runs = compared.runs[::-1][page.start_index() - 1 : page.end_index() + 1][::-1]
    timeline = compared.timeline(runs, threshold)
    chosen = [place for place, run in enumerate(runs) if str(run.pk) == request.GET.get("run")]
    place = chosen[0] if chosen else len(runs) - 1
    drawn = draw_cluster_map(timeline.runs[place].network, form.look, timeline.whole)
    if ending == "svg":
        data = exports.svg_file(drawn)
        return exports.attachment(
            lambda out: out.write(data), runs[place].title, "svg", exports.SVG
        )
    rows: list[dict[str, Any]] = [
        _row(timeline, number) | {"saved": run} for number, run in enumerate(runs)
    ]
    # svgwrite has escaped all that users and pages wrote.
    context |= {
        "page": page,
        "timeline": timeline,
        "form": form,
        "colourings": colourings(timeline.whole),
        "rows": rows,
        "chosen": rows[place],
        "before": rows[place - 1] if place else None,
        "groups": _groups(timeline, place),
        "map": mark_safe(drawn),
        "ranks": mark_safe(draw_rank_chart(timeline)) if len(runs) > 1 else "",
        "sparks": [
            (name, rows[-1][name], mark_safe(draw_spark([row[name] for row in rows])))
            for name in ("size", "diversity", "heat", "stability")
        ],
    }
    return render(request, "archive/series.html", context)


def _row(timeline: Timeline, place: int) -> dict[str, Any]:
    run, change = timeline.runs[place], timeline.changes[place]
    return {
        "label": timeline.labels[place],
        "size": len(run.core),
        "diversity": run.network.diversity,
        "heat": run.network.heat,
        "stability": change and change.stability,
        "counts": change and {turn.name: len(names) for turn, names in change.turns.items()},
    }


def _groups(timeline: Timeline, place: int) -> list[dict[str, Any]]:
    change = timeline.changes[place]
    order = Turn.ENTERED, Turn.LEFT, Turn.UNREAD, Turn.UNREAD_BEFORE, Turn.STAYED
    return [
        {
            "turn": turn,
            "total": len(names),
            "actors": list(islice(names.items(), MAX_LISTED)),
            "more": max(0, len(names) - MAX_LISTED),
        }
        for turn in order
        if change and ((names := change.turns[turn]) or turn is not Turn.UNREAD_BEFORE)
    ]
