"""Opens a process's connections to Postgres, and drops those that a failover has left behind.

A silent socket may mean a failover, a stall or a slow statement, and no time-out tells them apart.
So one connection, the scout, does nothing but ask for a pulse. A slow statement does not delay
that. In a stall, a new connection waits as long as the scout. Only after a failover does a new
one answer while the scout stays silent.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import asyncpg

from models.connection import Connection, closed_on_failure, connect
from models.database_url import DatabaseUrl
from tether.plumbing.errors import Misconfigured
from tether.plumbing.tasks import in_background

PULSE_SECONDS = 1
PATIENCE_SECONDS = 1.5
LONGEST_STALL_SECONDS = 20

# Each connection holds an advisory lock, its mark, by which it is found on the server. A process
# id would not do: after a failover, or behind a pooler, it may be somebody else's.
_MARKS = 0x7E7F
_MARKED = f"from pg_locks where locktype = 'advisory' and classid = {_MARKS} and objsubid = 2"
_SHARED = (
    "TETHER_DATABASE_URL leads to a pooler that passes one session among its clients, as PgBouncer "
    "does in transaction mode. Use session mode, or connect to Postgres directly."
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Opened:
    connection: Connection
    mark: int
    lingers: bool


class Connector:
    def __init__(self, url: DatabaseUrl) -> None:
        self.url = url
        self._opened: list[_Opened] = []

    async def connect(self, *, lingers: bool = False) -> Connection:
        """If it is dropped, its session is ended too, to free its locks, unless it `lingers`."""
        connection, mark = await connect(self.url), secrets.randbits(31)
        with closed_on_failure(connection):
            async with asyncio.timeout(self.url.connect_seconds):
                # Not prepared, which such a pooler would fail at before it could be named.
                found = await connection.execute(f"select {_MARKED} and pid = pg_backend_pid()")
                if found != "SELECT 0":
                    raise Misconfigured(_SHARED)
                await connection.execute(f"select pg_advisory_lock_shared({_MARKS}, {mark})")
        self._opened = [*self._still_open(), _Opened(connection, mark, lingers)]
        return connection

    @asynccontextmanager
    async def connection(self, *, lingers: bool = False) -> AsyncIterator[Connection]:
        connection = await self.connect(lingers=lingers)
        try:
            yield connection
        finally:
            connection.terminate()

    async def watch(self, scout: Connection) -> None:
        while True:
            await asyncio.sleep(PULSE_SECONDS)
            pulse = asyncio.create_task(_is_writable(scout))
            await asyncio.wait([pulse], timeout=PATIENCE_SECONDS)
            if not _is_well(pulse) and (new := await self._recover(pulse)):
                scout.terminate()
                scout = new

    def close(self) -> None:
        _drop(self._opened)

    async def _recover(self, pulse: asyncio.Task[bool]) -> "Connection | None":
        """A new scout, unless the old one turns out to be well."""
        older, give_up = self._still_open(), time.monotonic() + LONGEST_STALL_SECONDS
        while not _is_well(pulse):
            with suppress(Exception):  # Whoever needs a connection meanwhile reports the cause.
                scout = await self.connect()
                with closed_on_failure(scout):
                    await asyncio.wait([pulse], timeout=PATIENCE_SECONDS)
                    async with asyncio.timeout(self.url.connect_seconds):
                        await _drop_the_lost(scout, older, pulse)
                return scout
            if not pulse.done() and time.monotonic() > give_up:
                log.warning("Postgres has stalled; dropping the connections to it")
                _drop(older)
            await asyncio.sleep(PULSE_SECONDS)
        return None

    def _still_open(self) -> list[_Opened]:
        return [each for each in self._opened if not each.connection.is_closed()]


async def _is_writable(connection: Connection) -> bool:
    """A primary that was made a standby may keep its connections."""
    with suppress(Exception):
        return bool(await connection.fetchval("show transaction_read_only") == "off")
    return False


def _is_well(pulse: asyncio.Task[bool]) -> bool:
    return pulse.done() and pulse.result()


async def _drop_the_lost(
    scout: Connection, older: list[_Opened], pulse: asyncio.Task[bool]
) -> None:
    """All of them if the pulse is still unanswered, or else those that lead to another server."""
    here = set(await scout.fetchval(f"select array(select objid::int {_MARKED})"))
    lost = [each for each in older if not pulse.done() or each.mark not in here]
    if any(not each.connection.is_closed() for each in lost):
        log.warning("Postgres has failed over; dropping the old connections")
        _drop(lost)
    # If only the way to the server has changed, it has not heard of that.
    ended = [each.mark for each in older if each.connection.is_closed() and not each.lingers]
    with suppress(asyncpg.InsufficientPrivilegeError):
        query = f"select pg_terminate_backend(pid) {_MARKED} and objid::int = any($1)"
        await scout.execute(query, ended)


def _drop(opened: list[_Opened]) -> None:
    for each in opened:
        each.connection.terminate()


@asynccontextmanager
async def open_connector(url: str) -> AsyncIterator[Connector]:
    connector = Connector(DatabaseUrl.parse(url))
    if warning := connector.url.warning:
        log.warning(warning)
    try:
        async with in_background(connector.watch(await connector.connect())):
            yield connector
    finally:
        connector.close()
