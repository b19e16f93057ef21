import asyncio
import logging
from datetime import timedelta
from uuid import UUID

from temporalio import activity
from temporalio.client import Client
from temporalio.common import Priority
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError

from models.contracts.knowledge import Due, IndexingInput
from tether.knowledge import indexing
from tether.llm.provider import ProviderError
from tether.plumbing.db import Database
from tether.plumbing.settings import Settings
from tether.spend.ledger import OverBudget
from tether.spend.metered import Metered

WORKFLOW = "Indexing"
WAKE_TIMEOUT = timedelta(seconds=3)
BEHIND_TURNS = 4  # Temporal's priorities run from 1 to 5, and a turn has 3.
EMBEDDING_ATTEMPTS = 3
LONGEST_RETRY_SECONDS = 30
HEAVY_STEPS_AT_ONCE = 2

log = logging.getLogger(__name__)


class IndexingActivities:
    def __init__(self, db: Database, metered: Metered, settings: Settings) -> None:
        self.db = db
        self.metered = metered
        self.settings = settings
        # Cutting holds memory and publishing a connection, and turns need both.
        self._cutting = asyncio.Semaphore(HEAVY_STEPS_AT_ONCE)
        self._publishing = asyncio.Semaphore(HEAVY_STEPS_AT_ONCE)

    @activity.defn
    async def find_due_documents(self, input: IndexingInput) -> list[Due]:
        async with self.db.tenant(input.tenant_id) as tx:
            return await indexing.due(tx, self.settings.embedding_model)

    @activity.defn
    async def cut_document(self, due: Due) -> bool:
        async with self._cutting:
            return await indexing.cut(self.db, due)

    @activity.defn
    async def embed_document(self, due: Due) -> bool:
        """False while there is more to embed. What cannot be embedded now is put off."""
        try:
            return await indexing.embed(self.db, self.metered, self.settings.embedding_model, due)
        except ProviderError as error:
            if error.kind == "unavailable" and activity.info().attempt < EMBEDDING_ATTEMPTS:
                seconds = min(error.retry_after or 0, LONGEST_RETRY_SECONDS)
                delay = timedelta(seconds=seconds) or None
                raise ApplicationError(error.kind, next_retry_delay=delay) from None
            cause, its_own = str(error), error.kind in ("rejected", "too_long")
        except OverBudget:
            cause, its_own = "over budget", False
        log.warning("Embedding of document %s is put off: %s", due.document_id, cause)
        async with self.db.tenant(due.tenant_id) as tx:
            await indexing.postpone_embedding(tx, due.document_id if its_own else None)
        return True

    @activity.defn
    async def publish_document(self, due: Due) -> None:
        async with self._publishing:
            await indexing.publish(self.db, due)

    @activity.defn
    async def give_up_on_document(self, due: Due) -> None:
        await indexing.fail(self.db, due, "Tether could not index it. Send it again, or split it.")
        async with self.db.tenant(due.tenant_id) as tx:
            await indexing.postpone_embedding(tx, due.document_id)


async def wake(temporal: Client, settings: Settings, tenant_id: UUID) -> None:
    """For a route or a crawl whose documents have committed. The reconciler covers an outage."""
    try:
        await temporal.start_workflow(
            WORKFLOW,
            IndexingInput(tenant_id=tenant_id),
            id=f"indexing-{settings.temporal_task_queue}-{tenant_id}",
            task_queue=settings.temporal_task_queue,
            start_signal="wake",
            priority=Priority(priority_key=BEHIND_TURNS, fairness_key=str(tenant_id)),
            rpc_timeout=WAKE_TIMEOUT,
        )
    except RPCError as error:
        log.warning("Temporal did not start indexing for %s: %s", tenant_id, error.status.name)
