"""What a server's reply means for a crawl."""

import re
import time

from network.formats.html import Document, read_html, refresh_target
from network.method.addresses import Rejected, parse
from network.method.pages import Outcome, Page

from .client import Reply, is_html

# A Last-Modified this close to the request only says that the page was made on demand.
_ON_DEMAND_SECONDS = 120
_REFUSALS = (202, 401, 402, 403, 406, 418, 429, 451, 999)
_CHALLENGE_TITLE = re.compile(
    r"just a moment\W*|attention required.*|one moment,? please\W*|client challenge|ddos-guard"
    r"|checking your browser.*|access denied|request rejected|are you a (robot|human)\W*"
    r"|(bot|human) verification|pardon our interruption\W*|making sure you.re not a bot\W*",
    re.IGNORECASE,
)
_CHALLENGE_SCRIPT = re.compile(rb"_cf_chl_opt|Incapsula incident|captcha-delivery\.com|sgcaptcha")
_PARKED_TITLE = re.compile(
    r"(\S+\.\w+\W+)?(this (web ?site|domain( name)?) (is|may be) for sale|buy this domain"
    r"|domain (parking|expired)|parked domain|account suspended)\b.*|\S+\.\w+ is for sale\b.*",
    re.IGNORECASE,
)
# A challenge has a link or two, to its vendor. An article with such a title has its site's menus.
_FEW_LINKS = 10


def is_challenge(reply: Reply) -> bool:
    """Whether an error is a bot check, which no retry will pass."""
    return "cf-mitigated" in reply.headers or bool(_CHALLENGE_SCRIPT.search(reply.body))


def asked_wait(reply: Reply) -> float | None:
    """The seconds that Retry-After asks for, given as a number or as a date."""
    value = reply.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]*)?", value):
        return float(value)
    moment = reply.date("Retry-After")
    return None if moment is None else max(0, moment - (reply.date("Date") or time.time()))


def to_page(reply: Reply, url: str, document: Document | None = None) -> Page:
    """One reply as a page. A redirect has one hop. `document` is its HTML, if already read."""
    page = Page(url, Outcome.READ, fetched=int(time.time()))
    if reply.location:
        return _redirect(page, reply.location, url)
    if reply.status != 200:
        outcome = Outcome.MISSING if reply.status < 500 else Outcome.UNREACHABLE
        if reply.status in _REFUSALS or is_challenge(reply):
            outcome = Outcome.BLOCKED
        return page._replace(outcome=outcome, detail=f"HTTP status {reply.status}")
    if not is_html(reply.headers):
        return page._replace(outcome=Outcome.FILE, detail="not an HTML page")
    document = document or read_html(reply.body, url, reply.headers.get("Content-Type", ""))
    if refresh := document.refresh or refresh_target(reply.headers.get("Refresh", "")):
        moved = _redirect(page, refresh, document.base)
        if moved.hops and (parse(moved.hops[0]).key != parse(url).key or _is_stub(document, moved)):
            return moved
    if obstacle := _obstacle(document, reply):
        return page._replace(outcome=obstacle[0], detail=obstacle[1], title=document.title)
    return page._replace(
        detail="cut off at the size limit" if reply.cut_off or document.cut_off else "",
        base=document.base,
        links=document.links,
        frames=document.frames,
        title=document.title,
        modified=_modified(document, reply),
    )


def to_unread_page(reply: Reply, url: str) -> Page:
    """For those who read the body themselves. "Not modified" is an answer too."""
    if reply.status in (200, 304):
        return Page(url, Outcome.READ, base=url, reply=reply)
    return to_page(reply, url)._replace(reply=reply)


def _redirect(page: Page, location: str, base: str) -> Page:
    try:
        return page._replace(outcome=Outcome.REDIRECT, hops=[parse(location, base).url])
    except Rejected as reason:
        return page._replace(outcome=Outcome.UNREACHABLE, detail=f"redirects to nowhere: {reason}")


def _is_stub(document: Document, moved: Page) -> bool:
    """Whether a refresh to the same page leads on to another spelling, as to `index.php`."""
    return moved.hops[0] != moved.url and len(document.links) <= 1


def _obstacle(document: Document, reply: Reply) -> tuple[Outcome, str] | None:
    if len(document.links) <= _FEW_LINKS and (
        _CHALLENGE_TITLE.fullmatch(document.title) or (not document.links and is_challenge(reply))
    ):
        return Outcome.BLOCKED, "a bot check"
    if _PARKED_TITLE.fullmatch(document.title):
        return Outcome.PARKED, "a parked or closed site"
    if document.is_shell:
        return Outcome.JAVASCRIPT, "its content is drawn by scripts"
    return None


def _modified(document: Document, reply: Reply) -> int | None:
    now = time.time()
    if document.modified and 0 < document.modified.timestamp() < now + 86_400:
        return int(document.modified.timestamp())
    if "Last-Modified" in reply.headers and (stated := reply.date("Last-Modified")):
        served = reply.date("Date") or now
        if 0 < stated < min(served, now) - _ON_DEMAND_SECONDS:
            return int(stated)
    return None
