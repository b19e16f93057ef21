"""Runs a framework's workflows behind the front, with its worker in the same process."""

import os
from collections.abc import Awaitable, Callable, Sequence
from uuid import uuid4

from temporalio.client import Client, Plugin, WorkflowHandle
from temporalio.worker import Worker

from bench.frameworks import front, tuning

QUEUE = "bench"

Follow = Callable[[Client, WorkflowHandle, front.Draft], Awaitable[str]]


async def serve(
    plugin: Plugin,
    *,
    turn: type,
    streamed_turn: type,
    follow: Follow,
    activities: Sequence[Callable[..., object]] = (),
) -> None:
    """`follow` copies a streamed turn's text to the draft, and returns its answer."""
    temporal = await Client.connect(os.environ["TEMPORAL_ADDRESS"], plugins=[plugin])

    async def start(workflow: type, prompt: str) -> WorkflowHandle:
        return await temporal.start_workflow(
            workflow.run,
            prompt,
            id=str(uuid4()),
            task_queue=QUEUE,
            task_timeout=tuning.TASK_TIMEOUT,
            request_eager_start=True,
        )

    async def answer(prompt: str) -> str:
        return await (await start(turn, prompt)).result()

    async def stream(prompt: str, draft: front.Draft) -> str:
        return await follow(temporal, await start(streamed_turn, prompt), draft)

    async with Worker(
        temporal,
        task_queue=QUEUE,
        workflows=[turn, streamed_turn],
        activities=activities,
        max_concurrent_workflow_tasks=tuning.WORKFLOW_TASK_SLOTS,
        max_concurrent_workflow_task_polls=tuning.WORKFLOW_POLLERS,
        max_concurrent_activities=tuning.ACTIVITY_SLOTS,
        sticky_queue_schedule_to_start_timeout=tuning.STICKY_TIMEOUT,
    ):
        await front.serve(answer, stream)
