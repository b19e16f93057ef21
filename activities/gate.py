from temporalio import activity

from activities.base import Activities
from models.contracts.turn import TurnRef, Verdict
from tether.turns.gate import judge
from tether.turns.understanding import Understanding
from tether.turns.work import UNDERSTANDING, load


class GateStep(Activities):
    @activity.defn(name="gate")
    async def gate(self, ref: TurnRef) -> Verdict:
        work = await load(self.services, ref)
        return await judge(self.services, work, work.need(UNDERSTANDING, Understanding))
