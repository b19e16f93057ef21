"""Tells Temporal at once about the activities that died with their worker.

Left alone, Temporal would wait for their heartbeat time-out. A time-out short enough for a waiting
customer costs a third of a long turn's CPU in heartbeats, and fails live attempts under load.
"""

import asyncio
import logging
import os
import socket
from datetime import timedelta

from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.enums.v1 import PendingActivityState
from temporalio.api.workflowservice.v1 import ResetStickyTaskQueueRequest
from temporalio.client import Client
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError

from tether.actions import store as actions
from tether.channels import departures
from tether.plumbing.db import OUTAGES, Database
from tether.plumbing.presence import Presence
from tether.turns import store as turns
from workflows.client import unless_gone

LOOK_SECONDS = 0.5
WORKFLOWS_AT_ONCE = 16

log = logging.getLogger(__name__)


def identity(presence: Presence) -> str:
    """The worker's name in Temporal, which ends with its id in Postgres."""
    return f"{os.getpid()}@{socket.gethostname()}#{presence.id}"


async def rescue_forever(db: Database, temporal: Client, presence: Presence) -> None:
    """Looks through open turns, actions and chats at the start, and when a worker has gone."""
    known: set[int] | None = None
    while True:
        try:
            async with db.statement() as tx:
                ids = await presence.living(tx)
            if ids is not None:
                if known is None or known - ids:
                    await _rescue_all(db, temporal, presence)
                known = ids
        except (*OUTAGES, RPCError):
            pass  # The next look tries again.
        except Exception:
            log.exception("Activities of dead workers were not looked for")
        await asyncio.sleep(LOOK_SECONDS)


async def _rescue_all(db: Database, temporal: Client, presence: Presence) -> None:
    async with db.system() as tx:
        ids = [ref.workflow_id for ref, _ in await turns.open_for(tx, timedelta(0))]
        ids += [ref.workflow_id for ref in await actions.executing(tx, timedelta(0))]
        ids += [ref.workflow_id for ref in await departures.busy_chats(tx, timedelta(0))]
    for start in range(0, len(ids), WORKFLOWS_AT_ONCE):
        batch = ids[start : start + WORKFLOWS_AT_ONCE]
        await asyncio.gather(*(_rescue(db, temporal, presence, each) for each in batch))


async def _rescue(db: Database, temporal: Client, presence: Presence, workflow_id: str) -> None:
    with unless_gone():
        described = await temporal.get_workflow_handle(workflow_id).describe()
        for pending in described.raw_description.pending_activities:
            _, has_id, worker_id = pending.last_worker_identity.rpartition("#")
            if not has_id or pending.state != PendingActivityState.PENDING_ACTIVITY_STATE_STARTED:
                continue
            async with db.statement() as tx:
                is_dead = await presence.knows_dead(tx, int(worker_id))
            if is_dead:
                await _fail(temporal, workflow_id, pending.activity_id)


async def _fail(temporal: Client, workflow_id: str, activity_id: str) -> None:
    # Or the workflow's next task would first be offered to the dead worker.
    await temporal.workflow_service.reset_sticky_task_queue(
        ResetStickyTaskQueueRequest(
            namespace=temporal.namespace, execution=WorkflowExecution(workflow_id=workflow_id)
        )
    )
    attempt = temporal.get_async_activity_handle(
        workflow_id=workflow_id, run_id=None, activity_id=activity_id
    )
    with unless_gone():
        await attempt.fail(ApplicationError("Its worker died", type="WorkerDied"))
