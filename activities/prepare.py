"""Route, gate and ground. They share an activity, which saves a tenth of a turn's CPU."""

from datetime import timedelta

from temporalio import activity

from activities import copies
from activities.base import Activities
from models.contracts.turn import Prepared, TurnRef
from models.tables.base import now
from tether.context import sections
from tether.turns import gate, order
from tether.turns.grounding import Grounding, ground
from tether.turns.understanding import Understanding, understand
from tether.turns.work import GROUNDING, UNDERSTANDING, clear, load, put


class PrepareStep(Activities):
    @activity.defn(name="prepare")
    async def prepare(self, ref: TurnRef) -> Prepared | None:
        """None while an earlier message of the conversation is still being answered."""
        work = await load(self.services, ref)
        earlier = work.find(UNDERSTANDING, Understanding)
        if not (earlier or await order.take_place(self.services, work.turn)):
            return None
        if work.turn.number > 1:  # The turn before it may have changed the conversation.
            work = await load(self.services, ref)
        ceilings = gate.ceilings(work, self.settings)
        deadline = now() + timedelta(seconds=ceilings.seconds)

        async with self.db.tenant(ref.tenant_id) as tx:
            if work.scratch and UNDERSTANDING not in work.scratch:
                await clear(tx, ref.turn_id)  # Left by a step in flight when the rest was lost.
                work.scratch.clear()
            understanding = earlier or await understand(tx, work, self.settings)
            live = await sections.load(tx, work.owner.kind)
            verdict = await gate.judge(tx, self.services, work, understanding)
        if not earlier:
            grounding = (
                Grounding()
                if verdict.stop
                else await ground(self.services, work, understanding, live)
            )
            async with self.db.statement() as tx:
                await put(tx, work, {UNDERSTANDING: understanding, GROUNDING: grounding})
        return Prepared(
            intent=understanding.route.intent,
            verdict=verdict,
            ceilings=ceilings,
            deadline=deadline,
            handle=copies.keep(work),
        )
