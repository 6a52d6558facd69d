"""From a page's HTML to its links, and the little else that the method needs of it."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import quote

import can_ada
from lxml import etree
from w3lib.encoding import html_to_unicode

from network.method.addresses import parse_base

from .text import printable

MAX_TEXT = 200
# A refresh that waits longer than this is a time-out or a slide show, not a redirect.
MAX_REFRESH_SECONDS = 30

_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(['"]?)(.+)""", re.I | re.S)
_MODIFIED = {"article:modified_time", "og:updated_time", "dcterms.modified", "dc.date.modified"}
_MODIFIED |= {"datemodified", "last-modified"}
_MODIFIED_IN_JSON = re.compile(r'"dateModified"\s*:\s*"([^"]{10,40})"')
_STRAY_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
_FEED_TYPE = re.compile(
    r"(application|text)/((rss|atom|rdf|feed)\+(xml|json)|xml[ ;]|json (?!.*wp-json).*feed)", re.I
)
_COMMENTS_ADDRESS = re.compile(r"[^/][/=_-]comments?([/._-](feed|rss|atom|default|xml)|/?$)", re.I)
_COMMENTS_TITLE = re.compile(
    r"comments? (feed|rss|on|for)\b|[-»:|(]\s*comments\W*$|^comments$|kommentar-feed|reacties feed"
    r"|flux des commentaires|(feed|rss) de (los )?coment[aá]rios|feed dei commenti",
    re.IGNORECASE,
)
_visible_text = etree.XPath(
    "//text()[not(ancestor::script|ancestor::style|ancestor::noscript|ancestor::title)]",
    smart_strings=False,
)
_EMBEDS = (
    "img",
    "script",
    "link",
    "iframe",
    "frame",
    "embed",
    "object",
    "source",
    "video",
    "audio",
)
_PARSER = etree.HTMLParser(
    encoding="utf-8", collect_ids=False, remove_comments=True, huge_tree=True
)
# Parsing releases the GIL, so it keeps a second core busy. On one thread of its own, whose memory
# stays in the cache, a crawl is a tenth faster than when each fetching thread parses for itself.
_parsing = ThreadPoolExecutor(1)


@dataclass(slots=True)
class Document:
    base: str
    links: list[tuple[str, str]] = field(default_factory=list)  # as written, with anchor text
    frames: list[str] = field(default_factory=list)
    embeds: list[str] = field(default_factory=list)  # only if asked for
    title: str = ""
    refresh: str = ""  # where a meta refresh leads
    modified: datetime | None = None
    is_shell: bool = False  # nothing but scripts, which would draw the page
    cut_off: bool = False


def read_html(body: bytes, url: str, content_type: str = "", *, embeds: bool = False) -> Document:
    encoding, text = html_to_unicode(content_type, body, url=url)
    document = _parsing.submit(_parse, text.encode(errors="replace"), url, embeds).result()
    if encoding != "utf-8":
        document.links = [(_encode_query(link, encoding), text) for link, text in document.links]
    return document


def parse_html(text: str) -> etree._Element | None:
    """The whole of a page or a fragment, whatever stray end tags it has."""
    return etree.fromstring(_STRAY_END.sub("", text).encode(errors="replace"), _PARSER)


def offered_feeds(root: etree._Element, base: str) -> list[str]:
    """The feeds that a page names for its posts, in its own order. Those of comments are not."""
    offers = (
        (resolved(link.get("href").strip(), base), link.get("title", ""))
        for link in root.iter("link")
        if "alternate" in link.get("rel", "").lower().split()
        and link.get("href")
        and _FEED_TYPE.match(f"{link.get('type', '').strip()} {link.get('href')}")
    )
    return [
        url
        for url, title in offers
        if not _COMMENTS_ADDRESS.search(url) and not _COMMENTS_TITLE.search(title)
    ]


def resolved(link: str, base: str) -> str:
    """A link made absolute. One that cannot be stays as it is."""
    if link.startswith(("http://", "https://")):
        return link
    try:
        return (parse_base(base) + link).href
    except (ValueError, TypeError):
        return link


def refresh_target(content: str) -> str:
    match = _REFRESH.match(content)
    if not match or int(match[1]) > MAX_REFRESH_SECONDS:
        return ""
    return (match[3].partition(match[2])[0] if match[2] else match[3]).strip()


def _parse(data: bytes, url: str, embeds: bool) -> Document:
    root = etree.fromstring(data, _PARSER)
    document = Document(url, cut_off=bool(_PARSER.error_log.filter_from_fatals()))
    if root is not None:
        _collect(document, root)
        document.embeds = list(filter(None, map(_embedded, _embedding(root)))) if embeds else []
    return document


def _collect(document: Document, root: etree._Element) -> None:
    links, others = document.links, []
    # Whatever follows a stray </html> is parsed into further roots.
    for tree in (root, *root.itersiblings()):
        for element in tree.iter("a", "area", "base", "frame", "meta", "script", "title"):
            if element.tag not in ("a", "area"):
                others.append(element)
            elif (link := element.get("href")) is not None:
                links.append((link, anchor_text(element)))
    bases, titles, scripted = [], [], False
    for element in others:
        match element.tag:
            case "base" if element.get("href") is not None:
                bases.append(element.get("href"))
            case "frame" if element.get("src"):
                document.frames.append(element.get("src"))
            case "title":
                titles.append(element)
            case "meta":
                _read_meta(document, element)
            case "script" if element.get("type") == "application/ld+json":
                if found := _MODIFIED_IN_JSON.search(element.text or ""):
                    document.modified = document.modified or _date(found[1])
            case "script":
                scripted = True
    if bases and can_ada.can_parse(bases[0], document.base):
        document.base = resolved(bases[0], document.base)
    document.title = anchor_text(titles[0]) if titles else ""
    if scripted and not document.frames and all(link[:1] in "#" for link, _ in links):
        document.is_shell = len("".join("".join(_visible_text(root)).split())) < 150


def _embedding(root: etree._Element) -> list[etree._Element]:
    return [element for tree in (root, *root.itersiblings()) for element in tree.iter(*_EMBEDS)]


def _embedded(element: etree._Element) -> str | None:
    if element.tag == "link":
        return element.get("href") if "stylesheet" in element.get("rel", "").lower() else None
    return element.get("data" if element.tag == "object" else "src")


def _read_meta(document: Document, meta: etree._Element) -> None:
    name = (
        meta.get("http-equiv") or meta.get("property") or meta.get("name") or meta.get("itemprop")
    )
    name, content = (name or "").strip().lower(), meta.get("content", "")
    if name == "refresh" and meta.get("http-equiv"):
        # A page with links of its own need not be left for its no-script twin.
        if not (document.links and next(meta.iterancestors("noscript"), None) is not None):
            document.refresh = document.refresh or refresh_target(content)
    elif name in _MODIFIED:
        document.modified = document.modified or _date(content)


def anchor_text(element: etree._Element) -> str:
    if len(element):
        text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
        if not text.strip():
            text = next((image.get("alt", "") for image in element.iter("img")), "")
    else:
        text = element.text or element.get("alt") or ""
    text = " ".join(text.split())[:MAX_TEXT]
    return text if text.isprintable() else printable(text)


def _date(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _encode_query(link: str, encoding: str) -> str:
    """Browsers send a path in UTF-8, but a query in the encoding of its page."""
    if link.isascii():
        return link
    path, mark, query = link.partition("?")
    return path + mark + quote(query, "%&=+/?#;:,@!$'()*[]", encoding, "xmlcharrefreplace")
