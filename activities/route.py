from dataclasses import dataclass

from temporalio import activity

from models.contracts.turn import Routed, TurnRef
from tether.plumbing.db import Database
from tether.plumbing.settings import Settings
from tether.turns import scratch
from tether.turns.route import order
from tether.turns.route.conversation import understand
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import UNDERSTANDING, OpenTurns


@dataclass(frozen=True)
class RouteStep:
    db: Database
    turns: OpenTurns
    settings: Settings

    @activity.defn
    async def route(self, ref: TurnRef) -> Routed:
        turn = await self.turns.load(ref)
        if UNDERSTANDING not in turn.scratch:
            if seconds := await order.seconds_to_wait(self.db, self.settings, turn.row):
                return Routed(wait_seconds=seconds)
            if turn.row.number > 1:  # The turn before it may have just changed the conversation.
                turn = await self.turns.load(ref)
            async with self.db.tenant(ref.tenant_id) as tx:
                if turn.scratch:  # Written by a step that was in flight when the rest was lost.
                    await scratch.clear(tx, turn.id)
                await turn.put(tx, UNDERSTANDING, await understand(tx, turn, self.settings))
        return Routed(intent=turn.need(UNDERSTANDING, Understanding).route.intent)
