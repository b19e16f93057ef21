from pydantic_core import to_json
from temporalio import activity

from activities.base import Activities
from models.contracts.turn import DIRECT_ROUND, ModelCall, Replied, ToolCall, TurnRef
from tether.direct import answers as direct
from tether.llm.exchange import Call, Reply
from tether.turns import calls, replies
from tether.turns.grounding import Grounding
from tether.turns.understanding import Understanding
from tether.turns.work import GROUNDING, UNDERSTANDING, load, put, reply_key, result_key


class LoopSteps(Activities):
    @activity.defn(name="call_model")
    async def call_model(self, step: ModelCall) -> Replied:
        work = await load(self.services, step)
        return await replies.obtain(self.services, work, step, activity.info().attempt)

    @activity.defn(name="call_tool")
    async def call_tool(self, step: ToolCall) -> str:
        key = result_key(step.round, step.index)
        work = await load(self.services, step, [reply_key(step.round), key])
        if (result := work.find(key, calls.Result)) is None:
            result = await calls.run(self.services, work, step, activity.info().attempt)
            async with self.db.statement() as tx:
                await put(tx, work.turn, {key: result})
        return result.status

    @activity.defn(name="plan_direct")
    async def plan_direct(self, ref: TurnRef) -> Replied | None:
        """Stands in for the model's reply. None if nothing can be answered without one."""
        work = await load(self.services, ref, [UNDERSTANDING, GROUNDING])
        understanding = work.need(UNDERSTANDING, Understanding)
        plan = direct.plan(work, understanding, work.need(GROUNDING, Grounding))
        if not isinstance(plan, direct.Use):
            return Replied(outcome="direct") if plan else None
        call = Call(id="direct", name=plan.tool.name, arguments=to_json(plan.arguments).decode())
        async with self.db.statement() as tx:
            await put(tx, work.turn, {reply_key(DIRECT_ROUND): Reply(calls=[call])})
        return Replied(tools=[call.name], outcome="direct")
