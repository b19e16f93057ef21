from temporalio import activity

from activities.base import Activities
from models.contracts.turn import TurnRef
from tether.turns.grounding import ground
from tether.turns.understanding import Understanding
from tether.turns.work import GROUNDING, UNDERSTANDING, load, put


class GroundStep(Activities):
    @activity.defn(name="ground")
    async def ground(self, ref: TurnRef) -> None:
        work = await load(self.services, ref)
        if GROUNDING not in work.scratch:
            grounding = await ground(self.services, work, work.need(UNDERSTANDING, Understanding))
            async with self.db.tenant(ref.tenant_id) as tx:
                await put(tx, ref.turn_id, GROUNDING, grounding)
