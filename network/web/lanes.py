"""Lanes: the unit of politeness. A lane has one request under way at a time."""

from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Protocol
from zlib import crc32

from network.method import domains
from network.method.addresses import Address

from .hosts import Errand

LANES_FOR_SUBDOMAINS = 8


@lru_cache(maxsize=50_000)
def lane_name(host: str) -> str:
    """A domain has a lane of its own, and its subdomains, however many, share a few more."""
    domain = domains.registrable(host)
    if domain == domains.hostname(host):
        return host
    return f"{domain} {crc32(host.encode()) % LANES_FOR_SUBDOMAINS}"


@dataclass(slots=True, eq=False)
class Lane:
    name: str
    held: bool  # by this job, among all of the installation's
    begun: deque[Errand] = field(default_factory=deque)
    wanted: deque[tuple[int, Address]] = field(default_factory=deque)  # with their urgency
    not_before: float = 0.0
    busy: bool = False
    asked_back: bool = False
    used: bool = False  # since this job got it

    @property
    def has_work(self) -> bool:
        return bool(self.begun or self.wanted)

    @property
    def must_yield(self) -> bool:
        return self.asked_back and (self.used or not self.has_work)

    @property
    def is_free(self) -> bool:
        """Whether its next errand waits for nothing but the delay."""
        return self.held and self.has_work and not self.busy and not self.must_yield

    @property
    def priority(self) -> tuple[int, int]:
        """The most urgent first, and of those the longest queue, which would otherwise end last."""
        return -1 if self.begun else self.wanted[0][0], -len(self.wanted)


class Trade(NamedTuple):
    """Times are seconds since 1970."""

    granted: Mapping[str, float]  # lane: when its next request may start
    asked_back: Collection[str]
    paused: Collection[str]  # hosts that have told some job to stay away


class Leases(Protocol):
    """Shares lanes between the jobs of an installation."""

    def trade(
        self, *, take: Collection[str], give: Mapping[str, float], pause: Mapping[str, float]
    ) -> Trade: ...
