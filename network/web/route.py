"""How a job reaches the web, and the limits on what it asks. These are the operator's to set."""

from dataclasses import dataclass

import network

AGENT = "IssueCrawler"


@dataclass(frozen=True)
class Route:
    delay: float = 1.0  # from the start of one request to a host to the start of the next
    proxy: str = ""
    allow_private: bool = False
    contact: str = ""
    ca_bundle: str = ""

    connect_seconds: float = 10
    silence_seconds: float = 20
    total_seconds: float = 45
    max_bytes: int = 5_000_000  # of a body, as sent and as inflated
    max_wait_seconds: float = 60  # that a host may ask for by Crawl-delay or Retry-After
    retries: int = 2
    backoff_seconds: float = 1  # before the first retry; doubled for each further one

    @property
    def user_agent(self) -> str:
        contact = f"; +{self.contact}" if self.contact else ""
        return f"{AGENT}/{network.__version__} (link analysis for research{contact})"
