"""The Harvester: the distinct addresses in any text or HTML."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from lxml import etree

from . import domains, wrappers
from .actors import ActorRule
from .addresses import Address, Rejected, parse_typed
from .errors import InputError
from .settings import MAX_STARTS, MIN_STARTS, Settings

_MARKUP = re.compile(r"<(?:!doctype|html|body|a|area|p|div|br|ul|li|td|span|img)[\s/>]", re.I)
_IN_ANGLES = re.compile(r"<((?:https?://|www\.)[^\s<>]+)>", re.I)
_ENTITY = re.compile(r"&(?:\w{2,8}|#\w{1,7});")
# An address runs up to white space, a quotation mark or the start of the next one in a list.
_ADDRESS = re.compile(
    r"(?:https?://|(?<![\w@./-])www\d*\.(?=\w))"
    r"(?:(?![,;|](?:https?://|www\.)|\]\()[^\s<>\"“”«»‘’`\u200b\ufeff，。、；（）「」])*",
    re.I,
)
_UP_TO_HOST = re.compile(r"^((?:\w+://)?[^/?#,;|]*)[,;|].*")
_BARE = re.compile(r"((?:[\w-]+\.)+[\w-]+)\.?(?::\d+)?(?:[/?#]\S*)?")
_BULLET = re.compile(r"^\s*(?:[-*•–]|\d+[.)])\s+")
_CLOSERS = {")": "(", "]": "[", "}": "{"}
_INLINE = {"a", "b", "strong", "i", "em", "u", "span", "font", "mark", "wbr"}


@dataclass
class Harvest:
    addresses: list[Address] = field(default_factory=list)
    rejected: dict[str, str] = field(default_factory=dict)  # text: reason


def harvest(text: str) -> Harvest:
    """One address for each page, as it was first written, in order of appearance."""
    found, seen = Harvest(), set()
    for written in _in_markup(text) if _MARKUP.search(text) else _in_text(_unescape(text)):
        try:
            address = wrappers.unwrap(parse_typed(written))
        except Rejected as reason:
            found.rejected[written] = str(reason)
            continue
        if address.key not in seen:
            seen.add(address.key)
            found.addresses.append(address)
    return found


def is_bare_address(text: str) -> bool:
    """`b.org` and `b.org/links`, but not `report.pdf` or `me@b.org`."""
    match = _BARE.fullmatch(text)
    if not match:
        return False
    try:
        return domains.has_known_ending(parse_typed(match[1]).host)
    except Rejected:
        return False


def starting_point(text: str) -> Address:
    try:
        return wrappers.unwrap(parse_typed(text))
    except Rejected as reason:
        raise InputError(f"“{text[:80]}” cannot be a starting point: {reason}.") from None


def distinct(addresses: Iterable[Address]) -> list[Address]:
    """The first spelling of each page."""
    firsts: dict[str, Address] = {}
    for address in addresses:
        firsts.setdefault(address.key, address)
    return list(firsts.values())


def check_starts(starts: Sequence[Address], settings: Settings) -> None:
    if not starts:
        raise InputError("No addresses were found. Add at least two starting points.")
    if len(starts) < MIN_STARTS:
        raise InputError("Only one starting point was found. Add at least one more.")
    if len(starts) > MAX_STARTS:
        raise InputError(
            f"There are {len(starts):,} starting points, and a crawl takes at most {MAX_STARTS}. "
            f"Remove {len(starts) - MAX_STARTS:,} of them."
        )
    rule = ActorRule(settings.declared)
    # Short links may yet turn out to lead to different actors.
    actors = {start.key if wrappers.is_short(start) else rule.actor(start).name for start in starts}
    if len(actors) < MIN_STARTS:
        raise InputError(
            f"All starting points belong to one actor, {actors.pop()}. Add one from another site."
        )


def _unescape(text: str) -> str:
    # Only entities with their semicolon: `?a=1&copy=2` holds none.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _in_markup(text: str) -> Iterator[str]:
    parser = etree.HTMLParser(target=_Markup(), encoding="utf-8", huge_tree=True)
    return iter(etree.fromstring(_IN_ANGLES.sub(r" \1 ", text).encode(errors="replace"), parser))


class _Markup:
    """Collects anchors and the addresses in visible text, but no images, scripts or namespaces."""

    def __init__(self) -> None:
        self.found: list[str] = []
        self.text: list[str] = []
        self.anchor = ""
        self.is_code = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        link = attributes.get("href", "").strip() if tag in ("a", "area") else ""
        is_absolute = re.match(r"https?:|//|www\d*\.", link, re.I)
        if is_absolute or tag not in _INLINE:
            self.flush()
        if is_absolute:
            self.found.append(link)
            self.anchor = link
        self.is_code = tag in ("script", "style")

    def end(self, tag: str) -> None:
        if tag not in _INLINE or (tag == "a" and self.anchor):
            self.flush()
        self.anchor = "" if tag in ("a", "area") else self.anchor
        self.is_code = False

    def data(self, text: str) -> None:
        if not self.is_code:
            self.text.append(text)

    def flush(self) -> None:
        text, self.text = "".join(self.text), []
        # An anchor's own text is often a shortened form of its address.
        if not (self.anchor and text.rstrip().endswith(("…", "..."))):
            self.found += (a for a in _in_text(text) if a.split("://")[-1] not in self.anchor)

    def close(self) -> list[str]:
        self.flush()
        return self.found


def _in_text(text: str) -> Iterator[str]:
    for line in text.splitlines():
        position = 0
        while match := _ADDRESS.search(line, position):
            yield from _bare(line[position : match.start()], last=False)
            address = _UP_TO_HOST.sub(r"\1", match[0])
            yield _trim(address)
            position = match.start() + len(address)
        yield from _bare(line[position:], last=True)


def _bare(text: str, *, last: bool) -> Iterable[str]:
    """Addresses with no scheme count only where nothing else is in their line, or their cell."""
    cells = re.split(r"[\t,;|]", _BULLET.sub("", text))
    cells = [cell.strip(" \xa0\u200b\ufeff\"'") for cell in (cells if last else cells[:-1])]
    lists = (words for words in map(str.split, cells) if all(map(is_bare_address, words)))
    return (word for words in lists for word in words)


def _trim(address: str) -> str:
    """Drop the sentence's punctuation, but keep a bracket that the address itself opened."""
    address = address.rstrip(".,;:!?'*…|")
    unopened = {c: address.count(c) - address.count(o) for c, o in _CLOSERS.items()}
    while unopened.get(address[-1:], 0) > 0:
        unopened[address[-1]] -= 1
        address = address[:-1].rstrip(".,;:!?'*…|")
    return address
