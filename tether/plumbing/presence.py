"""Tells a worker that has died from one that is only slow, or cut off from Temporal.

A worker holds an advisory lock on a connection of its own. Postgres frees the lock at once when
the process dies, and keeps it through overload or a stall of its own, which a timer would not.
"""

import asyncio
import math
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from tether.plumbing.changes import was_set
from tether.plumbing.connector import Connector
from tether.plumbing.db import OUTAGE_PAUSE_SECONDS, Tx
from tether.plumbing.tasks import in_background

PULSE_SECONDS = 2
RETURN_SECONDS = 6  # How much later than this worker another may be back after a failover.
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


class Presence:
    def __init__(self) -> None:
        self.id = secrets.randbits(31)
        self.has_arrived = asyncio.Event()
        self._is_sure_from = math.inf

    async def living(self, tx: Tx) -> set[int] | None:
        """The workers' ids. None while they may still be returning, as this one is or just was."""
        ids = await tx.value(_PRESENT)
        is_sure = ids is not None and self.id in ids and time.monotonic() >= self._is_sure_from
        return set(ids) if is_sure else None

    async def knows_dead(self, tx: Tx, worker_id: int) -> bool:
        ids = None if worker_id == self.id else await self.living(tx)
        return ids is not None and worker_id not in ids

    async def keep(self, connector: Connector) -> None:
        while True:
            with suppress(Exception):
                await self._keep_until_closed(connector)
            self._is_sure_from = math.inf
            await asyncio.sleep(OUTAGE_PAUSE_SECONDS)

    async def _keep_until_closed(self, connector: Connector) -> None:
        # Shared, so a new connection takes the lock while a silent one lingers, and leaves no gap.
        lock = f"select pg_advisory_lock_shared({_LOCKS}, {self.id})"
        async with connector.connection(lingers=True) as connection:
            closed = asyncio.Event()
            connection.add_termination_listener(lambda _: closed.set())
            await connection.execute(f"{_PATIENCE}; {lock}")
            wait = RETURN_SECONDS if self.has_arrived.is_set() else 0
            self._is_sure_from = time.monotonic() + wait
            self.has_arrived.set()
            while not await was_set(closed, PULSE_SECONDS):
                await connection.execute("select")


@asynccontextmanager
async def open_presence(connector: Connector) -> AsyncIterator[Presence]:
    presence = Presence()
    async with in_background(presence.keep(connector)):
        await asyncio.wait_for(presence.has_arrived.wait(), 2 * connector.url.connect_seconds)
        yield presence
