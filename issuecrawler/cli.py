"""The `issuecrawler` command. It imports only what the chosen command needs, to start quickly."""

import argparse
import importlib
import io
import sys

from network.method.errors import InputError

from .environment import BadSetting
from .options import make_parser


def main() -> None:
    parser, own = make_parser()
    words = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that lacks a letter
    try:
        if words and words[0] not in own and not words[0].startswith("-"):
            _run_django_command(parser)
        else:
            _run(parser.parse_args(words or ["--help"]))
    except (InputError, BadSetting) as error:
        parser.exit(2, f"issuecrawler: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130)


def _run(options: argparse.Namespace) -> None:
    from . import startup

    startup.configure()
    from django.db import InterfaceError, OperationalError

    from . import storage

    if options.command == "worker":
        startup.give_up_locks_when_frozen()
    try:
        if options.command != "restore":  # which migrates as far as its backup first
            startup.migrate()
        importlib.import_module(f"issuecrawler.commands.{options.command}").run(options)
    except Exception as error:
        if storage.is_disk_full(error):
            sys.exit("issuecrawler: The disk is full.")
        if isinstance(error, OperationalError | InterfaceError):
            sys.exit(f"issuecrawler: The database could not be used: {error}")
        raise


def _run_django_command(parser: argparse.ArgumentParser) -> None:
    from django.core import management

    from . import startup

    startup.configure()
    if sys.argv[1] not in management.get_commands():
        parser.parse_args()
    management.execute_from_command_line()
