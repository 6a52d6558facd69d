"""One HTTP exchange, within the limits on address, size and time."""

import os
import socket
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache, lru_cache
from http.cookiejar import CookieJar
from typing import Any
from urllib.parse import quote

import certifi
import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests.cookies import extract_cookies_to_jar, get_cookie_header
from urllib3 import exceptions
from urllib3.connection import HTTPConnection, HTTPSConnection

from . import guard
from .route import Route

HTML_TYPES = ("text/html", "application/xhtml+xml", "")
REDIRECTS = (301, 302, 303, 307, 308)
_NO_TEXT = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")
_CHUNK = 1 << 18
_MAX_OTHER_BYTES = 1 << 16  # of an error page or a redirect's body


class RouteError(Exception):
    """The operator's proxy or certificates do not work, so no page's failure means anything."""


class Fault(Exception):
    """An exchange that gave no answer."""

    def __init__(self, reason: str, *, connecting: bool = False, lasting: bool = False) -> None:
        super().__init__(reason)
        self.connecting = connecting
        self.lasting = lasting  # asking again would not help


@dataclass(slots=True)
class Reply:
    status: int
    headers: urllib3.HTTPHeaderDict
    body: bytes
    cut_off: bool
    sent: float  # when the request left, on the monotonic clock

    @property
    def location(self) -> str:
        """Where a redirect leads. Bytes outside ASCII are kept as the server sent them."""
        values = self.headers.getlist("Location") if self.status in REDIRECTS else []
        return quote(values[0].encode("latin-1"), bytes(range(32, 127))) if values else ""

    def date(self, header: str) -> float | None:
        try:
            return parsedate_to_datetime(self.headers.get(header, "")).timestamp()
        except (ValueError, OverflowError):
            return None


def is_html(headers: urllib3.HTTPHeaderDict) -> bool:
    kind = headers.get("Content-Type", "").replace(",", ";").partition(";")[0]
    return kind.strip().lower() in HTML_TYPES


def _may_be_text(headers: urllib3.HTTPHeaderDict) -> bool:
    return not headers.get("Content-Type", "").lower().startswith(_NO_TEXT)


@dataclass(slots=True, eq=False)
class _Exchange:
    guarded: bool
    deadline: float
    sent: float
    socket: Any = None
    expired: bool = False


_current = threading.local()


class _Connection(HTTPConnection):
    """Connects only where the guard allows, and lets the client cut a slow answer off."""

    def _new_conn(self) -> socket.socket:
        if not _current.exchange.guarded:
            return super()._new_conn()
        failure: OSError | None = None
        try:
            for address in guard.public_addresses(self.host, self.port)[:3]:
                try:
                    return urllib3.util.connection.create_connection(
                        (address, self.port), self.timeout, socket_options=self.socket_options
                    )
                except OSError as error:
                    failure = error
        except socket.gaierror as error:
            raise exceptions.NameResolutionError(self.host, self, error) from error
        raise exceptions.NewConnectionError(self, str(failure)) from failure

    def getresponse(self) -> urllib3.HTTPResponse:  # type: ignore[override]
        _current.exchange.socket, _current.exchange.sent = self.sock, time.monotonic()
        return super().getresponse()


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


@cache
def _tls(bundle: str) -> ssl.SSLContext:
    # Loading the certificates takes 20 ms, so every connection shares one context.
    context = urllib3.util.create_urllib3_context()
    try:
        context.load_verify_locations(bundle or certifi.where())
    except OSError as error:
        raise RouteError(f"The certificates in {bundle} could not be read: {error}") from None
    return context


