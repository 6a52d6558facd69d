"""The `issuecrawler` command. It imports only what the chosen command needs, to start quickly."""

import argparse
import importlib
import sys

from network.method.errors import InputError

from .environment import BadSetting
from .options import make_parser


def main() -> None:
    parser, own = make_parser()
    words = sys.argv[1:]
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
    startup.migrate()
    importlib.import_module(f"issuecrawler.commands.{options.command}").run(options)


def _run_django_command(parser: argparse.ArgumentParser) -> None:
    from django.core import management

    from . import startup

    startup.configure()
    if sys.argv[1] not in management.get_commands():
        parser.parse_args()
    management.execute_from_command_line()
