from dataclasses import dataclass

from temporalio import activity

from models.contracts.turn import FailedToolCall, ModelCall, Replied, ToolCall, TurnRef
from tether.plumbing.db import Database
from tether.turns.loop import direct
from tether.turns.loop.model import Model
from tether.turns.loop.tools import Tools
from tether.turns.scratch import GROUNDING, UNDERSTANDING, OpenTurns


@dataclass(frozen=True)
class LoopStep:
    db: Database
    turns: OpenTurns
    model: Model
    tools: Tools

    @activity.defn
    async def call_model(self, call: ModelCall) -> Replied:
        return await self.model.call(call, activity.info().attempt)

    @activity.defn
    async def call_tool(self, call: ToolCall) -> str:
        return (await self.tools.call(call, activity.info().attempt)).status

    @activity.defn
    async def give_up_on_tool(self, call: FailedToolCall) -> str:
        return (await self.tools.give_up(call)).status

    @activity.defn
    async def plan_direct(self, ref: TurnRef) -> Replied | None:
        turn = await self.turns.load(ref, [UNDERSTANDING, GROUNDING])
        return await direct.reply(self.db, self.turns, turn)
