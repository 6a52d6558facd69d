"""Keeps crawls on the public internet."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from network.method import domains

_LOCAL_ENDINGS = (".localhost", ".local", ".localdomain", ".internal", ".home.arpa", ".lan")
_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")


class NotPublic(Exception):
    def __init__(self) -> None:
        super().__init__("not a public address")


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        # These forms reach the IPv4 address that they hold.
        inner = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := inner or address.ipv4_mapped or address.sixtofour:
            return is_public(str(inner))
        return address in _GLOBAL_UNICAST and address.is_global
    return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS


def public_addresses(name: str, port: int) -> list[str]:
    """A name's public addresses. The caller connects to these, and never to the name."""
    answers = socket.getaddrinfo(name, port, type=socket.SOCK_STREAM)
    public = [str(answer[4][0]) for answer in answers if is_public(str(answer[4][0]))]
    if not public:
        raise NotPublic
    return list(dict.fromkeys(public))


def check_name(name: str) -> None:
    """What can be refused when a proxy resolves the names: private numbers and local names."""
    if not is_public(name) if domains.is_number(name) else name.endswith(_LOCAL_ENDINGS):
        raise NotPublic
