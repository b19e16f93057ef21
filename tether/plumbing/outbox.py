"""An outbox: rows written with what caused them, and sent at least once by any worker."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from datetime import timedelta
from typing import TypeVar
from uuid import UUID

from models.tables.events import Outgoing
from tether.plumbing.changes import CHANNEL, Changes, topic
from tether.plumbing.db import Database, Tx

Row = TypeVar("Row", bound=Outgoing)
SendNext = Callable[[UUID], Awaitable[bool]]  # For one tenant. False when nothing was due.

SEND_SECONDS = 15
LEASE = timedelta(seconds=2 * SEND_SECONDS)
SENDERS_PER_TENANT = 8

log = logging.getLogger(__name__)


def waking(table: type[Outgoing], write: str) -> str:
    """The same statement, which on commit wakes the workers if it wrote a row."""
    return (
        f"with written as ({write} returning id)"
        f" select pg_notify('{CHANNEL}', '{topic(table.__name__)}'), id from written"
    )


async def claim(tx: Tx, table: type[Row]) -> Row | None:
    """Leases the tenant's longest-due row. If this worker dies, the row falls due again."""
    return await tx.first(
        table,
        f"""
        update {table.__tablename__} set due_at = now() + $1, tries = tries + 1
        where tenant_id = current_tenant() and id = (
            select id from {table.__tablename__}
            where tenant_id = current_tenant() and due_at <= now()
            order by due_at limit 1 for update skip locked
        ) returning *
        """,
        LEASE,
    )


async def drain_forever(
    db: Database, changes: Changes, table: type[Outgoing], send_next: SendNext
) -> None:
    """Each tenant has senders of its own, so one that is slow holds up no other.

    A tenant with rows due gains a sender at every wake-up, which is at least once a second.
    """
    senders: Counter[UUID] = Counter()

    async def send_all(tenant_id: UUID) -> None:
        try:
            while await send_next(tenant_id):
                pass
        except Exception:
            log.exception("Sending from %s failed; it will be tried again", table.__tablename__)
        finally:
            senders[tenant_id] -= 1

    async with (
        asyncio.TaskGroup() as tasks,
        aclosing(changes.watch(topic(table.__name__))) as wake_ups,
    ):
        async for _ in wake_ups:
            for tenant_id in await _tenants_due(db, table):
                if senders[tenant_id] < SENDERS_PER_TENANT:
                    senders[tenant_id] += 1
                    tasks.create_task(send_all(tenant_id))


async def _tenants_due(db: Database, table: type[Outgoing]) -> list[UUID]:
    # Hops along the index from tenant to tenant, so the size of a backlog costs nothing.
    waiting = f"select tenant_id, due_at from {table.__tablename__} where due_at is not null"
    first = "order by tenant_id, due_at limit 1"
    try:
        async with db.system() as tx:
            records = await tx.records(f"""
                with recursive heads as (
                    ({waiting} {first})
                    union all
                    select head.* from heads,
                        lateral ({waiting} and tenant_id > heads.tenant_id {first}) head
                ) select tenant_id from heads where due_at <= now()
            """)
    except Exception:
        log.warning("Cannot read %s; trying again shortly", table.__tablename__, exc_info=True)
        return []
    return [record["tenant_id"] for record in records]
