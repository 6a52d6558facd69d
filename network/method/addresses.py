"""Addresses as people write them, and the page key that says when two are one page."""

import re
from functools import lru_cache
from typing import NamedTuple

import can_ada

from . import domains, platforms, rulebook
from .errors import InputError

MAX_LENGTH = 8192

_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d+(?:[/?#]|$))|[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_HOST = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})+")
_WWW = re.compile(r"www\d*\.")
_TRACKING = re.compile(rulebook.ADDRESSES["tracking"], re.IGNORECASE)
_SESSION_IN_PATH = re.compile(
    r"(?<!\.);(?:jsessionid|phpsessid)=[^/;]*|/\(S\(\w{24}\)\)", re.IGNORECASE
)
_ESCAPE = re.compile(r"%(?:[0-9a-fA-F]{2})?")
_INDEXES = ("/index.html", "/index.htm", "/index.php")
_FILES = rulebook.words("files")
_MIRRORS = [(re.compile(find), put) for find, put in rulebook.ADDRESSES["mirrors"]]


class Rejected(InputError):
    """Text that is not the address of a web page. The message is the reason."""


class Address(NamedTuple):
    url: str  # what to ask a server for: as written, less any fragment or password
    key: str  # the page key
    host: str  # the key's host, with a port if that is unusual

    @property
    def origin(self) -> str:
        return self.url[: self.url.index("/", 8)]

    @property
    def target(self) -> str:
        """The path and query, as written."""
        return self.url[self.url.index("/", 8) :]

    @property
    def is_file(self) -> bool:
        path = self.key[len(self.host) :].partition("?")[0]
        return path.rpartition(".")[2].lower() in _FILES


def parse(text: str, base: str | None = None) -> Address:
    """Resolve a link by the WHATWG rules, and give it its page key."""
    origin, written, host, tail = _split(text, base)
    host, platform = platforms.identify(host)
    if platform and (account := platform.split(tail)):
        tail = "".join(account)
    return Address(origin + written, host + tail, host)


def parse_typed(text: str) -> Address:
    """Read an address that somebody typed, which may lack its scheme."""
    return parse(_with_scheme(text))


def prefix_name(text: str) -> str:
    """A typed prefix without scheme or trailing slash, and not respelled by any platform's rule."""
    *_, host, tail = _split(_with_scheme(text), None)
    return host + tail


def _with_scheme(text: str) -> str:
    text = text.strip()
    return text if not text or _SCHEME.match(text) else "https://" + text.removeprefix("//")


def _split(text: str, base: str | None) -> tuple[str, str, str, str]:
    """The origin and the rest of an address, first as written and then as in its key."""
    if len(text) > MAX_LENGTH:
        raise Rejected(f"longer than {MAX_LENGTH:,} characters")
    try:
        url = parse_base(base) + text if base else can_ada.parse(text)
    except (ValueError, TypeError):
        if (scheme := _SCHEME.match(text.strip())) and not scheme[0].lower().startswith("http"):
            raise Rejected(f"not a web address ({scheme[0].lower().rstrip('/')})") from None
        raise Rejected("not a valid address" if text.strip() else "empty") from None
    if url.protocol not in ("https:", "http:"):
        raise Rejected(f"not a web address ({url.protocol})")
    written_host, host = _hosts(url.host)
    path, query = url.pathname, url.search
    return f"{url.protocol}//{written_host}", path + query, host, _tail(path, query)


@lru_cache(maxsize=256)
def parse_base(base: str) -> can_ada.URL:
    return can_ada.parse(base)


@lru_cache(maxsize=50_000)
def _hosts(written: str) -> tuple[str, str]:
    """A host as it is asked for, and as it stands in a page key."""
    name, colon, port = written.partition(":")
    # Punctuation from the sentence around a link can never be part of a host's name.
    name = asked = name.rstrip(".,;!'\")")
    if "." not in name:
        raise Rejected("the host has no dot")
    if not _HOST.fullmatch(name) or len(name) > 253:
        raise Rejected("not a valid host name")
    if "xn--" in name:
        name = can_ada.idna_decode(name.encode())
    while (www := _WWW.match(name)) and not domains.is_public_suffix(name[www.end() :]):
        name = name[www.end() :]
    for pattern, replacement in _MIRRORS:
        name = pattern.sub(replacement, name)
    return asked + colon + port, name if port in ("", "80", "443") else f"{name}:{port}"


def _tail(path: str, query: str) -> str:
    if "%" in path or "%" in query:
        path, query = _ESCAPE.sub(_one_escape, path), _ESCAPE.sub(_one_escape, query)
    if ";" in path or "(" in path:
        path = _SESSION_IN_PATH.sub("", path)
    path = path.rstrip("/")
    while path.endswith(_INDEXES):
        path = path.rpartition("/")[0].rstrip("/")
    if query and (kept := [p for p in query[1:].split("&") if p and not _TRACKING.match(p)]):
        return f"{path}?{'&'.join(kept)}"
    return path


def _one_escape(escape: re.Match[str]) -> str:
    """`%7e` is `~`, `%c3` is `%C3` (RFC 3986, section 6.2.2), and a stray `%` is `%25`."""
    character = chr(int(digits := escape[0][1:] or "25", 16))
    plain = character.isascii() and (character.isalnum() or character in "-._~")
    return character if plain else f"%{digits.upper()}"
