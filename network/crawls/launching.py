"""Making crawls. The site, the command line and the demo all come through here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.conf import settings as site
from django.db import transaction

from issuecrawler.accounts import privileges
from issuecrawler.accounts.models import User
from issuecrawler.jobs import limits
from network.formats.text import printable
from network.method.addresses import Address, parse
from network.method.errors import InputError
from network.method.harvester import check_starts
from network.method.settings import Settings

from .models import Crawl


def default_settings() -> Settings:
    return within_bounds(Settings())


def within_bounds(settings: Settings) -> Settings:
    """With its ceilings no higher than the operator allows."""
    pages, actors = (
        min(settings.max_pages, site.MAX_PAGES),
        min(settings.max_actors, site.MAX_ACTORS),
    )
    return replace(settings, max_pages=pages, max_actors=actors)


def permit(user: User, settings: Settings) -> None:
    if settings != default_settings():
        privileges.require(user, privileges.Privilege.CHANGE_SETTINGS)
    if settings != within_bounds(settings):
        raise InputError(
            f"This installation allows at most {site.MAX_PAGES:,} pages for an actor, "
            f"and {site.MAX_ACTORS:,} actors."
        )


@transaction.atomic
def create(
    starts: Sequence[Address],
    settings: Settings,
    *,
    owner: User | None,
    title: str = "",
    detached: bool = False,
    mutex: str = "",
    **fields: Any,
) -> Crawl:
    settings.check()
    check_starts(starts, settings)
    title = printable(title).strip() or f"{starts[0].host} and {len(starts) - 1} more"
    job = limits.new_job("crawl", title, owner, detached=detached, mutex=mutex, is_due=bool(mutex))
    urls = [start.url for start in starts]
    return Crawl.objects.create(job=job, starts=urls, settings=settings.to_json(), **fields)


def create_demo(*, owner: User | None, title: str = "", detached: bool = False) -> Crawl:
    from network.web.demo import pages

    return create(
        [parse(url) for url in pages.STARTS],
        Settings(declared=pages.DECLARED),
        owner=owner,
        title=title or pages.TITLE,
        detached=detached,
        is_demo=True,
        keywords="example, tidal power",
    )


def try_again(earlier: Crawl, remedy: str, *, owner: User) -> Crawl:
    """A crawl with one setting changed, which fetches only the pages that the earlier one lacks."""
    remedies = earlier.remedies
    if earlier.job.overrun:
        remedies["continued"] = Settings.from_json(earlier.settings)
    if not earlier.network or remedy not in remedies:
        raise InputError("This crawl cannot be tried again in that way.")
    return create(
        [parse(url) for url in earlier.starts],
        remedies[remedy],
        owner=owner,
        title=f"{earlier.network.title.removesuffix(' (partial)')[:170]}, {remedy}",
        keywords=earlier.network.keywords,
        notes=earlier.network.notes,
        decisions=earlier.network.decisions,
        is_demo=earlier.is_demo,
        reuses=earlier,
        began=earlier.began,
    )
