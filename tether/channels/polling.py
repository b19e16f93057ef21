"""Polls the channels that have no webhook. Each is one worker's, until that worker dies."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from uuid import UUID

from models.contracts.channel import ChatRef
from models.tables.channels import Channel
from tether.channels import arrivals, health
from tether.channels.accounts import Accounts, exchange
from tether.channels.managing import CHANNELS
from tether.channels.platform import Failure, Later
from tether.plumbing.changes import Changes
from tether.plumbing.db import OUTAGES, Database
from tether.plumbing.presence import Presence

LOOK_SECONDS = 2
POLL_SECONDS = 120
LONGEST_PAUSE_SECONDS = 60

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Poller:
    db: Database
    changes: Changes
    accounts: Accounts
    presence: Presence
    wake: Callable[[ChatRef], Awaitable[None]]

    async def run_forever(self) -> None:
        # By the sealed account too, so that a channel that is saved again is polled anew.
        running: dict[tuple[UUID, bytes], asyncio.Task[None]] = {}
        async with (
            asyncio.TaskGroup() as tasks,
            aclosing(self.changes.watch(CHANNELS, LOOK_SECONDS)) as wake_ups,
        ):
            async for _ in wake_ups:
                mine = {(each.id, each.sealed): each for each in await self._claim()}
                for key in running.keys() - mine.keys():
                    running.pop(key).cancel()
                for key in mine.keys() - running.keys():
                    running[key] = tasks.create_task(self._poll_forever(mine[key]))

    async def _claim(self) -> list[Channel]:
        """None at all while Postgres is away, since another worker may then take them."""
        try:
            async with self.db.system() as tx:
                polled = await tx.all(Channel, "select * from channels where polls")
                if any(each.poller != self.presence.id for each in polled):
                    alive = await self.presence.living(tx)
                    orphans = [
                        each
                        for each in polled
                        if each.poller is None or (alive is not None and each.poller not in alive)
                    ]
                    for each in orphans:
                        polled += await tx.all(
                            Channel,
                            "update channels set poller = $2"
                            " where id = $1 and poller is not distinct from $3 returning *",
                            *(each.id, self.presence.id, each.poller),
                        )
        except Exception as error:
            log.warning("Cannot read the channels", exc_info=not isinstance(error, OUTAGES))
            return []
        return [each for each in polled if each.poller == self.presence.id]

    async def _poll_forever(self, channel: Channel) -> None:
        cursor, failures = channel.cursor, 0
        while True:
            try:
                cursor, pause = await self._poll(channel, cursor)
                failures = 0
            except Exception as error:
                if not isinstance(error, (Failure, *OUTAGES)):
                    log.exception("Channel %s could not be polled", channel.id)
                asked = error.after if isinstance(error, Later) else None
                pause, failures = asked or min(2**failures, LONGEST_PAUSE_SECONDS), failures + 1
            await asyncio.sleep(pause)

    async def _poll(self, channel: Channel, cursor: str | None) -> tuple[str | None, float]:
        """The next cursor, and the pause before it is used."""
        try:
            platform = self.accounts.open(channel)
            async with exchange(POLL_SECONDS):
                polled = await platform.poll(cursor)
        except Failure as failure:
            async with self.db.tenant(channel.tenant_id) as tx:
                # Not if it has just been mended, and this poll is the old account's last.
                query = "select true from channels where id = $1 and sealed = $2 for no key update"
                if await tx.value(query, channel.id, channel.sealed):
                    await health.stopped(tx, channel.id, "poll", failure)
            raise
        for chat in await arrivals.store(self.db, channel, polled.events):
            await self.wake(chat)
        async with self.db.tenant(channel.tenant_id) as tx:
            await tx.execute(
                "update channels set cursor = $2"
                " where id = $1 and poller = $3 and cursor is distinct from $2",
                *(channel.id, polled.cursor, self.presence.id),
            )
            await health.works(tx, channel.id, "poll")
        return polled.cursor, platform.poll_pause_seconds
