"""The site, a worker and the tick, in one process."""

import signal
from argparse import Namespace

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from issuecrawler.accounts import first_start
from issuecrawler.jobs import embedded
from network.formats import uploads
from network.method.errors import InputError


def run(options: Namespace) -> None:
    is_local = options.host in ("127.0.0.1", "localhost", "::1")
    if not is_local and not settings.SITE_URL:
        settings.ALLOWED_HOSTS = ["*"]
    try:
        server = waitress.create_server(
            get_wsgi_application(),
            host=options.host,
            port=options.port,
            threads=8,
            ident="",
            max_request_body_size=max(2 * uploads.MAX_BYTES, (settings.MAX_UPLOAD_MB + 10) * 10**6),
        )
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {options.host}, port {options.port} ({error}). Try another --port."
        ) from None
    get_resolver().url_patterns  # noqa: B018 - the first visitor need not wait for the imports
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with embedded.worker():
        _greet(
            settings.SITE_URL
            or _address(options.host, getattr(server, "effective_port", options.port))
        )
        server.run()


def _address(host: str, port: int) -> str:
    host = "127.0.0.1" if host in ("0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _greet(address: str) -> None:
    lines = [f"Issue Crawler is running at {address}/", f"Its data is in {settings.DATA_DIR}"]
    if path := first_start.path():
        lines += [
            "",
            "Open this link to create the administrator. It works once:",
            address + path,
            "",
        ]
    print(*lines, "Press Ctrl-C to stop.", sep="\n", flush=True)
