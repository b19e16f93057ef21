"""Reads a libpq URL, as providers hand them out.

asyncpg knows some of libpq's parameters, and sends the rest to Postgres as settings, which fails.
"""

import os
import ssl
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

CONNECT_SECONDS = 5
# The kernel finds one dead socket by these, and keeps a firewall from forgetting an idle one.
KEEPALIVES = {
    "keepalives": 1,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
}
_IGNORED = (
    "client_encoding",
    "load_balance_hosts",
    "max_protocol_version",
    "min_protocol_version",
    "sslcompression",
    "sslsni",
)
# What asyncpg cannot do, with the values that demand nothing.
_UNSUPPORTED = {
    "gssencmode": ("disable", "prefer"),
    "sslcertmode": ("allow",),
    "hostaddr": (),
    "require_auth": (),
    "requirepeer": (),
    "sslcrldir": (),
}
_UNBOUND = (
    "TETHER_DATABASE_URL requires channel binding, which Tether's driver lacks. The connection is "
    "encrypted, but the server may be an impostor. Set sslmode=verify-full, with "
    "sslrootcert=system or your provider's certificate."
)


@dataclass(frozen=True, repr=False)
class DatabaseUrl:
    hosts: list[str]  # A URL for each, so that a silent one does not use up the next one's time.
    connect_seconds: int
    keepalives: dict[str, int]
    warning: str | None  # What it demands and does not get.

    @classmethod
    def parse(cls, url: str) -> "DatabaseUrl":
        """Raises ValueError for a demand that cannot be met."""
        base, _, query = url.partition("?")
        pairs = parse_qsl(query, strict_parsing=True)
        given = {name: value for name, value in pairs if name not in _IGNORED}
        for name, harmless in _UNSUPPORTED.items():
            if (value := given.pop(name, None)) and value not in harmless:
                raise ValueError(f"{name}={value} is not supported; remove it")
        if name := given.pop("fallback_application_name", ""):
            given.setdefault("application_name", name)
        seconds = _take_number(given, "connect_timeout", 0) or CONNECT_SECONDS
        keepalives = {name: _take_number(given, name, usual) for name, usual in KEEPALIVES.items()}
        warning = _settle_tls(given)
        hosts = [f"{each}?{urlencode(given)}" for each in _each_host(base)]
        return cls(hosts, seconds, keepalives, warning)


def _take_number(given: dict[str, str], name: str, usual: int) -> int:
    value = given.pop(name, str(usual))
    if not value.isdecimal():
        raise ValueError(f"{name} must be a whole number")
    return int(value)


def _settle_tls(given: dict[str, str]) -> str | None:
    """Turns every demand for TLS into `sslmode`, and returns a warning if one is left unmet."""
    if mode := given.pop("ssl", None):  # JDBC's and SQLAlchemy's spelling.
        given.setdefault("sslmode", {"true": "require", "false": "disable"}.get(mode, mode))
    if given.pop("requiressl", None) == "1":
        given.setdefault("sslmode", "require")
    if given.get("sslrootcert") == "system":
        if (roots := ssl.get_default_verify_paths().cafile) is None:
            raise ValueError("the system has no root certificates; name a file in sslrootcert")
        given |= {"sslrootcert": roots, "sslmode": "verify-full"}

    binding = given.pop("channel_binding", "prefer")
    if binding not in ("disable", "prefer", "require"):
        raise ValueError("channel_binding must be disable, prefer or require")
    mode = given.get("sslmode") or os.environ.get("PGSSLMODE")
    if binding != "require" or mode == "verify-full":
        return None  # A verified certificate shuts out an impostor, as binding would.
    if mode != "verify-ca":
        given["sslmode"] = "require"
    return _UNBOUND


def _each_host(base: str) -> list[str]:
    parts = urlsplit(base)
    user, at, hosts = parts.netloc.rpartition("@")
    return [f"{parts.scheme}://{user}{at}{host}{parts.path}" for host in hosts.split(",")]
