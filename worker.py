"""Builds and runs a worker. Any number may serve one task queue."""

import asyncio
import inspect
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from temporalio.client import Client
from temporalio.worker import FixedSizeSlotSupplier, Worker, WorkerTuner
from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner, SandboxRestrictions

from activities.account import AccountStep
from activities.admission import Admission
from activities.base import Supervision
from activities.execute import ExecuteStep
from activities.indexing import IndexingActivities
from activities.loop import LoopSteps
from activities.prepare import PrepareStep
from activities.preview import PreviewActivities
from tether import metrics
from tether.events.delivery import deliver_forever
from tether.services import Services
from workflows.action import ActionWorkflow
from workflows.client import HEARTBEAT_TIMEOUT
from workflows.indexing import Indexing
from workflows.ping import PingWorkflow
from workflows.preview import Preview
from workflows.reconcile import ReconcileStep, ReconcileWorkflow, schedule
from workflows.turn import TurnWorkflow

WORKFLOWS = [TurnWorkflow, ActionWorkflow, Indexing, Preview, ReconcileWorkflow, PingWorkflow]
ACTIVITIES = [
    PrepareStep,
    LoopSteps,
    AccountStep,
    ExecuteStep,
    IndexingActivities,
    PreviewActivities,
    ReconcileStep,
]
# It still guards each run, without importing Tether again for it.
SANDBOX = SandboxedWorkflowRunner(
    restrictions=SandboxRestrictions.default.with_passthrough_modules(
        "activities", "models", "tether", "workflows.client"
    )
)


def build(services: Services, temporal: Client) -> Worker:
    settings = services.settings
    slots = settings.worker_concurrency
    admission = Admission(slots, services.db)
    return Worker(
        temporal,
        task_queue=settings.temporal_task_queue,
        workflows=WORKFLOWS,
        activities=[
            method
            for group in ACTIVITIES
            for _, method in inspect.getmembers(group(services, temporal), inspect.ismethod)
            if hasattr(method, "__temporal_activity_definition")
        ],
        interceptors=[Supervision(admission)],
        workflow_runner=SANDBOX,
        tuner=WorkerTuner.create_composite(
            workflow_supplier=admission,
            activity_supplier=FixedSizeSlotSupplier(slots),
            local_activity_supplier=FixedSizeSlotSupplier(slots * settings.max_concurrent_tools),
            nexus_supplier=FixedSizeSlotSupplier(1),
        ),
        # Runs workflow code on the event loop, not in a thread, which saves a tenth of a turn's
        # CPU. The sandbox still applies; what goes is the watch for workflow code that blocks.
        debug_mode=True,
        # How long a dead worker's turns wait for it before any other may take them.
        sticky_queue_schedule_to_start_timeout=timedelta(seconds=1),
        max_heartbeat_throttle_interval=HEARTBEAT_TIMEOUT / 3,
        graceful_shutdown_timeout=timedelta(seconds=settings.shutdown_grace_seconds),
    )


@asynccontextmanager
async def running(services: Services, temporal: Client) -> AsyncIterator[None]:
    """Serves until the block ends, then lets the steps in flight finish."""
    await schedule(services, temporal)
    if address := services.settings.worker_metrics_address:
        metrics.serve(address)
    delivery = asyncio.create_task(deliver_forever(services))
    try:
        async with build(services, temporal):
            yield
    finally:
        delivery.cancel()
        await asyncio.wait([delivery])