class _Adapter(HTTPAdapter):
    """Keeps connections alive by origin, and skips the work of a session."""

    def __init__(self, route: Route, connections: int) -> None:
        most = min(512, os.sysconf("SC_OPEN_MAX") // 4)
        super().__init__(most, connections)
        self.manager = self.proxy_manager_for(route.proxy) if route.proxy else self.poolmanager
        self.manager.connection_pool_kw["ssl_context"] = _tls(route.ca_bundle)
        self.manager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
        self.proxied = bool(route.proxy)
        self._pool = lru_cache(most)(self.manager.connection_from_url)

    def get_connection_with_tls_context(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        return self._pool(request.url[: request.url.index("/", 8)])

    def cert_verify(self, *args: Any, **kwargs: Any) -> None:
        """The shared context verifies."""

    def request_url(self, request: Any, proxies: Any) -> str:
        whole = self.proxied and request.url.startswith("http:")
        return request.url if whole else request.url[request.url.index("/", 8) :]

    def build_response(self, req: Any, resp: Any) -> Any:
        return resp


class Client:
    """Safe for many threads. It follows no redirect, and takes nothing from the environment."""

    def __init__(self, route: Route, connections: int = 1) -> None:
        self.route = route
        self._adapter = _Adapter(route, connections)
        self._timeout = urllib3.Timeout(connect=route.connect_seconds, read=route.silence_seconds)
        self._headers = {
            "User-Agent": route.user_agent,
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.5",
            "Accept-Encoding": "gzip, deflate, br",
        }
        self._open: set[_Exchange] = set()
        self._closed = threading.Event()
        threading.Thread(target=self._cut_off_slow_answers, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._adapter.close()

    def get(
        self, url: str, cookies: CookieJar | None = None, headers: Mapping[str, str] | None = None
    ) -> Reply:
        """Ask for a page. Only HTML is downloaded, unless `headers` are given: then any text is."""
        now, route = time.monotonic(), self.route
        guarded = not (route.allow_private or route.proxy)
        exchange = _current.exchange = _Exchange(guarded, now + route.total_seconds, now)
        self._open.add(exchange)
        try:
            if route.proxy and not route.allow_private:
                guard.check_name(url.split("/", 3)[2].partition(":")[0])
            reply = self._exchange(url, cookies, headers, exchange)
        except guard.NotPublic as refusal:
            raise Fault(str(refusal), connecting=True, lasting=True) from None
        except (requests.RequestException, exceptions.HTTPError, OSError) as error:
            if not exchange.expired:
                raise _fault(error, connecting=exchange.socket is None) from error
        finally:
            self._open.discard(exchange)
        if exchange.expired:
            raise Fault(f"took longer than {route.total_seconds:g} seconds", lasting=True)
        return reply

    def _exchange(
        self,
        url: str,
        cookies: CookieJar | None,
        headers: Mapping[str, str] | None,
        exchange: _Exchange,
    ) -> Reply:
        request: Any = requests.PreparedRequest()
        request.method, request.url, request.headers = (
            "GET",
            url,
            {**self._headers, **(headers or {})},
        )
        if cookies and (header := get_cookie_header(cookies, request)):
            request.headers["Cookie"] = header
        raw: Any = self._adapter.send(request, stream=True, timeout=self._timeout)  # type: ignore[arg-type]
        try:
            if raw.status == 407 and self.route.proxy:
                raise RouteError("The proxy in ISSUECRAWLER_PROXY refused its name and password.")
            if cookies is not None and "Set-Cookie" in raw.headers:
                extract_cookies_to_jar(cookies, request, raw)
            most = _MAX_OTHER_BYTES
            if raw.status == 200:
                is_wanted = is_html if headers is None else _may_be_text
                most = self.route.max_bytes if is_wanted(raw.headers) else 0
            body, cut_off = _read(raw, most)
        finally:
            exchange.socket = exchange.socket and False  # it may be another thread's from here on
            if not raw.isclosed():
                raw.close()
            raw.release_conn()
        return Reply(raw.status, raw.headers, body, cut_off, exchange.sent)

    def _cut_off_slow_answers(self) -> None:
        # A socket's time-out starts again with every byte, so a trickle needs a watcher.
        while not self._closed.wait(min(1, self.route.total_seconds / 10)):
            for exchange in self._open.copy():
                if (connection := exchange.socket) and time.monotonic() > exchange.deadline:
                    exchange.expired = True
                    with suppress(OSError):
                        plain = getattr(connection, "socket", connection)
                        socket.socket.shutdown(plain, socket.SHUT_RDWR)


def _read(raw: Any, most: int) -> tuple[bytes, bool]:
    chunks, size = list[bytes](), 0
    try:
        while most and size <= most and raw.tell() <= most:
            if not (chunk := raw.read(min(_CHUNK, most + 1), decode_content=True)):
                return b"".join(chunks), False
            chunks.append(chunk)
            size += len(chunk)
    except exceptions.HTTPError:
        if raw.status == 200:
            raise  # of any other answer, the head says enough
    return b"".join(chunks)[:most], True


def _fault(error: Exception, *, connecting: bool) -> Fault:
    cause: Any = error.args[0] if isinstance(error, requests.RequestException) else error
    cause = getattr(cause, "reason", None) or cause
    if isinstance(cause, exceptions.ProxyError):
        if isinstance(cause.original_error, exceptions.TimeoutError) or " 407 " in str(cause):
            raise RouteError("The proxy in ISSUECRAWLER_PROXY could not be used.") from error
        return Fault("the proxy could not reach it", connecting=connecting)
    if isinstance(cause, exceptions.NameResolutionError):
        passing = getattr(cause.__cause__, "errno", None) == socket.EAI_AGAIN
        return Fault("its name was not found", connecting=True, lasting=not passing)
    if isinstance(cause, exceptions.SSLError) and connecting:
        lasting = "CERTIFICATE" in str(cause) or "WRONG_VERSION" in str(cause)
        return Fault("no secure connection could be made", connecting=True, lasting=lasting)
    if isinstance(cause, exceptions.DecodeError):
        return Fault("its compression is broken", lasting=True)
    if connecting:
        return Fault("no connection could be made", connecting=True)
    silent = isinstance(cause, exceptions.TimeoutError)
    return Fault("it did not answer in time" if silent else "the connection broke")
