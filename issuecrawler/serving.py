"""The web server. It refuses a body that is too large before receiving it."""

import copy
from typing import Any

import waitress
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.core.wsgi import get_wsgi_application
from django.db import Error, connection
from django.http import parse_cookie
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer
from waitress.utilities import RequestEntityTooLarge

from issuecrawler.accounts import tokens
from network.formats import uploads

THREADS = 8
SIGNED_OUT_BYTES = 1_000_000
_AROUND_A_FILE = 1_000_000
_DATASETS = ("/datasets/", "/api/datasets")


class _Parser(HTTPRequestParser):
    refusal = ""

    def parse_header(self, header: bytes) -> None:
        super().parse_header(header)
        self.adj: Any = copy.copy(self.adj)
        most = SIGNED_OUT_BYTES
        self.refusal = (
            "That is too large for somebody who is not signed in. Sign in, and try again."
        )
        if (self.chunked or self.content_length >= most) and _is_signed_in(self.headers):
            most = settings.MAX_UPLOAD_MB * 10**6 if self.path in _DATASETS else uploads.MAX_BYTES
            self.refusal, most = (
                f"An upload may have {most // 10**6:,} MB here.",
                most + _AROUND_A_FILE,
            )
        self.adj.max_request_body_size = most

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge):
            self.error.body = self.refusal
        return consumed


class _Channel(HTTPChannel):
    parser_class = _Parser


def _is_signed_in(headers: dict[str, str]) -> bool:
    try:
        scheme, _, token = headers.get("AUTHORIZATION", "").partition(" ")
        if scheme.lower() == "bearer":
            return bool(tokens.holder(token))
        key = parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME)
        return SESSION_KEY in SessionStore(key)
    except (Error, ValueError):
        return False
    finally:
        connection.close()


def create_server(host: str, port: int) -> Any:
    options: dict[str, Any] = {"url_scheme": "https" if settings.IS_SECURE else "http"}
    if settings.SITE_URL:
        # Without this, all visitors would share the proxy's address, and so its limits.
        options |= {
            "trusted_proxy": settings.TRUSTED_PROXY,
            "trusted_proxy_headers": "x-forwarded-for",
        }
    listeners: dict[int, Any] = {}
    server = waitress.create_server(
        get_wsgi_application(),
        map=listeners,
        host=host,
        port=port,
        threads=THREADS,
        ident="",
        connection_limit=500,
        asyncore_use_poll=True,
        **options,
    )
    for listener in listeners.values():
        if isinstance(listener, BaseWSGIServer):
            listener.channel_class = _Channel
    return server
