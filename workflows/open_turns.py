"""Seeing to it that every accepted turn has a workflow, and comes to an end."""

from contextlib import suppress
from datetime import timedelta

from temporalio.client import Client, WorkflowExecutionStatus

from models.contracts.turn import TurnRef
from tether.plumbing.db import Database
from tether.plumbing.settings import Settings
from tether.plumbing.tasks import for_each
from tether.turns import store
from tether.turns.account import commit
from tether.turns.scratch import Closed, OpenTurns
from workflows.client import START_TIMEOUT, start, unless_gone
from workflows.turn import TurnWorkflow

# A workflow that runs this long is stuck, and the conversation's later messages wait behind it.
STUCK = timedelta(hours=1)
RUNNING_TURNS = "WorkflowType = 'turn' and ExecutionStatus = 'Running'"


async def start_turn(temporal: Client, settings: Settings, turn: TurnRef) -> None:
    await start(
        temporal,
        settings,
        TurnWorkflow.run,
        turn,
        workflow_id=turn.workflow_id,
        tenant_id=turn.tenant_id,
    )


async def resume(db: Database, turns: OpenTurns, temporal: Client, settings: Settings) -> None:
    """Starts what was never started, and closes what its workflow has left open."""

    async def resume_one(aged: tuple[TurnRef, timedelta]) -> None:
        turn, age = aged
        is_listed = turn.workflow_id in running
        status = WorkflowExecutionStatus.RUNNING if is_listed else await _status(temporal, turn)
        if status is None:
            await start_turn(temporal, settings, turn)
        elif status != WorkflowExecutionStatus.RUNNING or age > STUCK:
            with suppress(Closed):
                await commit.abandon(db, settings, await turns.load(turn, keys=[]))

    async with db.system() as tx:
        open_turns = await store.open_for(tx, START_TIMEOUT)
    if open_turns:
        # One listing spares a question about each turn. It can lag, so what it lacks is asked for.
        running = {each.id async for each in temporal.list_workflows(RUNNING_TURNS)}
        await for_each(open_turns, resume_one)


async def _status(temporal: Client, turn: TurnRef) -> WorkflowExecutionStatus | None:
    with unless_gone():
        return (await temporal.get_workflow_handle(turn.workflow_id).describe()).status
    return None
