from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from issuecrawler.accounts.privileges import Privilege, Request, needs
from issuecrawler.forms import back, posted
from network.method import suggestions
from network.method.decisions import Decision
from network.method.wording import listed

from .. import curating
from ..forms import DecisionForm
from .manager import own_network


@needs(Privilege.CURATE)
def curation(request: Request, pk: int) -> HttpResponse:
    saved = own_network(request, pk)
    context = {
        "saved": saved,
        "tab": "curation",
        "network": saved.view(),
        "decisions": [(one["id"], Decision.from_json(one)) for one in saved.decisions],
        "accounts": suggestions.own_accounts(saved.result)[:100],
    }
    return render(request, "archive/curation.html", context)


@needs(Privilege.CURATE)
@require_POST
def decide(request: Request, pk: int) -> HttpResponse:
    saved = own_network(request, pk)
    form = DecisionForm(*posted(request), saved=saved)
    if form.is_valid():
        curating.decide(saved, form.decision)
        messages.success(request, f"{form.decision}. You can undo this under Curation.")
        if form.unknown:
            messages.warning(
                request, f"Not in this network, and so left out: {listed(form.unknown, most=8)}."
            )
    for name, errors in form.errors.items():
        messages.error(
            request, f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0])
        )
    return back(request, "curation", pk)


@needs(Privilege.CURATE)
@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    curating.undo(own_network(request, pk), request.POST.get("decision", ""))
    messages.success(request, "The decision is undone.")
    return redirect("curation", pk)
