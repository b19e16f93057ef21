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
from workflows.client import HEARTBEAT_TIMEOUT, START_TIMEOUT, start, start_child

UNTIL_SETTLED = RetryPolicy(
    initial_interval=timedelta(seconds=0.5), maximum_interval=timedelta(seconds=10)
)


@workflow.defn(name="action")
class ActionWorkflow:
    @workflow.run
    async def run(self, action: ActionRef) -> str:
        status = await workflow.execute_activity_method(
            ExecuteStep.execute_action,
            action,
            summary="Call the host",
            start_to_close_timeout=timedelta(hours=1),  # The tool's own time-out comes first.
            heartbeat_timeout=HEARTBEAT_TIMEOUT,
            retry_policy=UNTIL_SETTLED,
        )
        if status == "succeeded" and workflow.patched("continuation"):
            await _continue(action)
        return status


async def _continue(action: ActionRef) -> None:
    turn = await workflow.execute_local_activity_method(
        ExecuteStep.continue_turn,
        action,
        summary="Go on, if the model asked to",
        start_to_close_timeout=timedelta(seconds=30),
        retry_policy=UNTIL_SETTLED,
    )
    if turn:  # By name, because that workflow's module imports this one.
        await start_child("turn", turn, turn.workflow_id)


async def start_action(temporal: Client, settings: Settings, action: ActionRef) -> None:
    await start(
        temporal,
        settings,
        ActionWorkflow.run,
        action,
        workflow_id=action.workflow_id,
        tenant_id=action.tenant_id,
        reuse=WorkflowIDReusePolicy.ALLOW_DUPLICATE_FAILED_ONLY,
    )


async def resume(db: Database, temporal: Client, settings: Settings) -> None:
    async with db.system() as tx:
        executing = await store.executing(tx, START_TIMEOUT)
    for action in executing:
        await start_action(temporal, settings, action)
