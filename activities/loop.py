from pydantic_core import to_json
from temporalio import activity

from activities.base import Activities
from activities.copies import working
from models.contracts.turn import DIRECT_ROUND, ModelCall, Replied, Step, ToolCall
from tether.direct import answers as direct
from tether.llm.exchange import Call, Reply
from tether.turns import calls, replies
from tether.turns.grounding import Grounding
from tether.turns.understanding import Understanding
from tether.turns.work import GROUNDING, UNDERSTANDING, put, reply_key, result_key


class LoopSteps(Activities):
    @activity.defn(name="call_model")
    async def call_model(self, step: ModelCall) -> Replied:
        async with working(self.services, step) as work:
            return await replies.obtain(self.services, work, step, activity.info().attempt)

    @activity.defn(name="call_tool")
    async def call_tool(self, step: ToolCall) -> str:
        key = result_key(step.round, step.index)
        async with working(self.services, step, [reply_key(step.round), key]) as work:
            if (result := work.find(key, calls.Result)) is None:
                result = await calls.run(self.services, work, step, activity.info().attempt)
                async with self.db.statement() as tx:
                    await put(tx, work, {key: result})
        return result.status

    @activity.defn(name="plan_direct")
    async def plan_direct(self, step: Step) -> Replied | None:
        """Stands in for the model's reply. None if nothing can be answered without one."""
        async with working(self.services, step, [UNDERSTANDING, GROUNDING]) as work:
            understanding = work.need(UNDERSTANDING, Understanding)
            plan = direct.plan(work, understanding, work.need(GROUNDING, Grounding))
            if not isinstance(plan, direct.Use):
                return Replied(outcome="direct") if plan else None
            arguments = to_json(plan.arguments).decode()
            call = Call(id="direct", name=plan.tool.name, arguments=arguments)
            async with self.db.statement() as tx:
                await put(tx, work, {reply_key(DIRECT_ROUND): Reply(calls=[call])})
        return Replied(tools=[call.name], outcome="direct")
