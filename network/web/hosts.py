"""Getting one page from its host: origins, robots.txt, redirects, retries and waits."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http.cookiejar import CookieJar

from network.method import domains, wrappers
from network.method.addresses import Address, parse
from network.method.pages import MAX_REDIRECTS, Outcome, Page

from . import replies, robots
from .client import Client, Fault, Reply

_PASSING_ERRORS = (408, 500, 502, 503, 504)
# A host that has let this many pages in a row time out is not asked for more.
MAX_SILENT_PAGES = 10


@dataclass(slots=True)
class Errand:
    """A page on its way. It takes a turn in a host's queue for each request that it needs."""

    wanted: Address
    at: Address
    headers: Mapping[str, str] | None = None  # with these, its page has the reply and no links
    hops: list[str] = field(default_factory=list)
    cookies: CookieJar = field(default_factory=CookieJar)
    attempts: int = 0
    redirected: bool = False  # `at` is as a server gave it, and must be asked for as it stands


class Host:
    """What a crawl has learnt of one host. One thread uses it at a time."""

    def __init__(self, client: Client, may_follow: Callable[[Address], bool]) -> None:
        self.not_before = 0.0  # on the monotonic clock
        self.paused_until = 0.0  # seconds since 1970, if it asked for more than a crawl waits
        self._client, self._route, self._may_follow = client, client.route, may_follow
        self._origin = ""  # that has worked
        self._robots: dict[str, robots.Robots] = {}
        self._strikes: Counter[str] = Counter()
        self._given_up: tuple[Outcome, str] | None = None
        self._trouble = ""
        self._silent_pages = 0
        self._delay = self._route.delay

    def halt(self, reason: str) -> None:
        self._given_up = Outcome.HALTED, reason

    def step(self, errand: Errand) -> Page | None:
        """Make at most one request. None means that the errand needs another turn."""
        origin = self._choose_origin(errand)
        if self._given_up or not origin:
            return _failed(errand, *self._given_up or (Outcome.UNREACHABLE, self._trouble))
        if origin not in self._robots:
            self._learn_rules(origin, errand)
            return None
        url = origin + errand.at.target
        if not self._robots[origin].allows(url):
            return _failed(errand, Outcome.ROBOTS, "")
        self._delay = max(self._delay, self._robots[origin].delay)
        if self._robots[origin].delay > self._route.max_wait_seconds:
            self.halt(f"robots.txt asks for {self._delay:,.0f} seconds between pages")
            return None
        started = time.monotonic()
        try:
            reply = self._client.get(url, errand.cookies, errand.headers)
        except Fault as fault:
            self.not_before = started + self._delay
            return self._after_fault(errand, origin, fault)
        self.not_before = reply.sent + self._delay
        self._silent_pages = self._strikes[origin] = 0
        if self._must_wait(reply, errand) or self._may_pass(reply, errand):
            return None
        if reply.status == 200:
            self._origin = self._origin if self._is_alive(self._origin) else origin
        read = replies.to_page if errand.headers is None else replies.to_unread_page
        return self._arrive(errand, read(reply, url))

    def _is_alive(self, origin: str) -> bool:
        return bool(origin) and self._strikes[origin] <= self._route.retries

    def _choose_origin(self, errand: Errand) -> str | None:
        """The origin that has worked, else the one written, else its other forms."""
        written = errand.at.origin
        first = written if errand.redirected else self._origin or written
        # An origin that has worked gets all its retries before any other is tried.
        if not self._strikes[first] or (first == self._origin and self._is_alive(first)):
            return first
        candidates = [first] if errand.redirected else [first, *_forms(written)]
        return min(filter(self._is_alive, candidates), key=self._strikes.__getitem__, default=None)

    def _strike(self, origin: str, reason: str, *, lasting: bool = False) -> None:
        self._trouble = self._trouble or reason
        self._strikes[origin] += self._route.retries + 1 if lasting else 1
        if not lasting and origin == (self._origin or next(iter(self._strikes))):
            self._back_off(self._strikes[origin])

    def _back_off(self, attempts: int) -> None:
        if attempts <= self._route.retries:
            self._wait(self._route.backoff_seconds * 2 ** (attempts - 1))

    def _wait(self, seconds: float) -> None:
        self.not_before = max(self.not_before, time.monotonic() + seconds)

    def _learn_rules(self, origin: str, errand: Errand) -> None:
        try:
            reply, url = robots.ask(self._client, origin)
        except Fault as fault:
            self._strike(origin, str(fault), lasting=fault.lasting)
            return
        if self._must_wait(reply, errand):
            return
        if reply.status >= 500 and replies.is_challenge(reply):
            self._given_up = Outcome.BLOCKED, "a bot check"
        elif 500 <= reply.status < 600:
            # RFC 9309: while the rules cannot be had, nothing may be fetched.
            self._strike(origin, f"its robots.txt gave HTTP status {reply.status}")
        else:
            self._robots[origin] = robots.Robots(reply.body if reply.status < 300 else b"")
            self._strikes[origin] = 0
            end = parse(url)
            if end.host == errand.at.host and end.origin != origin and not self._origin:
                # The host has said which of its origins it prefers.
                self._origin = end.origin
                if end.target == "/robots.txt":
                    self._robots[end.origin] = self._robots[origin]

    def _must_wait(self, reply: Reply, errand: Errand) -> bool:
        """Honour 429 and Retry-After. A wait past the cap ends the host's part in the crawl."""
        if reply.status not in (429, 503) or replies.is_challenge(reply):
            return False
        seconds = replies.asked_wait(reply)
        if seconds is None and reply.status == 503:
            return False
        errand.attempts += 1
        if seconds is None:
            seconds = self._route.backoff_seconds * 3**errand.attempts
            self._delay = max(self._delay, min(2 * self._delay, 8))
        if seconds > self._route.max_wait_seconds:
            self.paused_until = time.time() + min(seconds, 86_400)
            self.halt(f"it asked the crawler to wait {seconds:,.0f} seconds")
        elif errand.attempts > self._route.retries + 1:
            self.halt("it kept asking the crawler to wait")
        else:
            self._wait(seconds)
        return True

    def _may_pass(self, reply: Reply, errand: Errand) -> bool:
        passing = reply.status in _PASSING_ERRORS and not replies.is_challenge(reply)
        return passing and self._retry(errand)

    def _retry(self, errand: Errand) -> bool:
        errand.attempts += 1
        self._back_off(errand.attempts)
        return errand.attempts <= self._route.retries

    def _after_fault(self, errand: Errand, origin: str, fault: Fault) -> Page | None:
        if fault.connecting:
            self._strike(origin, str(fault), lasting=fault.lasting)
            return None
        if not fault.lasting and self._retry(errand):
            return None
        self._silent_pages += 1
        if self._silent_pages == MAX_SILENT_PAGES:
            self._given_up = Outcome.UNREACHABLE, "it stopped answering"
        return _failed(errand, Outcome.UNREACHABLE, str(fault))

    def _arrive(self, errand: Errand, page: Page) -> Page | None:
        """Finish an errand, or send it on.

        A redirect to another page is normally an answer in itself, and the method asks for that
        page, so that nothing is fetched twice. But a chain with cookies has to be followed here.
        """
        errand.hops += page.hops
        if page.outcome is Outcome.REDIRECT:
            there = parse(page.hops[0])
            with_cookies = len(errand.cookies) and not wrappers.is_short(errand.wanted)
            if there.key == errand.at.key or (with_cookies and self._may_follow(there)):
                if len(errand.hops) > MAX_REDIRECTS:
                    return Page(errand.wanted.url, Outcome.UNREACHABLE, "redirects without end")
                errand.redirected = True
                errand.at, errand.attempts = there, 0
                return None
        return page._replace(url=errand.wanted.url, hops=errand.hops)


def _failed(errand: Errand, outcome: Outcome, detail: str) -> Page:
    return Page(errand.wanted.url, outcome, detail, errand.hops, fetched=int(time.time()))


def _forms(origin: str) -> list[str]:
    """An origin, then with its other scheme, then both with or without `www.`."""
    scheme, host = origin.split("://")
    schemes = (scheme, "http" if scheme == "https" else "https")
    key = parse(origin).host
    other = f"www.{host}" if not host.startswith("www") else host.partition(".")[2]
    is_same = "." in other and not domains.is_number(domains.hostname(host))
    hosts = [host, other] if is_same and parse(f"http://{other}").host == key else [host]
    return [f"{scheme}://{host}" for host in hosts for scheme in schemes]
