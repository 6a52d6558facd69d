"""Making crawls. The site, the command line and the demo all come through here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction

from issuecrawler.accounts.models import User
from issuecrawler.jobs.models import Job
from network.formats.text import printable
from network.method.addresses import Address, parse
from network.method.errors import InputError
from network.method.harvester import check_starts
from network.method.settings import Settings

from .models import Crawl

# What can be tried when a network comes out empty: its button, its title and its change.
REMEDIES: dict[str, tuple[str, dict[str, Any]]] = {
    "site": ("by site", {"by": "site"}),
    "privilege": ("with privilege", {"privilege": True}),
    "once": ("with one iteration", {"iterations": 1, "privilege": False}),
}


@transaction.atomic
def create(
    starts: Sequence[Address],
    settings: Settings,
    *,
    owner: User | None,
    title: str = "",
    detached: bool = False,
    **fields: Any,
) -> Crawl:
    settings.check()
    check_starts(starts, settings)
    title = printable(title).strip() or f"{starts[0].host} and {len(starts) - 1} more"
    job = Job.objects.create(kind="crawl", title=title[:200], owner=owner, detached=detached)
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


def remedies(settings: Settings) -> dict[str, str]:
    """The ways of trying again that would change something, with their words."""
    applies = {
        "site": settings.by == "page",
        "privilege": not settings.privilege and settings.iterations > 1,
        "once": settings.iterations > 1,
    }
    is_colink = settings.method == "colink"
    return {name: words for name, (words, _) in REMEDIES.items() if is_colink and applies[name]}


def try_again(earlier: Crawl, remedy: str, *, owner: User) -> Crawl:
    """A crawl with one setting changed, which fetches only the pages that the earlier one lacks."""
    settings = Settings.from_json(earlier.settings)
    if not earlier.network or remedy not in remedies(settings):
        raise InputError("This crawl cannot be tried again in that way.")
    words, change = REMEDIES[remedy]
    return create(
        [parse(url) for url in earlier.starts],
        replace(settings, **change),
        owner=owner,
        title=f"{earlier.network.title[:170]}, {words}",
        keywords=earlier.network.keywords,
        notes=earlier.network.notes,
        is_demo=earlier.is_demo,
        reuses=earlier,
        began=earlier.began,
    )
