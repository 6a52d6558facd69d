"""The demo web's organisations and their pages, the same at every run."""

import random
import tomllib
from functools import cache
from html import escape
from pathlib import Path
from typing import NamedTuple

from network.method.actors import Declared

DATA = tomllib.loads((Path(__file__).parent / "organisations.toml").read_text(encoding="utf-8"))
TITLE: str = DATA["title"]
STARTS = [f"http://{name}.example/links" for name in DATA["starts"]]
_PATHS = ("/", "/barrage", "/links", "/news", "/about")


class Organisation(NamedTuple):
    name: str  # its host, less `.example`
    title: str
    category: str
    camp: str
    fame: float
    town: str = ""


ORGANISATIONS = [Organisation(*row) for row in DATA["national"]] + [
    Organisation(
        name.format(town.lower().replace(" ", "")), title.format(town), category, camp, fame, town
    )
    for town in DATA["towns"]
    for name, title, category, camp, fame in DATA["local"]
]
DECLARED = tuple(
    Declared((f"http://{one.name}.example",), one.title, one.category, {"camp": one.camp})
    for one in ORGANISATIONS
)
_BY_HOST = {f"{one.name}.example": one for one in ORGANISATIONS}


def answer(host: str, path: str) -> tuple[int, str, str]:
    """The status, content type and body for an address."""
    one = _BY_HOST.get(host)
    if one and path == "/robots.txt":
        closed = "/" if one.name in DATA["refuse_crawlers"] else "/members/"
        return 200, "text/plain", f"User-agent: *\nDisallow: {closed}\n"
    if not one or path not in _PATHS or one.name in DATA["gone"]:
        return 404, "text/html", "<title>Not found</title>"
    if one.name in DATA["need_javascript"]:
        return 200, "text/html", '<div id="root"></div><script src="/app.js"></script>'
    return 200, "text/html", _render(one, path)


def age_in_days(host: str) -> int:
    return 1 + int(random.Random(host).random() ** 2 * 120)


def _render(one: Organisation, path: str) -> str:
    menu = "".join(f'<a href="{page}">{page[1:].title() or "Home"}</a> ' for page in _PATHS)
    links = "".join(
        f'<li><a href="http://{other.name}.example{page}">{escape(other.title)}</a>'
        for other, page in links_of(one)[path]
    )
    return (
        f"<!doctype html><title>{escape(one.title)}: {path[1:] or 'home'}</title><nav>{menu}</nav>"
        f"<h1>{escape(one.title)}</h1><p>A fictional organisation, on a fictional barrage."
        f'<ul>{links}</ul><footer><a href="https://wordpress.org/">WordPress</a></footer>'
    )


@cache
def links_of(one: Organisation, era: str = "") -> dict[str, list[tuple[Organisation, str]]]:
    """Organisations link to the famous, to their own camp and to their neighbours."""
    dice = random.Random(one.name + era)
    others = [other for other in ORGANISATIONS if other != one]
    pull = [
        other.fame**1.3
        * (4 if other.camp == one.camp else 1)
        * (60 if one.town and other.town == one.town else 1)
        for other in others
    ]
    circle = dice.choices(others, pull, k=5 if one.category in ("gov", "com") else 10)
    circle += dice.choices(others, pull, k=6 * bool(one.town))
    pages = {"/links": circle, "/about": circle[:1], "/": circle[:2]}
    pages |= {path: dice.choices(circle, k=3) for path in ("/barrage", "/news")}
    return {
        path: [(other, "/" if dice.random() < 0.85 else "/barrage") for other in cited]
        for path, cited in pages.items()
    }
