"""Accounts on platforms, by the rules in `rules/platforms.toml`."""

import re
from functools import lru_cache
from typing import Any

from . import rulebook


class Platform:
    def __init__(self, rules: dict[str, Any]) -> None:
        self.hosts: list[str] = rules["hosts"]
        self.readable: bool = rules.get("readable", False)
        self.like: str = rules.get("like", "(?!)")
        self.aliases: str = rules.get("aliases", "(?!)")
        self._reserved = frozenset(rules.get("reserved", "").split())
        self._exact = f"/{rules.get('exact')}/"
        self._accounts = [(f"(?i){find}(?=[/?&]|$)", put) for find, put in rules["accounts"]]

    def split(self, target: str) -> tuple[str, str] | None:
        """Part a path and query into an account's prefix, in its one spelling, and the rest."""
        target = target.replace("/%40", "/@", 1)
        for pattern, template in self._accounts:
            if not (match := re.match(pattern, target)):
                continue
            prefix = template.format(*match.groups())
            if not prefix.startswith(self._exact):
                prefix = re.sub(r"%[0-9a-f]{2}", lambda code: code[0].upper(), prefix.lower())
            if prefix[1:] in self._reserved:
                continue
            rest = target[match.end() :]
            return prefix, re.sub(r"^[/?]", "&", rest) if "?" in prefix else rest
        return None


_PLATFORMS = [Platform(rules) for rules in rulebook.PLATFORMS]
_BY_HOST = {host: platform for platform in _PLATFORMS for host in platform.hosts}
_PATTERNS = rulebook.any_of(f"{p.like}|{p.aliases}" for p in _PLATFORMS)
HOSTS = tuple(_BY_HOST)


@lru_cache(maxsize=50_000)
def identify(host: str) -> tuple[str, Platform | None]:
    """The platform at a host, if any, and the name that the host goes by."""
    if host in _BY_HOST:
        return host, _BY_HOST[host]
    if _PATTERNS.fullmatch(host):
        for platform in _PLATFORMS:
            if re.fullmatch(platform.aliases, host):
                return platform.hosts[0], platform
            if re.fullmatch(platform.like, host):
                return host, platform
    return host, None
