"""Serves the demo web as a proxy that answers everything itself and forwards nothing."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from ..route import Route
from . import blogs, pages

# Short enough to wait for, and long enough to watch.
DELAY = 0.4


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        place = url.hostname or "", url.path
        status, kind, text = blogs.answer(*place, url.query) or pages.answer(*place)
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        modified = time.time() - 86_400 * pages.age_in_days(url.netloc)
        self.send_header("Last-Modified", self.date_time_string(modified))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


@contextmanager
def demo_route(route: Route) -> Iterator[Route]:
    with _Server(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            proxy = f"http://127.0.0.1:{server.server_port}"
            yield replace(route, proxy=proxy, allow_private=False, delay=DELAY)
        finally:
            server.shutdown()
