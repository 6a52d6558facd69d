"""Prefixes of page keys, which match on whole path segments."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from .addresses import Address

T = TypeVar("T")


class Prefixes(Generic[T]):
    """`b.org/blog` holds `b.org/blog/x` and `b.org/blog?p=1`, but not `b.org/blogger`."""

    def __init__(self, entries: Iterable[tuple[Address, T]]) -> None:
        self._values: dict[str, T] = {}
        self._longest: dict[str, int] = {}
        for prefix, value in entries:
            self._values[prefix.key] = value
            self._longest[prefix.host] = max(len(prefix.key), self._longest.get(prefix.host, 0))

    def holding(self, address: Address) -> tuple[T, ...]:
        """The values of the prefixes that hold a page, the longest first."""
        if address.host not in self._longest:
            return ()
        prefixes = above(address, self._longest[address.host])
        return tuple(self._values[prefix] for prefix in prefixes if prefix in self._values)

    def divides(self, host: str) -> bool:
        """Whether the path matters on this host."""
        return self._longest.get(host, 0) > len(host)


def above(address: Address, longest: int = 500) -> list[str]:
    """Every prefix that could hold a page, the longest first."""
    key = address.key
    ends = range(min(len(key), longest), len(address.host) - 1, -1)
    return [key[:end] for end in ends if end == len(key) or _is_boundary(key, end)]


def _is_boundary(key: str, position: int) -> bool:
    return key[position] in ("&" if "?" in key[:position] else "/?")
