"""Gathering starting points in the browser, and having them checked meanwhile."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from issuecrawler.accounts.models import User
from issuecrawler.jobs import limits, tasks
from issuecrawler.jobs.models import Job
from network.archive.models import SavedNetwork
from network.method.addresses import Address, parse
from network.method.errors import InputError
from network.method.harvester import distinct
from network.method.result import among
from network.method.settings import MAX_STARTS

from .launch_form import initial_values
from .launching import default_settings
from .models import Draft

MAX_ADDRESSES = 2000
KEPT_FOR = timedelta(days=30)


def addresses(draft: Draft) -> list[Address]:
    return [parse(url) for url in draft.starts]


def new(owner: User) -> Draft:
    Draft.objects.filter(owner=owner, changed__lt=timezone.now() - KEPT_FOR).delete()
    return Draft(owner=owner)


def from_network(saved: SavedNetwork, actors: Collection[str] | None, *, owner: User) -> Draft:
    """A draft with a network's settings and curation, and its starting points or chosen actors."""
    about, draft = saved.result.about, new(owner)
    urls = about.starts
    if actors is not None:
        chosen = saved.result.actors.filter(among(saved.result.actors["name"], actors))
        urls = chosen["page"].to_pylist()
    settings = about.settings or replace(default_settings(), declared=about.declared)
    draft.form = initial_values(settings) | {
        name: getattr(saved, name) for name in ("title", "keywords", "notes")
    }
    draft.decisions, draft.is_demo = saved.decisions, about.source == "demo"
    if not (starts := merged(draft, map(parse, filter(None, urls)))):
        raise InputError("There are no addresses to start from. Choose actors that have one.")
    change(draft, starts)
    return draft


def merged(draft: Draft, more: Iterable[Address]) -> list[Address]:
    starts = distinct([*addresses(draft), *more])
    if len(starts) > MAX_ADDRESSES:
        raise InputError(
            f"That makes {len(starts):,} addresses, and a crawl takes at most {MAX_STARTS}. "
            "Give a part of them."
        )
    return starts


@transaction.atomic
def change(draft: Draft, starts: list[Address]) -> None:
    draft.starts = [start.url for start in starts]
    # Deleting the job ends its lease, and so its process. What it has found is kept.
    Job.objects.filter(draft=draft.pk or 0).delete()
    draft.save(update_fields=["starts", "changed"] if draft.pk else None)
    if any(start.key not in draft.verdicts for start in starts[:MAX_STARTS]):
        draft.job = limits.new_job("check", "Starting points", draft.owner)
        draft.save(update_fields=["job"])
        tasks.enqueue(draft.job)
