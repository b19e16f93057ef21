"""The steps of turns that began on release 0.1.0, whose histories have only local activities."""

from contextlib import suppress
from datetime import timedelta
from typing import TypeVar

from temporalio import workflow
from temporalio.exceptions import FailureError

from activities.loop import LoopStep
from activities.prepare import PrepareStep
from models.contracts.turn import Call, Gated, ModelCall, Replied, ToolCall
from workflows.steps import CALL_RETRIES, OUT_OF_TIME, SLACK, Activity, Steps, cause_of, local

T = TypeVar("T")


class LocalSteps(Steps):
    _gated: Gated

    async def route(self) -> None:
        while not (gated := await local(PrepareStep.prepare, self.turn, "Route, gate, ground")):
            await workflow.sleep(0.1, summary="Wait for earlier messages")
        self._gated = gated

    async def gate(self) -> Gated:
        return self._gated

    async def ground(self) -> None:
        """`prepare` has done it."""

    async def call_model(self, call: ModelCall, summary: str) -> Replied:
        if workflow.now() >= call.deadline:
            return OUT_OF_TIME
        try:
            return await _call(LoopStep.call_model, call, summary)
        except FailureError as error:
            if cause_of(error) in ("Closed", "Lost"):
                raise
            return OUT_OF_TIME if workflow.now() >= call.deadline else Replied(outcome="no_answer")

    async def call_tool(self, call: ToolCall, summary: str) -> None:
        with suppress(FailureError):  # The next step finds no result, and tells the model so.
            await _call(LoopStep.call_tool, call, summary)


async def _call(step: Activity[T], call: Call, summary: str) -> T:
    return await workflow.execute_local_activity_method(
        step,
        call,
        summary=summary,
        schedule_to_close_timeout=max(call.deadline - workflow.now(), timedelta(0)) + SLACK,
        retry_policy=CALL_RETRIES,
        local_retry_threshold=timedelta(milliseconds=100),
    )
