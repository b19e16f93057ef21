"""The one scheduled workflow: it finishes what a crash left between a row and its workflow."""

import logging
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from temporalio import activity, workflow
from temporalio.client import (
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleIntervalSpec,
    SchedulePolicy,
    ScheduleSpec,
    ScheduleUpdate,
)
from temporalio.common import RetryPolicy

with workflow.unsafe.imports_passed_through():
    from temporalio.client import Client

    from tether import housekeeping
    from tether.plumbing import metrics
    from tether.plumbing.db import Database
    from tether.plumbing.settings import Settings
    from tether.preview.schedule import begin_due
    from tether.privacy import retention
    from tether.turns.scratch import OpenTurns
    from workflows import action, chat, indexing, open_turns, preview
    from workflows.client import HEARTBEAT_TIMEOUT

LONGEST_RUN = timedelta(minutes=5)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReconcileStep:
    """Here and not among the activities, because it starts workflows."""

    db: Database
    turns: OpenTurns
    temporal: Client
    settings: Settings

    @activity.defn
    async def reconcile(self) -> list[str]:
        """The chores that failed. One failure does not hold up the others."""
        db, temporal, settings = self.db, self.temporal, self.settings
        chores = {
            "turns": partial(open_turns.resume, db, self.turns, temporal, settings),
            "actions": partial(action.resume, db, temporal, settings),
            "chats": partial(chat.resume, db, temporal, settings),
            "documents": partial(indexing.resume, db, temporal, settings),
            "sites": partial(begin_due, db, settings),
            "crawls": partial(preview.resume, db, temporal, settings),
            "reservations": partial(housekeeping.settle_reservations, db),
            "expiry": partial(housekeeping.expire_actions, db),
            "sweep": partial(housekeeping.sweep, db),
            "retention": partial(retention.enforce, db, settings.retention_days),
        }
        failed = []
        for name, chore in chores.items():
            try:
                await chore()
            except Exception:
                log.exception("The reconciler failed at %s", name)
                metrics.chore_failures.labels(name).inc()
                failed.append(name)
        return failed


@workflow.defn(name="reconcile")
class ReconcileWorkflow:
    @workflow.run
    async def run(self) -> list[str]:
        return await workflow.execute_activity_method(
            ReconcileStep.reconcile,
            start_to_close_timeout=LONGEST_RUN,
            heartbeat_timeout=HEARTBEAT_TIMEOUT,
            retry_policy=RetryPolicy(maximum_attempts=2),
        )


async def schedule(temporal: Client, settings: Settings) -> None:
    """Every worker asks for it, and there is one for each task queue."""
    queue = settings.temporal_task_queue
    every, name = timedelta(seconds=settings.reconcile_seconds), f"reconcile-{queue}"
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
