"""The options of every command."""

import argparse
from datetime import date
from pathlib import Path

import network

OUTPUT_HELP = (
    "a file to write; can be repeated. Its ending picks the format: .svg, .cluster.svg, "
    ".geographic.svg, .xml, .gexf, .graphml, .csv, .nodes.csv, .matrix.csv, .tags.csv, .dl or .json"
)


def make_parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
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

    commands.add_parser("worker", help="run jobs, for a site that has Redis")
    backup = commands.add_parser("backup", help="write everything to one file; jobs may run")
    restore = commands.add_parser("restore", help="fill an empty installation from a backup")
    for command in (backup, restore):
        command.add_argument("file", type=Path, metavar="FILE.tar")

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
    _add_blogs(
        commands.add_parser("blogs", help="collect blogs’ posts, and map their links and words")
    )
    return parser, commands.choices


def _add_blogs(blogs: argparse.ArgumentParser) -> None:
    actions = blogs.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, words: str) -> argparse.ArgumentParser:
        (command := actions.add_parser(name, help=words)).add_argument("collection", metavar="NAME")
        return command

    collect = action("collect", "make or add to a collection, and fetch its new posts")
    add = collect.add_argument
    add("addresses", nargs="*", metavar="FILE|URL", help="any text, a table with tags, or OPML")
    add("--from-network", type=int, metavar="ID", help="start from a saved network’s core")
    add("--levels", type=int, metavar="N", help="of the snowball, 0 to 5; default: 0")
    add("--max-blogs", type=int, metavar="N", help="at which the snowball stops; default: 1000")
    add(
        "--choose",
        action="append",
        default=[],
        metavar="ACTOR",
        help="add the blogs at a cited site",
    )
    _add_dates(collect)
    add(
        "--follow",
        dest="is_followed",
        action=argparse.BooleanOptionalAction,
        help="while a server runs",
    )
    add("--delay", type=float, metavar="S", help="seconds between requests to a host")
    _add_recipe(action("network", "cut a network from the links in its posts"))

    words = action("words", "make a network of the keywords in its posts")
    add = words.add_argument
    _add_dates(words)
    add("--skip-tag", metavar="TEXT", help="leave out the blogs that have this in a tag")
    add("--language", metavar="CODE", help="of the stop words; default: each feed’s own")
    add("--size", type=int, metavar="N", help="keywords; default: 80")
    add("--include", metavar="FILE|WORDS", help="words or phrases, apart by lines or commas")
    add("--only-included", action="store_true", help="and no others")
    add("--exclude", metavar="FILE|WORDS", help="the same")
    add("--least-posts", type=int, metavar="N", help="for an edge; default: 2")
    add(
        "--neighbours", type=int, metavar="N", help="that each word keeps, or 0 for all; default: 4"
    )
    _add_result_options(words)

    export = action("export", "write a table, or the feeds as OPML")
    export.add_argument("table", choices=["blogs", "authors", "posts", "links"])
    export.add_argument(
        "-o",
        "--output",
        action="append",
        required=True,
        type=Path,
        metavar="OUT",
        help=".csv, .parquet or .opml",
    )
    for command in (collect, export, action("demo", "collect the bundled fictional blogs")):
        command.add_argument("--user", help="whose it is; default: the administrators’")
    actions.add_parser("list", help="show every collection")


def _add_dates(command: argparse._ActionsContainer) -> None:
    add = command.add_argument
    add("--from", dest="since", type=day, metavar="DATE", help="such as 2010-09-01")
    add("--to", dest="until", type=day, metavar="DATE", help="the last day that counts")


def _add_checks(links: argparse.ArgumentParser) -> None:
    add = links.add_argument_group("checks").add_argument
    add("--each-link", type=Path, metavar="CSV", help="write every link with its actors")
    add("--candidates", type=Path, metavar="CSV", help="write the targets that are not declared")
    add("--trace", metavar="ADDRESS", help="only show how an address gets its actor")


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
    add = (recipe := links.add_argument_group("recipe")).add_argument
    add("--actors", metavar="FILE", help="declared actors: one address a line, or a table")
    add("--only-declared", action="store_true", help="keep only the links between those")
    add("--kind", choices=["anchor", "embed", "all"], help="default: anchor")
    add("--level", choices=["actor", "host", "domain"], help="default: actor")
    add("--weight", choices=["links", "pages", "once"], help="default: links")
    add("--self-links", action="store_true", help="keep links from an actor to itself")
    add("--least-weight", type=float, metavar="N", help="drop lighter edges")
    _add_dates(recipe)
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
    _add_result_options(links)
    _add_checks(links)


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
