from argparse import Namespace
from dataclasses import fields
from pathlib import Path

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
    if options.delay is not None and not 0 <= options.delay <= 3600:
        raise InputError("--delay must be a number of seconds from 0 to 3600.")
    crawl = _create(options) if options.resume is None else _find(options)
    if options.delay is not None:
        Crawl.objects.filter(pk=crawl.pk).update(delay=options.delay)
    terminal.run_crawl(crawl, options.output)


def _create(options: Namespace) -> Crawl:
    return launching.create(
        distinct(address for word in options.starts for address in _addresses(word)),
        Settings(**_chosen_settings(options)),
        owner=terminal.find_user(options.user),
        title=options.name or "",
        detached=True,
    )


def _find(options: Namespace) -> Crawl:
    if options.starts or options.name or options.user or _chosen_settings(options):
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


def _chosen_settings(options: Namespace) -> dict:
    given = {field.name: getattr(options, field.name, None) for field in fields(Settings)}
    chosen = {
        name: value for name, value in given.items() if value is not None and value is not False
    }
    if options.actors:
        chosen["declared"] = address_lists.read_declared(_text(options.actors), options.actors)
    if options.exclusions:
        chosen["exclusions"] = address_lists.read_exclusions(_text(options.exclusions))
    return chosen


def _text(name: str) -> str:
    return address_lists.read_text(terminal.read_file(name, MAX_BYTES), name)
