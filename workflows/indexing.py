"""Indexes a tenant's documents until none is due.

There is one run for each tenant, so a thousand uploads take one of the worker's slots, and no
tenant waits behind another's.
"""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TypeVar

from temporalio import workflow
from temporalio.client import Client
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.indexing import WORKFLOW, IndexingActivities, wake
    from models.contracts.knowledge import Due, IndexingInput
    from tether.knowledge import indexing
    from tether.plumbing.db import Database
    from tether.plumbing.settings import Settings

LOOKUP_TIMEOUT = timedelta(seconds=30)
STEP_TIMEOUT = timedelta(hours=1)
HEARTBEAT_TIMEOUT = timedelta(seconds=10)
STEP_RETRIES = RetryPolicy(maximum_attempts=8, maximum_interval=timedelta(seconds=30))

T = TypeVar("T")


@workflow.defn(name=WORKFLOW)
class Indexing:
    def __init__(self) -> None:
        self._woken = False

    @workflow.signal
    def wake(self) -> None:
        self._woken = True

    @workflow.run
    async def run(self, input: IndexingInput) -> None:
        while True:
            self._woken = False  # A signal during the look-up may be for a row that it missed.
            documents = await workflow.execute_local_activity_method(
                IndexingActivities.find_due_documents, input, start_to_close_timeout=LOOKUP_TIMEOUT
            )
            if not documents and not self._woken:
                return
            for due in documents:
                try:
                    await _advance(due)
                except ActivityError:
                    await _step(IndexingActivities.give_up_on_document, due)
            if workflow.info().is_continue_as_new_suggested():
                workflow.continue_as_new(input)


async def _advance(due: Due) -> None:
    """A long document is embedded over several rounds, which lets short ones pass it."""
    if due.to_cut and not await _step(IndexingActivities.cut_document, due):
        return
    if due.to_embed and not await _step(IndexingActivities.embed_document, due):
        return
    if due.to_publish:
        await _step(IndexingActivities.publish_document, due)


async def _step(step: Callable[[IndexingActivities, Due], Awaitable[T]], due: Due) -> T:
    return await workflow.execute_activity_method(
        step,
        due,
        start_to_close_timeout=STEP_TIMEOUT,
        heartbeat_timeout=HEARTBEAT_TIMEOUT,
        retry_policy=STEP_RETRIES,
        summary=f"{due.document_id}, version {due.version}",
    )


async def resume(db: Database, temporal: Client, settings: Settings) -> None:
    """Starts what was never started, what was put off, and what a new embedding model needs."""
    async with db.system() as tx:
        tenant_ids = await indexing.tenants_due(tx, settings.embedding_model)
    for tenant_id in tenant_ids:
        await wake(temporal, settings, tenant_id)
