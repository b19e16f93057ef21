"""Lets a worker take only the turns that it can keep up with.

A turn holds its workflow task while it waits on the model or a tool, which costs nothing, so a
fixed number of slots is either too few for slow models or too many for a burst. In a burst the
tasks would time out in the SDK's own queues, and their model calls would be paid for twice. What is
limited here is the tasks that are busy, between steps or in Postgres. The rest stay in Temporal's
queue, where tenants take turns.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from temporalio.worker import (
    CustomSlotSupplier,
    SlotMarkUsedContext,
    SlotPermit,
    SlotReleaseContext,
    SlotReserveContext,
)

from tether.db import Database

MOST_BUSY = 12
PAUSE_SECONDS = 0.01


class Admission(CustomSlotSupplier):
    def __init__(self, most_tasks: int, db: Database) -> None:
        self._db = db
        self._most_tasks = most_tasks
        self._tasks: set[SlotPermit] = set()  # The SDK's threads add to it and take from it.
        self._in_steps: Counter[str | None] = Counter()

    @contextmanager
    def step(self, workflow_id: str | None) -> Iterator[None]:
        """Around a local activity."""
        self._in_steps[workflow_id] += 1
        try:
            yield
        finally:
            self._in_steps[workflow_id] -= 1
            if not self._in_steps[workflow_id]:
                del self._in_steps[workflow_id]

    async def reserve_slot(self, ctx: SlotReserveContext) -> SlotPermit:
        while (permit := self.try_reserve_slot(ctx)) is None:  # noqa: ASYNC110
            await asyncio.sleep(PAUSE_SECONDS)
        return permit

    def try_reserve_slot(self, ctx: SlotReserveContext) -> SlotPermit | None:
        tasks = len(self._tasks)
        busy = tasks - len(self._in_steps) + min(self._db.transactions, len(self._in_steps))
        return SlotPermit() if tasks < self._most_tasks and busy < MOST_BUSY else None

    def mark_slot_used(self, ctx: SlotMarkUsedContext) -> None:
        self._tasks.add(ctx.permit)

    def release_slot(self, ctx: SlotReleaseContext) -> None:
        self._tasks.discard(ctx.permit)
