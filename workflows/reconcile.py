"""The one scheduled workflow: it finishes what a crash left between a row and its workflow."""

import logging
from collections.abc import Awaitable, Callable, Mapping, Sized
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from temporalio import activity, workflow
from temporalio.common import RetryPolicy

with workflow.unsafe.imports_passed_through():
    from temporalio.client import Client

    from tether import housekeeping
    from tether.actions.store import executing
    from tether.channels.departures import busy_chats
    from tether.knowledge.indexing import tenants_due
    from tether.plumbing import metrics
    from tether.plumbing.db import Database, Tx
    from tether.plumbing.settings import Settings
    from tether.preview import crawls
    from tether.preview.schedule import begin_due
    from tether.privacy import retention
    from tether.turns.scratch import OpenTurns
    from tether.turns.store import open_for
    from workflows import action, chat, indexing, open_turns, preview
    from workflows.client import HEARTBEAT_TIMEOUT, START_TIMEOUT

LONGEST_RUN = timedelta(minutes=5)

log = logging.getLogger(__name__)


Chore = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Work:
    """A kind of row that needs a workflow: how to find those that are due, and to start them."""

    find: Callable[[Tx], Awaitable[Sized]]
    resume: Chore


@dataclass(frozen=True)
class ReconcileStep:
    """Here and not among the activities, because it starts workflows."""

    db: Database
    turns: OpenTurns
    temporal: Client
    settings: Settings

    @activity.defn
    async def reconcile(self) -> list[str]:
        """The chores that failed."""
        failed = await _do({name: work.resume for name, work in self._work().items()})
        return failed + await self.tidy()

    async def has_work(self) -> bool:
        async with self.db.system() as tx:
            for work in self._work().values():
                if await work.find(tx):
                    return True
        return False

    async def tidy(self) -> list[str]:
        """The chores that need Postgres alone. Returns those that failed."""
        return await _do(
            {
                "reservations": partial(housekeeping.settle_reservations, self.db),
                "expiry": partial(housekeeping.expire_actions, self.db),
                "sites": partial(begin_due, self.db, self.settings),
                "sweep": partial(housekeeping.sweep, self.db),
                "retention": partial(retention.enforce, self.db, self.settings.retention_days),
            }
        )

    def _work(self) -> dict[str, Work]:
        db, temporal, settings = self.db, self.temporal, self.settings
        return {
            "turns": Work(
                partial(open_for, longer_than=START_TIMEOUT),
                partial(open_turns.resume, db, self.turns, temporal, settings),
            ),
            "actions": Work(
                partial(executing, longer_than=START_TIMEOUT),
                partial(action.resume, db, temporal, settings),
            ),
            "chats": Work(
                partial(busy_chats, longer_than=START_TIMEOUT),
                partial(chat.resume, db, temporal, settings),
            ),
            "documents": Work(
                partial(tenants_due, model=settings.embedding_model),
                partial(indexing.resume, db, temporal, settings),
            ),
            "crawls": Work(crawls.unfinished, partial(preview.resume, db, temporal, settings)),
        }


async def _do(chores: Mapping[str, Chore]) -> list[str]:
    """Those that failed. One failure does not hold up the others."""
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
