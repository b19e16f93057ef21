"""Tells a worker that has died from one that is only slow, or cut off from Temporal.

A worker holds an advisory lock on a connection of its own. Postgres frees the lock at once when
the process dies, and keeps it through overload or a stall of its own, which a timer would not.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import asyncpg

from tether.plumbing.changes import was_set
from tether.plumbing.db import CONNECT_SECONDS, OUTAGE_PAUSE_SECONDS, OUTAGES, Tx
from tether.plumbing.tasks import in_background

PULSE_SECONDS = 2
# Postgres ends the session of a lost machine after 3 s, and of a frozen process after 15.
_PATIENCE = """
    set tcp_keepalives_idle = 1; set tcp_keepalives_interval = 1; set tcp_keepalives_count = 2;
    set idle_session_timeout = '15s'
"""
_LOCKS = 0x7E7E  # The first half of every worker's lock. Its id is the second.
_PRESENT = f"""
    select array(
        select objid::int from pg_locks
        where locktype = 'advisory' and classid = {_LOCKS} and objsubid = 2 and granted
    ) where now() > pg_postmaster_start_time() + interval '3 s'
"""


async def living(tx: Tx) -> set[int] | None:
    """The workers' ids. None just after Postgres has started, while they are still returning."""
    ids = await tx.value(_PRESENT)
    return None if ids is None else set(ids)


class Presence:
    def __init__(self) -> None:
        self.id = secrets.randbits(31)
        self.has_arrived = asyncio.Event()

    async def knows_dead(self, tx: Tx, worker_id: int) -> bool:
        ids = None if worker_id == self.id else await living(tx)
        return ids is not None and worker_id not in ids

    async def keep(self, url: str) -> None:
        while True:
            with suppress(*OUTAGES):
                await self._keep_until_closed(url)
                continue
            await asyncio.sleep(OUTAGE_PAUSE_SECONDS)

    async def _keep_until_closed(self, url: str) -> None:
        connection = await asyncpg.connect(url, timeout=CONNECT_SECONDS)
        try:
            closed = asyncio.Event()
            connection.add_termination_listener(lambda _: closed.set())
            await connection.execute(f"{_PATIENCE}; select pg_advisory_lock({_LOCKS}, {self.id})")
            self.has_arrived.set()
            while not await was_set(closed, PULSE_SECONDS):
                await connection.execute("select")
        finally:
            connection.terminate()


@asynccontextmanager
async def open_presence(url: str) -> AsyncIterator[Presence]:
    presence = Presence()
    async with in_background(presence.keep(url)):
        await asyncio.wait_for(presence.has_arrived.wait(), 2 * CONNECT_SECONDS)
        yield presence
