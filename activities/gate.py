from dataclasses import dataclass
from datetime import timedelta

from temporalio import activity

from models.contracts.turn import Gated, TurnRef
from models.tables.base import now
from tether.plumbing.db import Database
from tether.plumbing.settings import Settings
from tether.spend.metered import Metered
from tether.turns import gate
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import UNDERSTANDING, OpenTurns


@dataclass(frozen=True)
class GateStep:
    db: Database
    turns: OpenTurns
    metered: Metered
    settings: Settings

    @activity.defn
    async def gate(self, ref: TurnRef) -> Gated:
        turn = await self.turns.load(ref, [UNDERSTANDING])
        understanding = turn.need(UNDERSTANDING, Understanding)
        async with self.db.tenant(ref.tenant_id) as tx:
            verdict = await gate.judge(tx, self.metered, self.settings, turn, understanding)
        ceilings = gate.ceilings(turn, self.settings)
        deadline = now() + timedelta(seconds=ceilings.seconds)
        return Gated(
            verdict=verdict, ceilings=ceilings, deadline=deadline, beginning=turn.beginning
        )
