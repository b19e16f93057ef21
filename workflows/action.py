"""Runs a confirmed action. Its attempts are counted in Postgres, where no crash loses one."""

from datetime import timedelta

from temporalio import workflow
from temporalio.client import Client
from temporalio.common import RetryPolicy, WorkflowIDReusePolicy

from activities.execute import ExecuteStep
from models.contracts.action import ActionRef
from tether.actions import store
from tether.plumbing.db import Database
from tether.plumbing.settings import Settings
from workflows.client import HEARTBEAT_TIMEOUT, START_TIMEOUT, start

UNTIL_SETTLED = RetryPolicy(
    initial_interval=timedelta(seconds=0.5), maximum_interval=timedelta(seconds=10)
)


@workflow.defn(name="action")
class ActionWorkflow:
    @workflow.run
    async def run(self, action: ActionRef) -> str:
        return await workflow.execute_activity_method(
            ExecuteStep.execute_action,
            action,
            summary="Call the host",
            start_to_close_timeout=timedelta(hours=1),  # The tool's own time-out comes first.
            heartbeat_timeout=HEARTBEAT_TIMEOUT,
            retry_policy=UNTIL_SETTLED,
        )


def workflow_id(action: ActionRef) -> str:
    return f"action-{action.action_id}"


async def start_action(temporal: Client, settings: Settings, action: ActionRef) -> None:
    await start(
        temporal,
        settings,
        ActionWorkflow.run,
        action,
        workflow_id=workflow_id(action),
        tenant_id=action.tenant_id,
        reuse=WorkflowIDReusePolicy.ALLOW_DUPLICATE_FAILED_ONLY,
    )


async def resume(db: Database, temporal: Client, settings: Settings) -> None:
    async with db.system() as tx:
        executing = await store.executing(tx, START_TIMEOUT)
    for action in executing:
        await start_action(temporal, settings, action)
