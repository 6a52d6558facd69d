"""A post's own text and links, and whether a feed has given all of them."""

import re
from typing import NamedTuple

from lxml import etree

from network.method import wrappers
from network.method.addresses import Address, Rejected, parse

from .feeds import Entry
from .html import anchor_text, parse_html
from .link_columns import ANCHOR, EMBED
from .text import printable

# Few summaries are longer than this.
WHOLE_FROM_CHARACTERS = 2000

_BREAK = "\u2029"
_BLOCK = re.compile(r"<(?=/?(?i:p|div|br|li|h\d|t[rdh]|d[dt]|blockquote|pre|figcaption)\b)")
# What feed services and plug-ins add to every post.
_ADDED = ("feedflare", "sharedaddy", "yarpp", "jp-relatedposts", "blogger-post-footer", "addtoany")
_COUNTERS = re.compile(r"feeds\d*\.(wordpress|feedburner)\.com/(1\.0|~)|(pixel|stats)\.wp\.com")
_READ_ON = re.compile(
    r"(\[(…|\.\.\.)\]|\b(read (more|on|the (rest|full|whole))|(continue|keep) reading)\b.{0,150})"
    r"\W*(The post .* appeared first on .*)?\Z",
    re.IGNORECASE,
)


class Link(NamedTuple):
    address: Address
    text: str
    kind: str


class Body(NamedTuple):
    text: str
    links: list[Link]
    has_more: bool  # it leads on to the rest of itself


def read_body(markup: str, base: str) -> Body:
    if (root := parse_html(_BLOCK.sub(f"{_BREAK}<", markup))) is None:
        return Body("", [], False)
    if "class" in markup and any(name in markup for name in _ADDED):
        for added in root.xpath("//*[@class]"):
            if any(name in added.get("class", "") for name in _ADDED):
                added.clear(keep_tail=True)
    etree.strip_elements(root, "script", "style", with_tail=False)
    links, has_more = [], False
    for element in root.iter("a", "area", "img", "iframe", "embed", "video", "audio", "source"):
        is_anchor = element.tag in ("a", "area")
        if not (written := element.get("href" if is_anchor else "src")) or written[0] == "#":
            continue
        has_more = has_more or "#more" in written or "more-link" in element.get("class", "")
        if address := _cited(written, base):
            links.append(Link(address, anchor_text(element), ANCHOR if is_anchor else EMBED))
    whole = etree.tostring(root, method="text", encoding="unicode")
    text = "\n".join(filter(None, (" ".join(part.split()) for part in whole.split(_BREAK))))
    return Body(printable(text), links, has_more or _leads_on(text[-400:]))


def _leads_on(ending: str) -> bool:
    return ("]" in ending or "read" in ending.lower()) and bool(_READ_ON.search(ending))


def _cited(written: str, base: str) -> Address | None:
    try:
        address = parse(written, None if written.startswith(("http://", "https://")) else base)
    except Rejected:
        return None
    is_button = wrappers.may_share(address.host) and wrappers.is_share_button(address)
    return None if is_button or _COUNTERS.match(address.key) else address


def is_summary(entry: Entry, body: Body, host: str) -> bool:
    """A description is taken for the post only if it shows that it is more than a teaser."""
    if body.has_more or not entry.content:
        return True
    if entry.is_content:
        return False
    if body.text.endswith(("…", "...")):
        return True
    links_out = any(link.kind == ANCHOR and link.address.host != host for link in body.links)
    return not links_out and len(body.text) < WHOLE_FROM_CHARACTERS
