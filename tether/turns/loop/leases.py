"""The right to buy one reply or transcript. It lasts as long as the worker that took it lives."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from uuid import UUID, uuid4

from pydantic import BaseModel

from tether.plumbing.db import Database, through_outage
from tether.plumbing.presence import Presence
from tether.spend import ledger
from tether.turns import scratch
from tether.turns.scratch import OpenTurn, OpenTurns


class Lease(BaseModel, frozen=True):
    id: UUID
    worker_id: int


@dataclass(frozen=True)
class Leases:
    db: Database
    turns: OpenTurns
    presence: Presence

    @asynccontextmanager
    async def take(
        self, turn: OpenTurn, name: str, purpose: str, result_key: str | None = None
    ) -> AsyncIterator[bool]:
        """Gives False if another attempt holds it.

        A lease whose call stored `result_key` is never given back. Otherwise an attempt that looked
        for the result a moment too early could take the lease, and buy the result again.
        """
        key, mine = f"lease:{name}", Lease(id=uuid4(), worker_id=self.presence.id)
        if (held := await self.turns.keep(turn, key, mine)) != mine:
            await through_outage(partial(self._free_if_dead, turn, key, held, purpose))
            yield False
            return
        try:
            yield True
        finally:
            if result_key not in turn.scratch:
                await through_outage(partial(self._give_back, turn, key, mine))

    async def _free_if_dead(self, turn: OpenTurn, key: str, lease: Lease, purpose: str) -> None:
        async with self.db.tenant(turn.tenant.id) as tx:
            is_dead = await self.presence.knows_dead(tx, lease.worker_id)
            is_freed = is_dead and await scratch.discard(tx, turn, key, lease)
            lost = await ledger.held_for(tx, turn.id, purpose) if is_freed else []
        for reservation in lost:
            await ledger.settle_lost(self.db, turn.tenant, reservation)

    async def _give_back(self, turn: OpenTurn, key: str, lease: Lease) -> None:
        async with self.db.tenant(turn.tenant.id) as tx:
            await scratch.discard(tx, turn, key, lease)
