from argparse import Namespace
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from issuecrawler.accounts.models import User
from network.archive.models import SavedNetwork
from network.blogs import exports, freezing, operations, words
from network.blogs.models import Collection, Feed, Lead
from network.datasets.models import Dataset
from network.formats import blog_lists
from network.formats.blog_lists import Seed
from network.formats.text import decode
from network.method.errors import InputError
from network.method.harvester import is_bare_address, starting_point
from network.method.keywords import Choices, terms
from network.method.wording import counted

from . import links, terminal

SHOWN = 10  # of the addresses and feeds that failed


def run(options: Namespace) -> None:
    actions = {"collect": _collect, "network": _network, "words": _words, "export": _export}
    (actions | {"list": _list, "demo": _demo})[options.action](options)


def _named(options: Namespace) -> Collection | None:
    found = Collection.objects.filter(title=options.collection.strip())
    return found.filter(owner=terminal.find_user(options.user)).last()


def _find(options: Namespace) -> Collection:
    if collection := _named(options):
        return collection
    raise InputError(
        f"There is no blog collection called “{options.collection}”. `issuecrawler blogs list` "
        "shows them, and a user’s needs --user."
    )


def _collect(options: Namespace) -> None:
    terminal.check_delay(options.delay)
    seeds = [seed for word in options.addresses for seed in _seeds(word)]
    if options.from_network is not None:
        if not (saved := SavedNetwork.objects.filter(pk=options.from_network).first()):
            raise InputError(f"There is no network {options.from_network} in this data directory.")
        seeds += operations.seeds_of(saved)
    new = Collection(title=options.collection, owner=terminal.find_user(options.user))
    collection = (_named(options) or new) if seeds else _find(options)
    for name in ("since", "until", "levels", "max_blogs", "is_followed"):
        if (value := getattr(options, name)) is not None:
            setattr(collection, name, value)
    operations.collect(collection, seeds, chosen=options.choose, delay=options.delay, detached=True)
    terminal.say("If it is stopped, the same command goes on with it.")
    _run(collection)


def _demo(options: Namespace) -> None:
    collection = operations.create_demo(owner=terminal.find_user(options.user), detached=True)
    Collection.objects.filter(pk=collection.pk).update(title=options.collection)
    _run(collection)


def _seeds(word: str) -> list[Seed]:
    if "://" in word or (is_bare_address(word) and not Path(word).is_file()):
        return [Seed(starting_point(word))]
    if len(data := terminal.read_file(word, blog_lists.MAX_BYTES)) > blog_lists.MAX_BYTES:
        raise InputError(f"{word} is larger than {blog_lists.MAX_BYTES // 10**6} MB.")
    seeds = blog_lists.read_seeds(decode(data, word), word)
    for text, why in seeds.rejected.items():
        terminal.say(f"Left out {text[:80]!r}: {why}.")
    if not seeds.found:
        raise InputError(f"No addresses were found in {word}.")
    return seeds.found


def _run(collection: Collection) -> None:
    assert collection.job
    terminal.run_job(collection.job)
    collection.refresh_from_db()
    barren = collection.leads.filter(is_given=True).exclude(state=Lead.State.BLOG)
    troubled = collection.feeds.exclude(state=Feed.State.ACTIVE)
    for lead in barren[:SHOWN]:
        terminal.say(f"No blog at {lead.url}: {lead.detail}.")
    for feed in troubled[:SHOWN]:
        terminal.say(
            f"{feed.state.capitalize()}: {feed.url}, {feed.detail or f'from {feed.moved_from}'}."
        )
    summary = collection.summary
    levels = ", ".join(f"{number:,} at level {level}" for level, number in summary["levels"])
    print(f"{_size(collection)}{f' ({levels})' * (len(summary['levels']) > 1)}.")
    for remark in collection.remarks:
        print(remark)
    if not summary["blogs"]:
        raise InputError("No feed was found at any of the addresses.")


def _size(collection: Collection) -> str:
    blogs, posts = (collection.summary.get(name, 0) for name in ("blogs", "posts"))
    return f"{collection.title}: {counted(blogs, 'blog')} with {counted(posts, 'post')}"


def _list(options: Namespace) -> None:
    for collection in Collection.objects.select_related("owner").order_by("pk"):
        owner = f", of {collection.owner.username}" if collection.owner else ""
        print(f"{_size(collection)}{owner}{', followed' * collection.is_followed}")


def _network(options: Namespace) -> None:
    def find(owner: User | None, recipe: object) -> list[Dataset]:
        dataset = freezing.dataset_of(_find(options), detached=True)
        if dataset.job and not dataset.contents:
            terminal.run_job(dataset.job)
            dataset.refresh_from_db()
        return [dataset]

    options.name = options.name or options.collection
    links.cut_networks(options, find)


def _words(options: Namespace) -> None:
    terminal.check_outputs(options.output)
    given: dict[str, Any] = {
        f.name: v for f in fields(Choices) if (v := getattr(options, f.name)) is not None
    }
    for name in given.keys() & {"include", "exclude"}:
        is_file = len(given[name]) < 200 and Path(given[name]).is_file()
        given[name] = terms(terminal.read_text(given[name]) if is_file else given[name])
    job = words.start(_find(options), Choices(**given), title=options.name or "", detached=True)
    terminal.run_job(job)
    terminal.deliver(SavedNetwork.objects.get(pk=job.made("networks") or 0), options.output)


def _export(options: Namespace) -> None:
    collection = _find(options)
    for path in options.output:
        exports.check(options.table, path.suffix[1:].lower())
    for path in options.output:
        terminal.write_file(
            path, partial(exports.write, collection, options.table, path.suffix[1:].lower())
        )
