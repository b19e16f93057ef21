"""Which addresses a tenant's URL may lead to."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx2

from tether.plumbing.errors import Invalid

Address = IPv4Address | IPv6Address

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Not public, though `is_global` says so on some or all versions of Python.
_SPECIAL = [
    ip_network("168.63.129.16/32"),  # Azure's host agent
    ip_network("192.0.0.0/24"),
    ip_network("192.88.99.0/24"),
    ip_network("2001::/23"),
    ip_network("2002::/16"),
    ip_network("3fff::/20"),
]


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _GLOBAL_UNICAST:
            return False
    return (
        address.is_global
        and not address.is_multicast
        and not any(address in network for network in _SPECIAL)
    )


def parse_url(url: str) -> httpx2.URL:
    """Raises ValueError with the rule that the URL breaks, never with the URL."""
    try:
        parsed = httpx2.URL(url)
        host = parsed.host
        parsed.raw_host.decode("ascii").encode("idna")  # The resolver's rules for labels.
    except (httpx2.InvalidURL, ValueError):
        raise ValueError("The URL is malformed. Write it like https://shop.example/path.") from None
    if parsed.scheme not in ("http", "https"):
        raise ValueError("The URL must start with http:// or https://.")
    if not host or "%" in host:
        raise ValueError("The URL needs a host name, as in https://shop.example/path.")
    if parsed.userinfo:
        raise ValueError("The URL must not hold a user name or a password.")
    if parsed.port is not None and not 0 < parsed.port < 2**16:
        raise ValueError("The URL's port must be between 1 and 65535.")
    return parsed


def check_url(url: str, *, allow_private: bool) -> None:
    """Refuse at registration what is plainly unusable. Names are checked on each connection."""
    try:
        host = parse_url(url).host
    except ValueError as error:
        raise Invalid("invalid_url", str(error), kind="not_a_url") from None
    if not allow_private and _is_plainly_private(host.rstrip(".")):
        raise Invalid(
            "invalid_url",
            "The URL leads to a private address. Use a public one, "
            "or have the operator set TETHER_ALLOW_PRIVATE_HOSTS=true.",
            kind="private_url",
        )


def _is_plainly_private(host: str) -> bool:
    with suppress(ValueError):
        return not is_public(ip_address(host))
    with suppress(OSError):  # Resolvers also read 127.1, 0x7f.1 and 2130706433 as addresses.
        return not is_public(IPv4Address(socket.inet_aton(host)))
    return host.rpartition(".")[2] == "localhost"
