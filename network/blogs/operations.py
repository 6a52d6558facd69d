"""Making and changing collections, for the site, the API and the command line."""

from collections.abc import Collection as Some
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from django.conf import settings as site
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from issuecrawler.accounts import privileges
from issuecrawler.accounts.models import User
from issuecrawler.accounts.privileges import Privilege
from issuecrawler.jobs import leases, limits
from issuecrawler.jobs.models import Job, lock
from network.archive.models import SavedNetwork
from network.formats.blog_lists import Seed
from network.formats.text import printable
from network.method.addresses import parse
from network.method.errors import InputError
from network.method.graphs import web_address
from network.method.post_identity import fingerprint
from network.method.tuning import CORE

from .models import MAX_LEVELS, TAGS, Blog, Collection, Lead, Leftover, Part, Post

SWEPT_AT_ONCE = 500


def permit(user: User, collection: Collection) -> None:
    if collection.levels and not collection.is_demo:
        privileges.require(user, Privilege.CHANGE_SETTINGS)
    if collection.is_followed:
        privileges.require(user, Privilege.SCHEDULE)
    if collection.levels and collection.max_blogs > site.MAX_BLOGS:
        raise InputError(
            f"This installation allows at most {site.MAX_BLOGS:,} blogs in a collection."
        )


def keep_within(user: User, collection: Collection) -> None:
    """Somebody whose level has been lowered goes on collecting, without a snowball."""
    if not privileges.may(user, Privilege.CHANGE_SETTINGS) and not collection.is_demo:
        collection.levels = 0


def check(collection: Collection) -> None:
    if (collection.until or date.max) < (collection.since or date.min):
        raise InputError("The last day comes before the first.")
    if not 0 <= collection.levels <= MAX_LEVELS or not 1 <= collection.max_blogs < 2**31:
        raise InputError(f"A snowball has 0 to {MAX_LEVELS} levels, and a ceiling of 1 or more.")
    collection.title = printable(collection.title).strip()[:200]
    if not collection.title:
        raise InputError("Give the collection a name.")


def seeds_of(saved: SavedNetwork) -> list[Seed]:
    """The actors of its core that have an address."""
    actors = saved.view().ring(CORE).select(["home", "page", "label", "tags"])[: site.MAX_BLOGS + 1]
    homes = (
        (one, web_address(one["page"]), web_address(one["home"])) for one in actors.to_pylist()
    )
    return [
        # The home, at the origin that the crawl reached.
        Seed(
            parse(page.origin + home.target) if page and page.host == home.host else home,
            "",
            one["label"],
            dict(one["tags"]),
        )
        for one, page, home in homes
        if home
    ]


def collect(
    collection: Collection,
    seeds: Sequence[Seed] = (),
    *,
    chosen: Some[str] = (),
    delay: float | None = None,
    detached: bool = False,
) -> Job:
    """Save a collection, and make the job that fetches what it lacks. That replaces any earlier."""
    check(collection)
    if not seeds and not collection.pk:
        raise InputError("No addresses were found. Give some such as https://b.org/blog.")
    if (
        len(seeds) + (collection.leads.filter(is_given=True).count() if collection.pk else 0)
        > 2 * site.MAX_BLOGS
        or len(seeds) > site.MAX_BLOGS
    ):
        raise InputError(f"A collection starts from at most {site.MAX_BLOGS:,} addresses.")
    with leases.alone():
        lock(mutex=collection.mutex)
        stored = Collection.objects.select_for_update().filter(pk=collection.pk).first()
        goes_on = (
            stored
            and stored.job
            and stored.job.kind == "collect"
            and stored.job.outcome != Job.State.DONE
        )
        if not (stored and goes_on and stored.span == collection.span):
            collection.begun = timezone.now()
        collection.summary = stored.summary if stored else {}
        collection.chosen = sorted({*(stored.chosen if stored else ()), *map(printable, chosen)})
        collection.delay, collection.job = delay, None
        collection.save()
        Job.objects.filter(mutex=collection.mutex).delete()
        collection.snapshots.update(state="")
        _add(collection, seeds)
        return _start(collection, "collect", detached=detached)


def _start(collection: Collection, kind: str, **fields: Any) -> Job:
    collection.job = limits.new_job(
        kind, collection.title, collection.owner, mutex=collection.mutex, **fields
    )
    collection.save(update_fields=["job", "begun", "delay"])
    return collection.job


