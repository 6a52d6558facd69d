"""Lists of feeds. Most real ones are not well-formed XML, so their outlines are read as text."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import BinaryIO, NamedTuple

from .markup import write_xml
from .text import printable

_OPML = re.compile(r"<(opml|outline)[\s>]", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_EDGE = re.compile(r"(</?outline\b)", re.IGNORECASE)
# A value ends at the quotation mark after which the next attribute, or the end, comes.
_ATTRIBUTE = re.compile(
    r"""\s([\w:]{1,40})\s*=\s*(["'])(.{0,5000}?)\2(?=\s+[\w:]+\s*=|\s*/?>)""", re.DOTALL
)
_ENTITY = re.compile(r"&#?\w{1,30};")


class Outline(NamedTuple):
    title: str
    feed: str
    site: str
    folder: str = ""


def is_opml(text: str) -> bool:
    return bool(_OPML.search(text, 0, 5000))


def read_opml(text: str) -> Iterator[Outline]:
    pieces, folders = _EDGE.split(_COMMENT.sub("", text)), list[str]()
    for edge, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        if edge[1] == "/":
            del folders[-1:]
            continue
        values = {
            name.lower(): printable(_ENTITY.sub(lambda found: unescape(found[0]), value)).strip()
            for name, _, value in reversed(_ATTRIBUTE.findall(rest))
        }
        title, feed = values.get("title") or values.get("text", ""), values.get("xmlurl", "")
        if (site := values.get("htmlurl") or values.get("url", "")) or feed:
            folder = values.get("category") or "; ".join(filter(None, folders))
            yield Outline(title, feed, site, folder)
        if not re.search(r"/>\s*(</body>|\Z)", rest):
            folders.append("" if feed else title)


def write_opml(title: str, outlines: Iterable[Outline], out: BinaryIO) -> None:
    with write_xml(out) as xml, xml.parent("opml", {"version": "2.0"}):
        with xml.parent("head"):
            xml.leaf("title", text=title)
        with xml.parent("body"):
            for one in outlines:
                attributes = {"type": "rss", "text": one.title, "xmlUrl": one.feed}
                xml.leaf(
                    "outline", attributes | {"htmlUrl": one.site, "category": one.folder or None}
                )
