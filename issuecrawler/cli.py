"""The `issuecrawler` command. It imports only what the chosen command needs, to start quickly."""

import argparse
import importlib
import sys
from datetime import date
from pathlib import Path

import network
from network.method.errors import InputError

from .environment import BadSetting

OUTPUT_HELP = (
    "a file to write; can be repeated. Its ending picks the format: .svg, .cluster.svg, "
    ".geographic.svg, .xml, .gexf, .graphml, .csv, .nodes.csv, .matrix.csv, .tags.csv, .dl or .json"
)


def main() -> None:
    parser, own = _parser()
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


def _parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    parser = argparse.ArgumentParser(
        prog="issuecrawler",
        description="Locate and draw issue networks.",
        epilog="Django's own commands, such as migrate, check and changepassword, work too.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {network.__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    serve = commands.add_parser("serve", help="run the site, its worker and its scheduler")
    serve.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    serve.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    crawl = commands.add_parser("crawl", help="locate a network from starting points")
    crawl.add_argument(
        "starts", nargs="*", metavar="FILE|URL", help="any text, HTML or CSV; - reads input"
    )
    _add_crawl_settings(crawl)
    crawl.add_argument(
        "--delay", type=float, metavar="S", help="seconds between requests to a host"
    )
    crawl.add_argument(
        "--resume", type=int, metavar="ID", help="go on with a crawl that was stopped"
    )
    crawl.add_argument(
        "--dataset", type=int, metavar="ID", help="crawl this dataset, and not the live web"
    )
    crawl.add_argument(
        "--date", type=day, metavar="DATE", help="as it was then; default: its last day"
    )
    _add_result_options(crawl)

    _add_result_options(commands.add_parser("demo", help="crawl the bundled fictional web"))

    convert = commands.add_parser(
        "convert", help="read a network file, and write it in other formats"
    )
    convert.add_argument(
        "file", metavar="NETWORK_FILE", help="XML, GEXF, GraphML, GML, JSON or CSV"
    )
    convert.add_argument("--authority", type=int, metavar="N", help="the authority threshold")
    _add_result_options(convert)

    links = commands.add_parser("links", help="cut a network from link tables or web archives")
    links.add_argument(
        "files", nargs="*", metavar="FILE", help="CSV, TSV, Parquet, xlsx, WARC, ARC, WACZ or WAT"
    )
    links.add_argument(
        "--dataset", type=int, action="append", default=[], metavar="ID", help="an earlier import"
    )
    _add_columns(links)
    _add_recipe(links)
    _add_result_options(links)
    add = links.add_argument_group("checks").add_argument
    add("--each-link", type=Path, metavar="CSV", help="write every link with its actors")
    add("--candidates", type=Path, metavar="CSV", help="write the targets that are not declared")
    add("--trace", metavar="ADDRESS", help="only show how an address gets its actor")
    return parser, commands.choices


def day(text: str) -> date:
    return date.fromisoformat(text)


def _add_columns(links: argparse.ArgumentParser) -> None:
    add = links.add_argument_group(
        "columns", "Each by title or number, where it is not recognised; '' for none."
    ).add_argument
    for role in ("source", "target", "kind", "date", "weight", "site", "harvest", "page", "text"):
        add(f"--{role}-column", metavar="COLUMN")
    add("--date-order", choices=["dmy", "mdy"], default="", help="for dates such as 01/02/2010")
    add(
        "--metadata",
        type=Path,
        metavar="FILE",
        help="a table to join, whose columns --where can use",
    )
    add(
        "--key",
        default="",
        metavar="COLUMN",
        help="to join by, or OURS=THEIRS; default: the shared one",
    )


def _add_recipe(links: argparse.ArgumentParser) -> None:
    add = links.add_argument_group("recipe").add_argument
    add("--actors", metavar="FILE", help="declared actors: one address a line, or a table")
    add("--only-declared", action="store_true", help="keep only the links between those")
    add("--kind", choices=["anchor", "embed", "all"], help="default: anchor")
    add("--level", choices=["actor", "host", "domain"], help="default: actor")
    add("--weight", choices=["links", "pages", "once"], help="default: links")
    add("--self-links", action="store_true", help="keep links from an actor to itself")
    add("--least-weight", type=float, metavar="N", help="drop lighter edges")
    add("--from", dest="since", type=day, metavar="DATE", help="such as 2010-09-01")
    add("--to", dest="until", type=day, metavar="DATE", help="the last day that counts")
    add(
        "--where",
        action="append",
        default=[],
        metavar="TEST",
        help="such as 'blog_tags!~remove', with ~ (contains), !~, =, !=, >= or <=",
    )
    add("--every-harvest", action="store_true", help="and not just a site's largest in each period")
    add("--exclusions", metavar="FILE", help="prefixes to exclude, or 'default' for the crawler's")
    add("--drop-buttons", action="store_true", help="drop share buttons and short links")
    add("--series", choices=["month", "year", "dataset"], help="a network for each")
    add("--recipe", metavar="NAME", help="start from a saved recipe")
    add("--save-recipe", metavar="NAME", help="save this one")


def _add_crawl_settings(crawl: argparse.ArgumentParser) -> None:
    add = crawl.add_argument_group("settings").add_argument
    add("--method", choices=["colink", "snowball", "interactor"], help="default: colink")
    add("--iterations", type=int, metavar="N", help="1 to 3; default: 2")
    add("--depth", type=int, metavar="N", help="1 to 3; default: 2")
    add("--by", choices=["page", "site"], help="what a co-link is; default: page")
    add("--privilege", action="store_true", help="read the starting points in iteration 2 too")
    add("--max-pages", type=int, metavar="N", help="for each actor in a pass; default: 200")
    add("--max-actors", type=int, metavar="N", help="that go on from an iteration; default: 200")
    add("--accounts", action="store_true", help="let accounts on closed platforms go on")
    add("--actors", metavar="FILE", help="declared actors: one address a line, or a table")
    add("--exclusions", metavar="FILE", help="prefixes to exclude, in place of the default list")


def _add_result_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("result").add_argument
    add("-o", "--output", action="append", default=[], type=Path, metavar="OUT", help=OUTPUT_HELP)
    add("--name", help="the network's name")
    add("--user", help="who sees it in the site; default: the administrators")
