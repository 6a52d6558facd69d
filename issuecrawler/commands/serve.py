"""The site and the tick, and a worker too unless there is a Redis for workers of their own."""

import gc
import importlib
import signal
from argparse import Namespace

from django.conf import settings
from django.urls import get_resolver

from issuecrawler import serving
from issuecrawler.accounts import first_start
from issuecrawler.jobs import workers
from network.method.errors import InputError


def run(options: Namespace) -> None:
    is_local = options.host in ("127.0.0.1", "localhost", "::1")
    if not is_local and not settings.SITE_URL:
        settings.ALLOWED_HOSTS = ["*"]
    try:
        server = serving.create_server(options.host, options.port)
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {options.host}, port {options.port} ({error}). Try another --port."
        ) from None
    # No visitor should wait for an import, or for the collector to go through what those made.
    get_resolver().url_patterns  # noqa: B018
    importlib.import_module("igraph")
    gc.freeze()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with workers.ticking() if settings.REDIS_URL else workers.working():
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
    if settings.REDIS_URL:
        lines.append("Its jobs are run by `issuecrawler worker`. Start one or more.")
    if path := first_start.path():
        lines += [
            "",
            "Open this link to create the administrator. It works once:",
            address + path,
            "",
        ]
    print(*lines, "Press Ctrl-C to stop.", sep="\n", flush=True)
