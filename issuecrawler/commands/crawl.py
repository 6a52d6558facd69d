from argparse import Namespace
from pathlib import Path

from network.archive.models import SavedNetwork
from network.crawls import launching
from network.crawls.models import Crawl
from network.formats import address_lists
from network.formats.address_lists import MAX_BYTES
from network.method.addresses import Address
from network.method.errors import InputError
from network.method.harvester import distinct, is_bare_address, starting_point
from network.method.settings import Settings

from . import terminal


def run(options: Namespace) -> None:
    terminal.check_outputs(options.output)
    terminal.check_delay(options.delay)
    if options.dataset is not None or options.date:
        return _crawl_the_past(options)
    crawl = _create(options) if options.resume is None else _find(options)
    if options.delay is not None:
        Crawl.objects.filter(pk=crawl.pk).update(delay=options.delay)
    return terminal.run_crawl(crawl, options.output)


def _create(options: Namespace) -> Crawl:
    return launching.create(
        _starts(options),
        Settings(**terminal.chosen(options, Settings)),
        owner=terminal.find_user(options.user),
        title=options.name or "",
        detached=True,
    )


def _crawl_the_past(options: Namespace) -> None:
    from network.datasets import operations

    from .links import find_dataset

    if options.dataset is None:
        raise InputError("--date needs --dataset: the live web has only the present.")
    settings, owner = (
        Settings(**terminal.chosen(options, Settings)),
        terminal.find_user(options.user),
    )
    job = operations.crawl_the_past(
        find_dataset(options.dataset),
        _starts(options),
        settings,
        options.date,
        owner=owner,
        title=options.name or "",
        detached=True,
    )
    terminal.run_job(job)
    terminal.deliver(SavedNetwork.objects.get(pk=job.made("networks") or 0), options.output)


def _starts(options: Namespace) -> list[Address]:
    return distinct(address for word in options.starts for address in _addresses(word))


def _find(options: Namespace) -> Crawl:
    if options.starts or options.name or options.user or terminal.chosen(options, Settings):
        raise InputError("A crawl is resumed as it was begun. Give only --delay and -o with it.")
    if crawl := Crawl.objects.filter(job=options.resume).first():
        return crawl
    raise InputError(f"There is no crawl {options.resume} in this data directory.")


def _addresses(word: str) -> list[Address]:
    if "://" in word or (is_bare_address(word) and not Path(word).is_file()):
        return [starting_point(word)]
    found = address_lists.harvest_file(terminal.read_file(word, MAX_BYTES), word)
    for text, why in found.rejected.items():
        terminal.say(f"Left out {text[:80]!r}: {why}.")
    if not found.addresses:
        raise InputError(f"No addresses were found in {word}.")
    return found.addresses
