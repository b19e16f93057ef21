"""Opens a connection to Postgres. The services, migrations and doctor all come through here."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

import asyncpg

from models.database_url import DatabaseUrl

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

# Set once connected, since a pooler refuses settings that come with the greeting. The keepalives
# free the row locks of a lost machine. Some providers keep pgvector in a schema of its own.
_SET_UP = """
    set jit = off; set timezone = 'UTC';
    set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 4;
    select set_config('search_path', concat_ws(
        ', ', nullif(current_setting('search_path'), ''), extnamespace::regnamespace
    ), false) from pg_extension where extname = 'vector'
"""
_TCP_OPTIONS = {
    "keepalives_idle": "TCP_KEEPIDLE",
    "keepalives_interval": "TCP_KEEPINTVL",
    "keepalives_count": "TCP_KEEPCNT",
    "tcp_user_timeout": "TCP_USER_TIMEOUT",
}


async def connect(url: DatabaseUrl) -> Connection:
    """To the first host that will do, which is then the first to be tried the next time."""
    *others, last = url.hosts
    for host in others:
        with suppress(OSError, asyncpg.CannotConnectNowError, asyncpg.InternalClientError):
            return await _connect(url, host)
    return await _connect(url, last)


async def _connect(url: DatabaseUrl, host: str) -> Connection:
    try:
        async with asyncio.timeout(url.connect_seconds):
            connection = await asyncpg.connect(host, timeout=url.connect_seconds)
            with closed_on_failure(connection):
                _keep_alive(connection, url.keepalives)
                await connection.execute(_SET_UP)
    except TimeoutError:
        raise TimeoutError(f"no answer in {url.connect_seconds} s") from None
    url.hosts.sort(key=lambda each: each != host)
    return connection


@contextmanager
def closed_on_failure(connection: Connection) -> Iterator[None]:
    try:
        yield
    except BaseException:
        connection.terminate()
        raise


def _keep_alive(connection: Connection, keepalives: dict[str, int]) -> None:
    wire = connection._transport.get_extra_info("socket")  # type: ignore[attr-defined]
    if wire is None or wire.family == socket.AF_UNIX:
        return
    wire.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, keepalives["keepalives"])
    for name, option in _TCP_OPTIONS.items():
        if keepalives[name] and hasattr(socket, option):  # 0 leaves it to the system.
            wire.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), keepalives[name])
