"""When the reconciler runs: as soon as a look in Postgres finds work, and now and then regardless.

Temporal Cloud bills every run, and an idle instance has nothing for one to do.
"""

import asyncio
import logging
import time
from dataclasses import replace
from datetime import timedelta

from temporalio.client import (
    Client,
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleIntervalSpec,
    SchedulePolicy,
    ScheduleSpec,
    ScheduleUpdate,
)
from temporalio.service import RPCError

from tether.plumbing.db import OUTAGES
from tether.plumbing.settings import Settings
from workflows.client import START_TIMEOUT
from workflows.reconcile import LONGEST_RUN, ReconcileStep, ReconcileWorkflow

REGARDLESS = timedelta(minutes=5)
# One worker looks for all. If it freezes, Postgres takes the lock back.
_MY_TURN = (
    "select pg_try_advisory_lock(hashtext($1)), set_config('idle_session_timeout', '15s', false)"
)

log = logging.getLogger(__name__)


def _name(settings: Settings) -> str:
    return f"reconcile-{settings.temporal_task_queue}"


async def schedule(temporal: Client, settings: Settings) -> None:
    """Every worker asks for it, and there is one for each task queue."""
    name, queue = _name(settings), settings.temporal_task_queue
    every = max(REGARDLESS, timedelta(seconds=settings.reconcile_seconds))
    wanted = Schedule(
        action=ScheduleActionStartWorkflow(
            ReconcileWorkflow.run, id=name, task_queue=queue, execution_timeout=2 * LONGEST_RUN
        ),
        spec=ScheduleSpec(intervals=[ScheduleIntervalSpec(every)]),
        policy=SchedulePolicy(catchup_window=timedelta(seconds=10)),  # The default is a year.
    )
    try:
        await temporal.create_schedule(name, wanted)
    except ScheduleAlreadyRunningError:
        # An operator's pause is kept.
        await temporal.get_schedule_handle(name).update(
            lambda now: ScheduleUpdate(replace(wanted, state=now.description.schedule.state))
        )


async def look_forever(reconciler: ReconcileStep) -> None:
    every = reconciler.settings.reconcile_seconds
    while True:
        await asyncio.sleep(every - time.time() % every)  # All workers wake together.
        try:
            async with reconciler.db.connector.connection() as connection:
                if await connection.fetchval(_MY_TURN, _name(reconciler.settings)):
                    await look(reconciler)
        except OUTAGES:
            pass  # The next look tries again.
        except Exception:
            log.exception("Due work was not looked for")


async def look(reconciler: ReconcileStep) -> None:
    """A run does every chore. Without one, those that need no workflow are done here."""
    handle = reconciler.temporal.get_schedule_handle(_name(reconciler.settings))
    if await reconciler.has_work():
        try:
            if not (await handle.describe(rpc_timeout=START_TIMEOUT)).schedule.state.paused:
                await handle.trigger(rpc_timeout=START_TIMEOUT)  # Skipped if one is running.
                return
        except RPCError as error:
            log.warning("Temporal did not run the reconciler: %s", error.status.name)
    await reconciler.tidy()