def _add(collection: Collection, seeds: Sequence[Seed]) -> None:
    """A page that has been asked keeps its answer."""
    given = {fingerprint(seed.address.key): seed for seed in reversed(seeds)}
    keys = list(reversed(given))
    for start in range(0, len(keys), 2000):
        some = keys[start : start + 2000]
        known = {lead.key: lead for lead in collection.leads.filter(key__in=some)}
        for key in some:
            address, *facts = given[key]
            told = {name: fact for name, fact in zip(Seed._fields[1:], facts, strict=True) if fact}
            lead = known.setdefault(
                key, Lead(collection=collection, key=key, url=address.url, host=address.host)
            )
            is_news = not lead.is_given or bool(told and told != lead.known)
            lead.is_given, lead.known, lead.level, lead.led_by = True, told or lead.known, 0, ""
            if lead.pk and is_news:
                lead.state = Lead.State.WAITING if lead.blog_name else lead.state
                lead.save()
        Lead.objects.bulk_create(lead for lead in known.values() if not lead.pk)


def ask_again(collection: Collection) -> Job:
    """Forget which pages had no feed."""
    barren = collection.leads.filter(state__in=(Lead.State.NO_FEED, Lead.State.FAILED))
    with transaction.atomic():
        barren.filter(is_given=True).update(state=Lead.State.WAITING, asked=None, worth=0)
        barren.delete()
        return collect(collection)


def create_demo(*, owner: User | None, detached: bool = False) -> Collection:
    from network.web.demo import blogs

    collection = Collection(owner=owner, title=blogs.TITLE, levels=3, is_demo=True)
    collect(collection, [Seed(parse(blogs.START))], detached=detached)
    return collection


def set_tags(blog: Blog, text: str) -> None:
    blog.tags[TAGS] = printable(text).strip()[:1000]
    blog.save(update_fields=["tags"])
    blog.collection.snapshots.update(state="")


@transaction.atomic
def remove(blog: Blog) -> Job:
    """With its posts. A job then brings the totals and the rankings into line."""
    collection, posts = blog.collection, Post.objects.filter(blog=blog)
    if Job.objects.filter(mutex=collection.mutex, state__in=Job.ACTIVE).exists():
        raise InputError("Blogs are being collected. Wait for that to end, or cancel it.")
    Part.objects.filter(pk__in=posts.values("part")).update(changes=F("changes") + 1)
    for rows in (posts, blog.feeds, blog.authors, collection.leads.filter(blog_name=blog.name)):
        rows.all().delete()
    Blog.objects.filter(pk=blog.pk).update(is_removed=True, posts=0, months={}, has_summaries=False)
    collection.snapshots.update(state="")
    if collection.job and collection.job.is_stopped and not collection.job.is_routine:
        return collection.job
    return _start_round(collection, is_routine=False)


def _start_round(collection: Collection, *, is_routine: bool = True) -> Job:
    Job.objects.filter(mutex=collection.mutex).delete()
    collection.begun, collection.delay = timezone.now(), None
    return _start(collection, "round", is_routine=is_routine, is_due=True)


def launch_rounds() -> None:
    """A collection whose collecting is unfinished waits for that."""
    now, allowed = timezone.now(), privileges.holders(Privilege.SCHEDULE)
    due = Collection.objects.filter(
        Q(owner__in=allowed) | Q(owner=None), is_followed=True, next_round__lte=now
    )
    is_free = (
        Q(job=None)
        | Q(job__state=Job.State.DONE)
        | Q(job__kind="round", job__state__in=Job.STOPPED)
    )
    for collection in due.filter(is_free):
        with transaction.atomic():
            # Only the tick that moves the time launches. If the round fails, that is the next try.
            if due.filter(pk=collection.pk, job=collection.job_id).update(
                next_round=now + timedelta(hours=1)
            ):
                _start_round(collection)


def sweep() -> None:
    """Delete some posts of a deleted collection."""
    if leftover := Leftover.objects.first():
        some = Post.objects.filter(collection=leftover.collection).values_list("pk", flat=True)
        if not Post.objects.filter(pk__in=list(some[:SWEPT_AT_ONCE])).delete()[0]:
            leftover.delete()
