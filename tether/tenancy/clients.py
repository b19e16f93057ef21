"""Telling clients apart by their IP addresses, without keeping any."""

import hmac
from ipaddress import IPv6Address, IPv6Network, ip_address

from tether.plumbing.settings import Settings

SUBSCRIBER_PREFIX = 64  # An IPv6 client can choose the rest of its address at will.
NAT64 = IPv6Network("64:ff9b::/96")


def network_of(host: str) -> str:
    """What is no address at all, as a proxy may forward it, counts as one client."""
    try:
        address = ip_address(host)
    except ValueError:
        return "unknown"
    if not isinstance(address, IPv6Address):
        return str(address)
    if address.ipv4_mapped or address in NAT64:  # Or all of IPv4 would be one /64.
        return str(ip_address(address.packed[-4:]))
    return str(IPv6Network((int(address), SUBSCRIBER_PREFIX), strict=False))


def pseudonym(host: str, settings: Settings) -> str:
    """Keyed by a secret that is not in the database, since every IPv4 address can be tried."""
    secret = settings.encryption_key or settings.admin_key or settings.database_url
    assert secret
    message = f"client address {network_of(host)}"
    return hmac.digest(secret.get_secret_value().encode(), message.encode(), "sha256").hex()
