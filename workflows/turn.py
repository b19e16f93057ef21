"""One turn: route, gate, ground, loop, account.

This is released code, which turns in flight replay. Guard any change to the order or the kind of
its commands with `workflow.patched`; the recorded histories in the tests will object otherwise.
"""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta

from temporalio import workflow
from temporalio.exceptions import FailureError

with workflow.unsafe.imports_passed_through():  # Or every turn would import them again.
    from models.contracts.action import ActionRef
    from models.contracts.turn import (
        DIRECT_ROUND,
        RECHECK_ROUND,
        Ceiling,
        Gated,
        ModelCall,
        Outcome,
        Placed,
        Replied,
        ToolCall,
        TurnRef,
    )
    from workflows.client import start_child
    from workflows.steps import Steps, cause_of
    from workflows.steps_0_1 import LocalSteps

BEGINNINGS = 3  # A crash of Postgres empties the scratch, and the turn begins again.
# Tools stop this share of the turn's time early, which leaves it for a last answer.
LAST_ANSWER_SHARE = 0.25
# The answer waits this long for preferences, so a quick model has them before the next message.
LEARNING_GRACE = timedelta(seconds=0.5)


@workflow.defn(name="turn")
class TurnWorkflow:
    @workflow.init
    def __init__(self, turn: TurnRef) -> None:
        self._turn = turn
        self._steps = Steps(turn)
        self._gated: Gated

    @workflow.signal
    def wake(self) -> None:
        """The conversation's earlier turn has ended."""
        self._steps.woken.set()

    @workflow.run
    async def run(self, turn: TurnRef) -> Outcome | None:
        """None if it was closed by other means: merged into a later turn, or erased."""
        if not workflow.patched("regular-calls"):
            self._steps = LocalSteps(turn)
        for _ in range(BEGINNINGS):
            try:
                return await self._answer()
            except FailureError as error:
                if cause_of(error) == "Closed":
                    return None
                if cause_of(error) != "Lost":
                    break
        return await self._steps.abandon()

    async def _answer(self) -> Outcome:
        await self._steps.route()
        self._gated = await self._steps.gate()
        if stop := self._gated.verdict.stop:
            await self._call_tools(RECHECK_ROUND, self._gated.verdict.rechecks)
            return await self._account(Replied(outcome=stop))
        await self._steps.ground()
        if (model := self._gated.verdict.model) is None:
            replied = await self._direct() or Replied(outcome="no_answer")
        elif (replied := await self._loop(model)).outcome == "busy":
            replied = await self._direct() or replied
        return await self._account(replied)

    async def _loop(self, model: str) -> Replied:
        # A turn that began on a release without fallbacks has no lineup.
        lineup = [*self._gated.verdict.lineup] or [Placed(model=model)]
        round, tool_turns, was_sent_back = 1, 0, False
        while True:
            ceiling = self._reached(tool_turns)
            replied = await self._call_model(
                lineup, round, with_tools=ceiling is None, is_mending=was_sent_back
            )
            if len(lineup) > 1 and _gives_way(lineup[0], replied):
                del lineup[0]  # For the rest of the turn. The next takes over this round.
                continue
            if replied.tools:
                await self._call_tools(round, replied.tools)
                tool_turns += 1
            elif replied.is_sent_back:
                was_sent_back = True
            else:
                # If the model cannot mend its answer, the one that it wrote is better than none.
                has_answer = was_sent_back and replied.outcome != "handoff"
                outcome = "answered" if has_answer else replied.outcome
                return Replied(outcome=outcome, ceiling=replied.ceiling or ceiling)
            round += 1

    def _reached(self, tool_turns: int) -> Ceiling | None:
        if tool_turns >= self._gated.ceilings.tool_turns:
            return "tool_turns"
        return "time" if workflow.now() >= self._tools_deadline else None

    async def _call_model(
        self, lineup: list[Placed], round: int, *, with_tools: bool, is_mending: bool
    ) -> Replied:
        first, *fallbacks = lineup
        call = ModelCall(
            **vars(self._turn),
            beginning=self._gated.beginning,
            round=round,
            with_tools=with_tools,
            may_send_back=not is_mending,
            output_tokens=self._gated.ceilings.output_tokens,
            deadline=self._gated.deadline,
            place=first.place,
            has_fallback=bool(fallbacks),
        )
        name = f"Fallback model {first.model}" if first.place else f"Model {first.model}"
        summary = f"{name}, round {round}" + ("" if with_tools else ", no tools")
        return await self._steps.call_model(call, summary)

    async def _call_tools(self, round: int, tools: list[str]) -> None:
        slots = asyncio.Semaphore(self._gated.ceilings.concurrent_tools)

        async def call_tool(index: int, name: str) -> None:
            call = ToolCall(
                **vars(self._turn),
                beginning=self._gated.beginning,
                round=round,
                index=index,
                seconds=self._gated.ceilings.tool_seconds,
                deadline=self._tools_deadline,
            )
            async with slots:
                await self._steps.call_tool(call, f"Tool {name}")

        await asyncio.gather(*(call_tool(index, name) for index, name in enumerate(tools)))

    async def _direct(self) -> Replied | None:
        if replied := await self._steps.plan_direct():
            await self._call_tools(DIRECT_ROUND, replied.tools)
        return replied

    async def _account(self, replied: Replied) -> Outcome:
        learning = None
        if self._gated.verdict.learns and replied.outcome == "answered":
            learning = asyncio.create_task(self._steps.learn_preferences())
            with suppress(TimeoutError):
                await workflow.wait_condition(learning.done, timeout=LEARNING_GRACE)
        accounted = await self._steps.account(replied, self._gated.beginning)
        for action_id in accounted.confirmed:
            action = ActionRef(tenant_id=self._turn.tenant_id, action_id=action_id)
            await start_child("action", action, action.workflow_id)
        if accounted.next_turn_id:
            await _wake(TurnRef(tenant_id=self._turn.tenant_id, turn_id=accounted.next_turn_id))
        if learning:
            await learning
        return accounted.outcome

    @property
    def _tools_deadline(self) -> datetime:
        reserve = timedelta(seconds=self._gated.ceilings.seconds * LAST_ANSWER_SHARE)
        return self._gated.deadline - reserve


def _gives_way(placed: Placed, replied: Replied) -> bool:
    """A fallback that the budget cannot pay for may be followed by a cheaper one."""
    return replied.outcome == "busy" or (replied.outcome == "over_budget" and placed.place > 0)


async def _wake(turn: TurnRef) -> None:
    with suppress(FailureError):  # One that has not started yet will not wait.
        await workflow.get_external_workflow_handle(turn.workflow_id).signal("wake")
