"""One turn: route, gate, ground, loop, account.

This is released code, which turns in flight replay. Guard any change to the order or the kind of
its commands with `workflow.patched`; the recorded histories in the tests will object otherwise.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, TypeVar

from temporalio import workflow
from temporalio.common import RetryPolicy, WorkflowIDReusePolicy
from temporalio.exceptions import ActivityError, ApplicationError, WorkflowAlreadyStartedError

from activities.account import AccountStep
from activities.loop import LoopSteps
from activities.prepare import PrepareStep
from models.contracts.action import ActionRef
from models.contracts.turn import (
    DIRECT_ROUND,
    Ceiling,
    Ceilings,
    Ending,
    ModelCall,
    Outcome,
    Prepared,
    Replied,
    Step,
    ToolCall,
    TurnRef,
)

with workflow.unsafe.imports_passed_through():  # Or every turn would import it again.
    from workflows.action import ActionWorkflow, workflow_id

T = TypeVar("T")

BEGINNINGS = 3  # A crash of Postgres empties the scratch, and the turn begins again.
STEP_TIMEOUT = timedelta(seconds=30)
OUTAGE_TIMEOUT = timedelta(minutes=10)
SLACK = timedelta(seconds=2)  # For an attempt to report its own time-out.
# Tools stop this share of the turn's time early, which leaves it for a last answer.
LAST_ANSWER_SHARE = 0.25
# The steps themselves count attempts at the provider and the host. This outwaits our own outages.
RETRY = RetryPolicy(initial_interval=timedelta(seconds=0.25), maximum_interval=timedelta(seconds=2))


@workflow.defn(name="turn")
class TurnWorkflow:
    @workflow.init
    def __init__(self, turn: TurnRef) -> None:
        self._turn = turn
        self._ids = turn.model_dump()
        # A workflow that has never replayed has run all its steps on this worker.
        self._has_moved = workflow.unsafe.is_replaying()
        self._ceilings: Ceilings
        self._deadline: datetime

    @workflow.run
    async def run(self, turn: TurnRef) -> Outcome | None:
        """None if it was closed by other means: merged into a later turn, or erased."""
        for _ in range(BEGINNINGS):
            try:
                return await self._steps()
            except (ActivityError, ApplicationError) as error:
                if _cause(error) == "Closed":
                    return None
                if _cause(error) != "Lost":
                    break
        return await _step(AccountStep.abandon, turn, "Give up")

    async def _steps(self) -> Outcome:
        verdict = (await self._route_gate_and_ground()).verdict
        if verdict.stop:
            return await self._account(Replied(outcome=verdict.stop))
        if verdict.model is None:
            return await self._account(await self._direct() or Replied(outcome="no_answer"))
        replied = await self._loop(verdict.model)
        if replied.outcome == "busy":
            replied = await self._direct() or replied
        return await self._account(replied)

    async def _route_gate_and_ground(self) -> Prepared:
        while not (prepared := await _step(PrepareStep.prepare, self._turn, "Route, gate, ground")):
            await workflow.sleep(0.1, summary="Wait for earlier messages")
        self._ceilings, self._deadline = prepared.ceilings, prepared.deadline
        self._ids["handle"] = None if self._has_moved else prepared.handle
        return prepared

    async def _loop(self, model: str) -> Replied:
        round = 1
        while True:
            ceiling = self._reached(round)
            replied = await self._call_model(model, round, with_tools=ceiling is None)
            if not replied.tools:
                return Replied(outcome=replied.outcome, ceiling=replied.ceiling or ceiling)
            await self._call_tools(round, replied.tools)
            round += 1

    def _reached(self, round: int) -> Ceiling | None:
        if round > self._ceilings.tool_turns:
            return "tool_turns"
        return "time" if workflow.now() >= self._tools_deadline else None

    async def _call_model(self, model: str, round: int, *, with_tools: bool) -> Replied:
        out_of_time = Replied(outcome="no_answer", ceiling="time")
        if (left := self._deadline - workflow.now()) <= timedelta(0):
            return out_of_time
        call = ModelCall(
            **self._ids,
            round=round,
            with_tools=with_tools,
            output_tokens=self._ceilings.output_tokens,
            deadline=self._deadline,
        )
        summary = f"Model {model}, round {round}" + ("" if with_tools else ", no tools")
        try:
            return await _step(LoopSteps.call_model, call, summary, within=left + SLACK)
        except (ActivityError, ApplicationError) as error:
            if _cause(error) in ("Closed", "Lost"):
                raise
            return out_of_time if workflow.now() >= self._deadline else Replied(outcome="no_answer")

    async def _call_tools(self, round: int, tools: list[str]) -> None:
        slots = asyncio.Semaphore(self._ceilings.concurrent_tools)

        async def call_tool(index: int, name: str) -> None:
            call = ToolCall(
                **self._ids,
                round=round,
                index=index,
                seconds=self._ceilings.tool_seconds,
                deadline=self._tools_deadline,
            )
            async with slots:
                left = max(self._tools_deadline - workflow.now(), timedelta(0))
                # The next step finds no result, and tells the model so.
                with suppress(ActivityError, ApplicationError):
                    await _step(LoopSteps.call_tool, call, f"Tool {name}", within=left + SLACK)

        await asyncio.gather(*(call_tool(index, name) for index, name in enumerate(tools)))

    async def _direct(self) -> Replied | None:
        replied = await _step(LoopSteps.plan_direct, Step(**self._ids), "Answer without a model")
        if replied:
            await self._call_tools(DIRECT_ROUND, replied.tools)
        return replied

    async def _account(self, replied: Replied) -> Outcome:
        ending = Ending(**self._ids, outcome=replied.outcome, ceiling=replied.ceiling)
        accounted = await _step(AccountStep.account, ending, "Account")
        for action_id in accounted.confirmed:
            await _run_action(ActionRef(tenant_id=self._turn.tenant_id, action_id=action_id))
        return accounted.outcome

    @property
    def _tools_deadline(self) -> datetime:
        return self._deadline - timedelta(seconds=self._ceilings.seconds * LAST_ANSWER_SHARE)


async def _step(
    step: Callable[[Any, Any], Awaitable[T]],
    argument: TurnRef,
    summary: str,
    within: timedelta | None = None,
) -> T:
    """Local, which costs the server one event. After a crash it can run again, and is safe to."""
    return await workflow.execute_local_activity_method(
        step,
        argument,
        summary=summary,
        start_to_close_timeout=within or STEP_TIMEOUT,
        schedule_to_close_timeout=within or OUTAGE_TIMEOUT,
        retry_policy=RETRY,
        # Pauses between attempts become timers, which free the worker and record the count.
        local_retry_threshold=timedelta(milliseconds=100),
    )


async def _run_action(ref: ActionRef) -> None:
    with suppress(WorkflowAlreadyStartedError):
        await workflow.start_child_workflow(
            ActionWorkflow.run,
            ref,
            id=workflow_id(ref),
            id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
            parent_close_policy=workflow.ParentClosePolicy.ABANDON,
        )


def _cause(error: ActivityError | ApplicationError) -> str | None:
    cause = error.cause if isinstance(error, ActivityError) else error
    return cause.type if isinstance(cause, ApplicationError) else None
