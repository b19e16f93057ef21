"""How Temporal runs each step of a turn: as which kind of activity, for how long and how often."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, TypeVar
from uuid import UUID

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError, FailureError, RetryState

from activities.account import AccountStep
from activities.gate import GateStep
from activities.ground import GroundStep
from activities.loop import LoopStep
from activities.route import RouteStep
from models.contracts.turn import (
    CALL_ATTEMPTS,
    LEARNING_SECONDS,
    Accounted,
    Ending,
    FailedToolCall,
    Gated,
    ModelCall,
    Outcome,
    ReadCall,
    Replied,
    Routed,
    Routing,
    ToolCall,
    TurnRef,
    Unread,
)
from workflows.client import HEARTBEAT_TIMEOUT

T = TypeVar("T")
Activity = Callable[[Any, Any], Awaitable[T]]

STEP_TIMEOUT = timedelta(seconds=30)
OUTAGE_TIMEOUT = timedelta(minutes=10)
SLACK = timedelta(seconds=2)  # For a call that ran out of time to be booked and reported.
FIRST_PAUSE = timedelta(seconds=0.25)
UNTIL_POSTGRES_IS_BACK = RetryPolicy(FIRST_PAUSE, maximum_interval=timedelta(seconds=2))
CALL_RETRIES = RetryPolicy(FIRST_PAUSE, maximum_attempts=CALL_ATTEMPTS)
OUT_OF_TIME = Replied(outcome="no_answer", ceiling="time")


class Steps:
    def __init__(self, turn: TurnRef) -> None:
        self.turn = turn
        self.woken = asyncio.Event()

    async def route(self) -> None:
        if (routed := await self._route(may_read=True)).unread:
            deadline = workflow.now() + timedelta(seconds=routed.reading_seconds)
            for unread in routed.unread:
                await self._read(unread, deadline)
            await self._route(may_read=False)

    async def _route(self, *, may_read: bool) -> Routed:
        routing = Routing(**vars(self.turn), may_read=may_read)
        while True:
            self.woken.clear()
            routed = await local(RouteStep.route, routing, "Route")
            if not routed.wait_seconds:
                return routed
            with suppress(TimeoutError):
                await workflow.wait_condition(
                    self.woken.is_set,
                    timeout=routed.wait_seconds,
                    timeout_summary="Wait for the conversation's other messages",
                )

    async def _read(self, unread: Unread, deadline: datetime) -> None:
        """If it fails, routing finds no words, and the answer says so."""
        call = ReadCall(**vars(self.turn), attachment_id=unread.id, deadline=deadline)
        summary = "Transcribe a voice note" if unread.kind == "voice" else "Read a document"
        if (left := deadline - workflow.now()) > timedelta(0):
            with suppress(ActivityError):
                await _regular(RouteStep.read_attachment, call, summary, left + SLACK, left + SLACK)

    async def gate(self) -> Gated:
        return await local(GateStep.gate, self.turn, "Gate")

    async def ground(self) -> None:
        await local(GroundStep.ground, self.turn, "Ground")

    async def call_model(self, call: ModelCall, summary: str) -> Replied:
        while (left := call.deadline - workflow.now()) > timedelta(0):
            try:
                return await _regular(
                    LoopStep.call_model, call, summary, left + SLACK, left + SLACK
                )
            except ActivityError as error:
                if cause_of(error) in ("Closed", "Lost"):
                    raise
                if cause_of(error) == "TryAgain":
                    return Replied(outcome="busy")
                if isinstance(error.cause, ApplicationError) and error.cause.non_retryable:
                    return Replied(outcome="no_answer")
                # The last attempt was lost with its worker or in a stall. That is not the
                # provider's failure, and the reply may still be on its way.
        return OUT_OF_TIME

    async def call_tool(self, call: ToolCall, summary: str) -> None:
        began = workflow.now()
        if (left := call.deadline - began) <= timedelta(0):
            return
        try:
            await _regular(LoopStep.call_tool, call, summary, timedelta(seconds=call.seconds), left)
        except ActivityError as error:
            if cause_of(error) in ("Closed", "Lost"):
                return  # The next step finds the same, and the workflow hears it once.
            failed = FailedToolCall(
                **vars(call),
                timed_out=cause_of(error) != "TryAgain",
                is_exhausted=error.retry_state == RetryState.MAXIMUM_ATTEMPTS_REACHED,
                ms=(workflow.now() - began) // timedelta(milliseconds=1),
            )
            with suppress(FailureError):
                await local(LoopStep.give_up_on_tool, failed, f"{summary} failed")

    async def plan_direct(self) -> Replied | None:
        return await local(LoopStep.plan_direct, self.turn, "Answer without a model")

    async def learn_preferences(self) -> None:
        with suppress(ActivityError):
            await workflow.execute_activity_method(
                AccountStep.learn_preferences,
                self.turn,
                summary="Model, for preferences",
                start_to_close_timeout=timedelta(seconds=LEARNING_SECONDS) + SLACK,
                retry_policy=RetryPolicy(maximum_attempts=1),
            )

    async def account(self, replied: Replied, beginning: UUID | None) -> Accounted:
        ending = Ending(
            **vars(self.turn), beginning=beginning, outcome=replied.outcome, ceiling=replied.ceiling
        )
        return await local(AccountStep.account, ending, "Account")

    async def abandon(self) -> Outcome:
        return await local(AccountStep.abandon, self.turn, "Give up")


async def local(step: Activity[T], argument: TurnRef, summary: str) -> T:
    """For a short step that buys no reply. After a crash it can run again, and is safe to."""
    return await workflow.execute_local_activity_method(
        step,
        argument,
        summary=summary,
        start_to_close_timeout=STEP_TIMEOUT,
        schedule_to_close_timeout=OUTAGE_TIMEOUT,
        retry_policy=UNTIL_POSTGRES_IS_BACK,
        # Pauses between attempts become timers, which free the worker and record the count.
        local_retry_threshold=timedelta(milliseconds=100),
    )


async def _regular(
    call: Activity[T], argument: TurnRef, summary: str, each: timedelta, in_all: timedelta
) -> T:
    return await workflow.execute_activity_method(
        call,
        argument,
        summary=summary,
        start_to_close_timeout=min(each, in_all),
        schedule_to_close_timeout=in_all,
        heartbeat_timeout=HEARTBEAT_TIMEOUT,
        retry_policy=CALL_RETRIES,
    )


def cause_of(error: FailureError) -> str | None:
    """The name of the exception that a step raised."""
    cause = error.cause if isinstance(error, ActivityError) else error
    return cause.type if isinstance(cause, ApplicationError) else None
