"""Wakes whoever watches a topic, such as a conversation, in any process. Only its id is sent."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from uuid import NAMESPACE_OID, UUID, uuid5

from tether.plumbing.connector import Connector
from tether.plumbing.db import Tx
from tether.plumbing.tasks import in_background

CHANNEL = "tether"
POLL_SECONDS = 1

log = logging.getLogger(__name__)


def topic(name: str) -> UUID:
    """For something that has a name and no id."""
    return uuid5(NAMESPACE_OID, name)


async def announce(tx: Tx, *topics: UUID) -> None:
    """Delivered when the transaction commits."""
    query = "select pg_notify($1, topic::text) from unnest($2::uuid[]) topic"
    await tx.execute(query, CHANNEL, topics)


class Changes:
    def __init__(self) -> None:
        self._watchers: defaultdict[str, set[asyncio.Event]] = defaultdict(set)

    async def watch(self, topic: UUID, poll: float = POLL_SECONDS) -> AsyncGenerator[bool]:
        """Yields True now and at each change, and False after `poll` seconds without one."""
        with self.subscribed(topic) as changed:
            yield True
            while True:
                yield await was_set(changed, poll)

    @contextmanager
    def subscribed(self, topic: UUID) -> Iterator[asyncio.Event]:
        """An event that is set at each change."""
        key, changed = str(topic), asyncio.Event()
        self._watchers[key].add(changed)
        try:
            yield changed
        finally:
            self._watchers[key].discard(changed)
            if not self._watchers[key]:
                del self._watchers[key]

    def wake(self, topic: object) -> None:
        """Wakes the topic's watchers in this process alone."""
        for changed in self._watchers.get(str(topic), ()):
            changed.set()

    async def listen(self, connector: Connector) -> None:
        while True:
            try:
                await self._listen_until_closed(connector)
            except Exception:
                log.warning("Postgres is not answering; listening again shortly", exc_info=True)
            await asyncio.sleep(POLL_SECONDS)

    async def _listen_until_closed(self, connector: Connector) -> None:
        async with connector.connection() as connection:
            closed = asyncio.Event()
            connection.add_termination_listener(lambda _: closed.set())
            await connection.add_listener(CHANNEL, lambda *notice: self.wake(notice[-1]))
            for topic in self._watchers:  # What changed while nobody listened went unheard.
                self.wake(topic)
            await closed.wait()


async def was_set(event: asyncio.Event, seconds: float) -> bool:
    """Waits that long at most for the event, and clears it."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    is_set = event.is_set()
    event.clear()
    return is_set


@asynccontextmanager
async def open_changes(connector: Connector) -> AsyncIterator[Changes]:
    changes = Changes()
    async with in_background(changes.listen(connector)):
        yield changes
