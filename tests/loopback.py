"""A web on loopback. It answers as a proxy, for any name, and as a plain server."""

import contextlib
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit

import trustme

from network.web.route import Route


def links(*targets):
    return "".join(
        f'<a href="{t if t[0] == "/" or ":" in t else "http://" + t}">on {t}</a>' for t in targets
    )


def redirect(location, status=302, **headers):
    return status, {"Location": location} | headers, ""


class Request(NamedTuple):
    start: float
    url: str
    host: str
    path: str
    headers: dict


class Web:
    """`pages` maps `host/path`, or a whole address, to a body, a (status, headers, body), or a
    function of the handler that gives one of those or writes its own answer."""

    def __init__(self, folder, address="127.0.0.1"):
        self.pages, self.log, self.latency = {}, [], 0
        self.without_tls, self.overlaps, self.busy = set(), [], []
        self.authority = trustme.CA()
        self.bundle = folder / f"authority-{address}.pem"
        self.authority.cert_pem.write_to_path(self.bundle)
        self.server = Server((address, 0), Handler)
        self.server.web = self
        self.host = f"{address}:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def route(self, **changes):
        usual = {"delay": 0, "backoff_seconds": 0.01, "ca_bundle": str(self.bundle)}
        return Route(**usual | {"proxy": f"http://{self.host}"} | changes)

    def environment(self):
        return {"ISSUECRAWLER_PROXY": f"http://{self.host}", "REQUESTS_CA_BUNDLE": str(self.bundle)}

    def asked(self, host=None):
        return [r for r in self.log if r.path != "/robots.txt" and host in (None, r.host)]

    def fetched(self, host=None):
        return [r.host + r.path.rstrip("/") for r in self.asked(host)]

    def gaps(self, host):
        starts = sorted(r.start for r in self.asked(host))
        return [starts[n + 1] - starts[n] for n in range(len(starts) - 1)]


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """Clients hang up as they please."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    scheme = "http"

    def log_message(self, *args):
        pass

    def do_CONNECT(self):
        web, name = self.server.web, self.path.rpartition(":")[0]
        if name in web.without_tls:
            return self.send(502, {}, "")
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        web.authority.issue_cert(name).configure_cert(context)
        self.request = context.wrap_socket(self.request, server_side=True)
        self.scheme, self.close_connection = "https", False
        return self.setup()

    def finish(self):
        super().finish()
        if self.scheme == "https":
            self.request.close()

    def do_GET(self):
        web = self.server.web
        url = (
            self.path
            if "://" in self.path[:8]
            else f"{self.scheme}://{self.headers['Host']}{self.path}"
        )
        parts = urlsplit(url)
        host, path = parts.netloc.removeprefix("www."), url.split(parts.netloc, 1)[1]
        web.log.append(Request(time.monotonic(), url, host, path, dict(self.headers)))
        web.overlaps += [host] * (host in web.busy)
        web.busy.append(host)
        time.sleep(web.latency() if callable(web.latency) else web.latency)
        web.busy.remove(host)
        answer = web.pages.get(url, web.pages.get(host + path.rstrip("/"), (404, {}, "")))
        if callable(answer):
            answer = answer(self)
        if answer is None:
            self.close_connection = True
        else:
            self.send(*(answer if isinstance(answer, tuple) else (200, {}, answer)))

    def send(self, status, headers, body):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(body)
