"""Wakes whoever waits on a conversation, in any process. A notice carries the id alone."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, suppress
from uuid import UUID

import asyncpg

from tether.db import CONNECT_SECONDS, OUTAGES, Tx

CHANNEL = "tether"
POLL_SECONDS = 1

log = logging.getLogger(__name__)


async def announce(tx: Tx, conversation_id: UUID) -> None:
    """Delivered when the transaction commits."""
    await tx.execute("select pg_notify($1, $2)", CHANNEL, str(conversation_id))


class Changes:
    def __init__(self) -> None:
        self._watchers: defaultdict[str, set[asyncio.Event]] = defaultdict(set)

    async def watch(
        self, conversation_id: UUID, poll: float = POLL_SECONDS
    ) -> AsyncGenerator[None]:
        """Yields now, at each change, and every `poll` seconds in case a notice was missed."""
        key, changed = str(conversation_id), asyncio.Event()
        self._watchers[key].add(changed)
        try:
            while True:
                yield
                with suppress(TimeoutError):
                    async with asyncio.timeout(poll):
                        await changed.wait()
                changed.clear()
        finally:
            self._watchers[key].discard(changed)
            if not self._watchers[key]:
                del self._watchers[key]

    async def listen(self, url: str) -> None:
        while True:
            try:
                await self._listen_until_closed(url)
            except OUTAGES:
                log.warning("Postgres is not answering; listening again shortly")
            await asyncio.sleep(POLL_SECONDS)

    async def _listen_until_closed(self, url: str) -> None:
        connection = await asyncpg.connect(url, timeout=CONNECT_SECONDS)
        try:
            closed = asyncio.Event()
            connection.add_termination_listener(lambda _: closed.set())
            await connection.add_listener(CHANNEL, self._wake)
            await closed.wait()
        finally:
            connection.terminate()

    def _wake(self, connection: object, pid: int, channel: str, key: object) -> None:
        for changed in self._watchers.get(str(key), ()):
            changed.set()


@asynccontextmanager
async def open_changes(url: str) -> AsyncIterator[Changes]:
    changes = Changes()
    listening = asyncio.create_task(changes.listen(url))
    try:
        yield changes
    finally:
        listening.cancel()
