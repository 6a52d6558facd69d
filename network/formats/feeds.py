"""RSS 0.9x, 1.0 and 2.0, Atom and JSON Feed, read into one shape."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime
from html import escape, unescape
from typing import Any

from lxml import etree
from w3lib.encoding import html_to_unicode

from network.method.errors import InputError

from .html import resolved
from .moments import read_moment
from .text import printable
from .xml_reading import Element

_ROOT = re.compile(r"<(?:\w+:)?(rss|feed|RDF|html|body|opml)[\s>]", re.IGNORECASE)
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# An element of any other vocabulary, such as media:content, is not the post's.
_VOCABULARIES = re.compile(
    r"|.*(/2005/atom|/atom/ns#|/rss/1\.0/(modules/content/)?|/rdf/simple/0\.9/|userland\.com/rss2?"
    r"|harvard\.edu/(tech/)?rss|/dc/(elements/1\.1|terms)/|/feedburner/ext/1\.0|/history/1\.0"
    r"|/opensearch(rss)?/1\.[01]/)",
    re.IGNORECASE,
)
_LOOSE_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos);)(#?\w{1,30};)?", re.DOTALL
)
_ENTRY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<(item|entry)[\s>]", re.DOTALL)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_names: dict[Any, str] = {}


class NoFeed(InputError):
    """It does not even begin as a feed."""


@dataclass(slots=True)
class Entry:
    guid: str
    url: str  # or empty: none is ever invented
    title: str
    author: str
    published: datetime | None
    content: str  # as HTML
    is_content: bool  # the feed calls it the content, and not a summary or a description
    base: str  # for the links in it


@dataclass(slots=True)
class Feed:
    title: str = ""
    site: str = ""
    language: str = ""
    generator: str = ""
    older: str = ""  # the next page back, by RFC 5005 or JSON Feed
    is_complete: bool = False  # it says that it holds every post
    position: dict[str, int] = field(default_factory=dict)  # OpenSearch's, as Blogger gives it
    entries: list[Entry] = field(default_factory=list)


def read_feed(data: bytes, url: str, content_type: str = "") -> Feed:
    text = html_to_unicode(content_type, data)[1].lstrip("\ufeff \t\r\n")
    if text.startswith("{"):
        return _json_feed(text, url)
    # Starting at the root skips any DOCTYPE, and the warnings that servers print before it.
    if not (root := _ROOT.search(text, 0, 5000)) or root[1].lower() in ("html", "body", "opml"):
        raise NoFeed("it is a list of feeds (OPML)" if root and root[1] == "opml" else "no feed")
    return _xml_feed(_tree(text[root.start() :], root[1]), url)


def _tree(text: str, root: str) -> Element:
    try:
        return etree.fromstring(text, etree.XMLParser(resolve_entities=False, collect_ids=False))
    except etree.XMLSyntaxError as error:
        cause = error.msg.partition(", line ")[0].strip().rstrip(".")
    # Left to itself, the parser would drop a bare & and with it a part of an address.
    mended = _LOOSE_AMPERSAND.sub(_mend, printable(text))
    if not re.search(rf"</(\w+:)?{root}\s*>", mended):
        raise InputError("the feed is cut off before its end")
    tree = etree.fromstring(mended, etree.XMLParser(resolve_entities=False, recover=True))
    if tree is None or len(_items(tree)) != sum(map(bool, _ENTRY.findall(mended))):
        raise InputError(f"the feed’s XML is broken ({cause})")
    return tree


def _mend(found: re.Match[str]) -> str:
    return (
        found[0]
        if found[0][0] == "<"
        else escape(printable(unescape(found[0])) if found[1] else "&")
    )


def _name(element: Element) -> str:
    if (name := _names.get(tag := element.tag)) is None:
        space, _, name = str(tag).lstrip("{").rpartition("}")
        name = name.lower().removeprefix("dc:").removeprefix("content:")
        name = name if isinstance(tag, str) and _VOCABULARIES.fullmatch(space) else ""
        if len(_names) < 5000:
            _names[tag] = name
    return name


def _channel(root: Element) -> Element:
    return next((child for child in root if _name(child) == "channel"), root)


def _items(root: Element) -> list[Element]:
    parents = dict.fromkeys((_channel(root), root))
    return [child for parent in parents for child in parent if _name(child) in ("item", "entry")]


class _Parts:
    """The children of a channel or an entry: the first of each name, and the links by relation."""

    def __init__(self, element: Element, url: str) -> None:
        self.first: dict[str, Element] = {}
        self.links: dict[str, str] = {}
        self._url = url
        for child in element:
            if (name := _name(child)) != "link":
                self.first.setdefault(name, child)
            elif written := (child.get("href") or child.text or "").strip():
                is_page = "html" in child.get("type", "html")
                relation = child.get("rel", "alternate" if child.get("href") else "link")
                if relation != "alternate" or is_page:
                    self.links.setdefault(relation, resolved(written, self.base(child) or url))

    def base(self, element: Element) -> str:
        """What xml:base says, if anything."""
        return resolved(element.base, self._url) if element.base else ""

    def text(self, *names: str) -> str:
        found = (self.first[name] for name in names if name in self.first)
        return next(filter(None, map(_words, found)), "")

    @property
    def page(self) -> str:
        return self.links.get("link") or self.links.get("alternate", "")


def _words(element: Element) -> str:
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


def _xml_feed(root: Element, url: str) -> Feed:
    parts = _Parts(_channel(root), url)
    numbers = {name: parts.text(name) for name in ("totalresults", "startindex")}
    feed = Feed(
        title=_line(parts.text("title")),
        site=parts.page,
        language=parts.text("language") or root.get(_LANGUAGE, ""),
        generator=parts.text("generator"),
        older=parts.links.get("prev-archive") or parts.links.get("next", ""),
        is_complete="complete" in parts.first,
        position={name: int(n) for name, n in numbers.items() if re.fullmatch("[0-9]{1,9}", n)},
    )
    if _name(root) not in ("rss", "feed") and _channel(root) is root:
        raise NoFeed("no feed")
    author = _author(parts) if _name(root) == "feed" else ""
    feed.entries = [_entry(item, url, feed.site, author) for item in _items(root)]
    return feed


def _entry(item: Element, url: str, site: str, author: str) -> Entry:
    parts = _Parts(item, url)
    guid, link = parts.text("guid", "id"), parts.text("origlink") or parts.page
    if not link and guid.startswith(("http://", "https://")) and "guid" in parts.first:
        link = guid if parts.first["guid"].get("isPermaLink", "").lower() != "false" else ""
    content, is_content, base = "", False, ""
    for name in ("encoded", "content", "description", "summary"):
        if name in parts.first and (content := _markup(element := parts.first[name], name)):
            is_plain = name == "content" and "<" not in content
            is_content = name in ("encoded", "content") and not is_plain
            base = parts.base(element)
            break
    dates = (
        parts.text(name)
        for name in ("pubdate", "published", "issued", "date", "updated", "modified")
    )
    published = next(filter(None, map(read_moment, dates)), None)
    title, author = _line(parts.text("title")), _author(parts) or author
    return Entry(
        guid, link, title, author, published, content, is_content, base or link or site or url
    )


def _markup(element: Element, name: str) -> str:
    if len(element):
        inner = (etree.tostring(child, encoding="unicode") for child in element)
        return escape(element.text or "") + "".join(inner)
    text = (element.text or "").strip()
    is_plain = name in ("content", "summary") and "html" not in element.get("type", "")
    return escape(text) if is_plain and "</" not in text else text


def _author(parts: _Parts) -> str:
    if "author" in parts.first and len(person := parts.first["author"]):
        return _line(_Parts(person, "").text("name"))
    written = parts.text("creator", "author")
    # RSS writes `name@b.org (Name)`.
    return _line(found[1] if (found := re.fullmatch(r"\S+@\S+ \((.+)\)", written)) else written)


def _line(text: str) -> str:
    text = text[:2000]
    if "<" in text and "</" in text:
        text = _TAG.sub("", text)
    return printable(" ".join((unescape(text) if "&" in text else text).split()))[:300]


def _json_feed(text: str, url: str) -> Feed:
    try:
        whole = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if "jsonfeed.org" not in text and '"feed_url"' not in text:
            raise NoFeed("no feed") from None
        raise InputError(f"the feed’s JSON is broken ({error})") from None
    if "jsonfeed.org" not in _string(whole, "version") or not isinstance(whole.get("items"), list):
        raise NoFeed("it is JSON, but no JSON Feed")

    def address(thing: dict[str, Any], name: str) -> str:
        return (written := _string(thing, name)) and resolved(written, url)

    site, older = address(whole, "home_page_url"), address(whole, "next_url")
    feed = Feed(_line(_string(whole, "title")), site, _string(whole, "language"), older=older)
    for item in (item for item in whole["items"] if isinstance(item, dict)):
        link, markup = address(item, "url"), _string(item, "content_html")
        content = markup or escape(_string(item, "content_text") or _string(item, "summary"))
        if external := address(item, "external_url"):
            content += f'<a href="{escape(external)}"></a>'
        published = read_moment(_string(item, "date_published") or _string(item, "date_modified"))
        facts = _line(_string(item, "title")), _person(item) or _person(whole), published
        feed.entries.append(
            Entry(_string(item, "id"), link, *facts, content, bool(markup), link or site or url)
        )
    return feed


def _string(thing: Any, name: str) -> str:
    value = thing.get(name) if isinstance(thing, dict) else None
    return printable(str(value)).strip() if isinstance(value, str | int) else ""


def _person(thing: dict[str, Any]) -> str:
    people = thing.get("authors")
    first = people[0] if people and isinstance(people, list) else thing.get("author")
    return _line(_string(first, "name"))
