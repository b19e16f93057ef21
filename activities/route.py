from temporalio import activity

from activities.base import Activities
from models.contracts.turn import Routed, TurnRef
from models.tables.base import now
from tether import metrics
from tether.turns import gate, order
from tether.turns.understanding import Understanding, understand
from tether.turns.work import UNDERSTANDING, Work, clear, load, put


class RouteStep(Activities):
    @activity.defn(name="route")
    async def route(self, ref: TurnRef) -> Routed:
        work = await load(self.services, ref)
        if understanding := work.find(UNDERSTANDING, Understanding):
            return self._routed(work, understanding)
        if work.turn.number == 1:  # Nothing but the queue can have held it up.
            metrics.queue_seconds.observe((now() - work.turn.created_at).total_seconds())
        if not await order.take_place(self.services, work.turn):
            return Routed()
        if work.turn.number > 1:  # The turn before it may have changed the conversation.
            work = await load(self.services, ref)
        async with self.db.tenant(ref.tenant_id) as tx:
            if work.scratch:  # Left by a step that was in flight when the rest was lost.
                await clear(tx, ref.turn_id)
            understanding = await understand(tx, work, self.settings)
            await put(tx, ref.turn_id, UNDERSTANDING, understanding)
        return self._routed(work, understanding)

    def _routed(self, work: Work, understanding: Understanding) -> Routed:
        ceilings = gate.ceilings(work, self.settings)
        return Routed(intent=understanding.route.intent, ceilings=ceilings)
