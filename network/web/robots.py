"""robots.txt, as in RFC 9309."""

from protego import Protego

from network.method.addresses import Rejected, parse

from .client import Client, Reply
from .route import AGENT

MAX_BYTES = 512_000
MAX_REDIRECTS = 5


class Robots:
    def __init__(self, body: bytes = b"") -> None:
        self._rules = Protego.parse(body[:MAX_BYTES].decode("utf-8-sig", errors="replace"))
        self.delay: float = self._rules.crawl_delay(AGENT) or 0

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, AGENT)


def ask(client: Client, origin: str) -> tuple[Reply, str]:
    """The answer to a request for robots.txt, and the address at which it ended."""
    url = f"{origin}/robots.txt"
    reply = client.get(url, any_type=True)
    for _ in range(MAX_REDIRECTS):
        if not reply.location:
            break
        try:
            url = parse(reply.location, url).url
        except Rejected:
            break
        reply = client.get(url, any_type=True)
    return reply, url
