"""A tenant's mail servers: how their URLs are written, and the guarded way to them."""

import asyncio
import socket
import ssl
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from ipaddress import ip_address
from typing import Literal
from urllib.parse import unquote, urlsplit

from tether.channels.platform import Broken, Failure, Later
from tether.plumbing.addresses import is_public

Protocol = Literal["imap", "smtp"]
PORTS = {"imap": 143, "imaps": 993, "smtp": 587, "smtps": 465}
CONNECT_SECONDS = 4
_STARTTLS = {"": None, "starttls=required": True, "starttls=off": False}


@dataclass(frozen=True)
class Server:
    name: str  # IMAP or SMTP.
    host: str
    port: int
    tls: bool  # From the first byte.
    starttls: bool | None
    user: str
    password: str = field(repr=False)
    folder: str

    @classmethod
    def at(cls, url: str, protocol: Protocol) -> "Server":
        """Raises ValueError with the rule, never with the URL."""
        with suppress(ValueError, KeyError):
            parts = urlsplit(url.strip())
            server = cls(
                protocol.upper(),
                (parts.hostname or "").encode("idna").decode(),
                parts.port or PORTS[parts.scheme],
                parts.scheme.endswith("s"),
                _STARTTLS[parts.query],
                unquote(parts.username or ""),
                unquote(parts.password or ""),
                unquote(parts.path.strip("/")) or "INBOX",
            )
            is_plain = (server.host + server.user + server.password + server.folder).isprintable()
            is_whole = server.host and (server.user or protocol == "smtp") and not parts.fragment
            if parts.scheme in (protocol, f"{protocol}s") and is_plain and is_whole:
                return server
        raise ValueError(
            f"write it as {protocol}s://user:password@host or {protocol}://user:password@host:port,"
            " with the user and the password percent-encoded"
        )

    async def dial(self, *, allow_private: bool) -> socket.socket:
        """Connects to the very addresses that were checked, so a second lookup cannot swap them."""
        loop = asyncio.get_running_loop()
        found = await loop.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        if not (allow_private or all(is_public(ip_address(entry[4][0])) for entry in found)):
            raise Broken(
                "private_address",
                f"The {self.name} server has a private address. Use a public one, "
                "or have the operator set TETHER_ALLOW_PRIVATE_HOSTS=true.",
            )
        for family, *_, address in found:
            with suppress(OSError):
                return await _connected(family, address)
        raise ConnectionError

    def must_start_tls(self, connection: socket.socket) -> bool:
        """An offer of TLS can be hidden on the way, so it is required wherever there is a way."""
        if self.tls or self.starttls is not None:
            return not self.tls and bool(self.starttls)
        return not ip_address(connection.getpeername()[0]).is_loopback

    def refused_login(self) -> Failure:
        return Broken(
            "bad_password",
            f"The {self.name} server refused the user or the password. "
            "Many providers need an app password.",
        )

    def lacks_tls(self) -> Failure:
        return Broken(
            "no_tls",
            f"The {self.name} server gave no TLS that can be trusted. Check its name and its port.",
        )

    def lost(self, error: BaseException) -> Failure:
        cause: BaseException | None = error
        while cause:
            if isinstance(cause, ssl.SSLCertVerificationError):
                return self.lacks_tls()
            cause = cause.__cause__
        return Later(
            "unreachable", f"The {self.name} server did not answer. Check its name and its port."
        )


@cache
def tls_context() -> ssl.SSLContext:
    return ssl.create_default_context()


async def _connected(family: int, address: tuple[object, ...]) -> socket.socket:
    connection = socket.socket(family)
    try:
        connection.setblocking(False)
        async with asyncio.timeout(CONNECT_SECONDS):
            await asyncio.get_running_loop().sock_connect(connection, address)
    except BaseException:
        connection.close()
        raise
    return connection
