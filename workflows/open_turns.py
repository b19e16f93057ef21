"""Seeing to it that every accepted turn has a workflow, and comes to an end."""

from contextlib import suppress

from temporalio.client import Client, WorkflowExecutionStatus
from temporalio.service import RPCError, RPCStatusCode

from models.contracts.turn import TurnRef
from tether.services import Services
from tether.turns import closing
from tether.turns.work import Closed
from workflows.client import START_TIMEOUT, start
from workflows.turn import TurnWorkflow

# A workflow that runs this long is stuck, and the conversation's later messages wait behind it.
STUCK_SECONDS = 3600


def workflow_id(turn: TurnRef) -> str:
    return f"turn-{turn.turn_id}"


async def start_turn(services: Services, temporal: Client, turn: TurnRef) -> None:
    await start(
        temporal,
        services.settings,
        TurnWorkflow.run,
        turn,
        workflow_id=workflow_id(turn),
        tenant_id=turn.tenant_id,
    )


async def resume(services: Services, temporal: Client) -> None:
    """Starts what was never started, and closes what its workflow has left open."""
    async with services.db.system() as tx:
        open_turns = await tx.records(
            "select tenant_id, id, now() - created_at from turns"
            " where finished_at is null order by created_at"
        )
    for tenant_id, turn_id, age in open_turns:
        if age > START_TIMEOUT:
            turn = TurnRef(tenant_id=tenant_id, turn_id=turn_id)
            status = await _status(temporal, turn)
            if status is None:
                await start_turn(services, temporal, turn)
            elif status != WorkflowExecutionStatus.RUNNING or age.total_seconds() > STUCK_SECONDS:
                with suppress(Closed):
                    await closing.abandon(services, turn)


async def _status(temporal: Client, turn: TurnRef) -> WorkflowExecutionStatus | None:
    try:
        return (await temporal.get_workflow_handle(workflow_id(turn)).describe()).status
    except RPCError as error:
        if error.status == RPCStatusCode.NOT_FOUND:
            return None
        raise
