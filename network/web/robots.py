"""robots.txt, as in RFC 9309."""

import re

from protego import Protego

from network.method.addresses import Rejected, parse

from .client import Client, Reply
from .route import AGENT

MAX_BYTES = 512_000
MAX_REDIRECTS = 5

_AGENT_LINE = re.compile(r"(user-agent[ \t]*:[ \t]*)([a-z_-]+)[^\r\n]*", re.IGNORECASE)


class Robots:
    def __init__(self, body: bytes, agent: str = AGENT) -> None:
        def exactly(line: re.Match[str]) -> str:
            # Protego would also take a group for the first part of our name as ours.
            return line[1] + (agent if line[2].lower() == agent.lower() else "-")

        text = _AGENT_LINE.sub(exactly, body[:MAX_BYTES].decode("utf-8-sig", errors="ignore"))
        self._agent, self._rules = agent, Protego.parse(text)
        self.delay: float = self._rules.crawl_delay(agent) or 0

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, self._agent)


def ask(client: Client, origin: str) -> tuple[Reply, str]:
    """The answer to a request for robots.txt, and the address at which it ended."""
    url = f"{origin}/robots.txt"
    reply = client.get(url, headers={})
    for _ in range(MAX_REDIRECTS):
        if not reply.location:
            break
        try:
            url = parse(reply.location, url).url
        except Rejected:
            break
        reply = client.get(url, headers={})
    return reply, url
