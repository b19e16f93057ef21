"""Runs a framework's workflow behind the front, with its worker in the same process."""

import os
from collections.abc import Callable, Sequence
from uuid import uuid4

from temporalio.client import Client, Plugin
from temporalio.worker import Worker

from bench.frameworks import front

QUEUE = "bench"
SLOTS = 500  # Tether's default.


async def serve(
    plugin: Plugin, workflow: type, activities: Sequence[Callable[..., object]] = ()
) -> None:
    temporal = await Client.connect(os.environ["TEMPORAL_ADDRESS"], plugins=[plugin])

    async def answer(prompt: str) -> str:
        return await temporal.execute_workflow(
            workflow.run, prompt, id=str(uuid4()), task_queue=QUEUE, request_eager_start=True
        )

    async with Worker(
        temporal,
        task_queue=QUEUE,
        workflows=[workflow],
        activities=activities,
        max_concurrent_workflow_tasks=SLOTS,
        max_concurrent_activities=SLOTS,
    ):
        await front.serve(answer)
