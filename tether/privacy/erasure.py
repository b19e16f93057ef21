"""Erasing a conversation, a customer or a tenant. It waits for no turn and no action.

Every writer locks the conversation, or its turn, and writes nothing once that is gone. Spend
belongs to the tenant and names nobody, so it stands, and an attempt in flight still settles.
"""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

import asyncpg

from tether.actions import allowances
from tether.inbox import filing
from tether.knowledge.library import GLOBAL
from tether.memory import preferences
from tether.plumbing import changes
from tether.plumbing.db import Database, Tx
from tether.plumbing.errors import Conflict, NotFound
from tether.tenancy import audit, tenants
from tether.tenancy.owners import Owner

BATCH = 200
TENANT_ATTEMPTS = 50


async def conversation(tx: Tx, conversation_id: UUID, actor: str) -> None:
    if await conversations(tx, [conversation_id], actor):
        await audit.record(tx, actor, "conversation.erased", conversation_id)


async def customer(tx: Tx, customer_id: str, actor: str) -> None:
    owned = await tx.value(
        "select array(select id from conversations"
        " where tenant_id = current_tenant() and owner_kind = 'customer' and owner_id = $1)",
        customer_id,
    )
    await conversations(tx, owned, actor)
    await _forget(tx, Owner("customer", customer_id))
    await allowances.disown(tx, Owner("customer", customer_id))
    await audit.record(tx, actor, "customer.erased", "customer")


async def conversations(tx: Tx, ids: Sequence[UUID], actor: str) -> int:
    """With all that belongs to them, and so with all that is known of their visitors."""
    await tx.execute("select from conversations where id = any($1) order by id for update", ids)
    await actions(tx, ids, actor)
    await filing.forget(tx, ids)
    erased = await tx.records(
        "delete from conversations where id = any($1) returning id, owner_kind, owner_id", ids
    )
    for conversation_id, owner_kind, owner_id in erased:
        if owner_kind == "visitor":
            await _forget(tx, Owner("visitor", owner_id))
        await changes.announce(tx, conversation_id)
    return len(erased)


async def actions(
    tx: Tx, conversation_ids: Sequence[UUID], actor: str, before: datetime | None = None
) -> None:
    """The host may have run one that is in doubt. The audit keeps its id, which the host knows."""
    for action_id, status, tool in await tx.records(
        "delete from actions where conversation_id = any($1)"
        " and created_at < coalesce($2::timestamptz, 'infinity') returning id, status, tool",
        conversation_ids,
        before,
    ):
        if status in ("executing", "unknown"):
            await audit.record(tx, actor, "action.erased_in_doubt", action_id, detail=tool)


async def _forget(tx: Tx, owner: Owner) -> None:
    """Only after the owner's turns have gone, or one of them could write these again."""
    await preferences.forget(tx, owner)
    await tx.execute(
        "delete from context_cache where owner_kind = $1 and owner_id = $2 and section_id in"
        " (select id from context_sections where tenant_id = current_tenant())",
        owner.kind,
        owner.id,
    )


async def tenant(db: Database, tenant_id: UUID) -> None:
    """Shuts the tenant out, ends its conversations, and deletes the rest. Safe to repeat."""
    if tenant_id == GLOBAL:
        raise NotFound("unknown_tenant", "No tenant has this id.")
    async with db.tenant(tenant_id) as tx:
        await tenants.current(tx)
        await tx.execute("update keys set revoked_at = now() where tenant_id = current_tenant()")
        await tx.execute("delete from sign_ins where tenant_id = current_tenant()")
    while await _some_conversations(db, tenant_id):
        pass
    for _ in range(TENANT_ATTEMPTS):
        try:
            async with db.tenant(tenant_id) as tx:
                # Writers lock the tenant's row last and this delete locks it first, which can
                # deadlock. A short time-out makes the delete the one that fails, and tries again.
                await tx.execute("set local lock_timeout = '200ms'")
                await tx.execute("delete from tenants where id = current_tenant()")
                await changes.announce(tx, tenant_id)  # Workers then end its workflows.
            return
        except (asyncpg.LockNotAvailableError, asyncpg.DeadlockDetectedError):
            await asyncio.sleep(0.1)
    raise Conflict("tenant_busy", "Its keys are revoked, but work is still running. Repeat this.")


async def _some_conversations(db: Database, tenant_id: UUID) -> bool:
    query = "select array(select id from conversations where tenant_id = current_tenant() limit $1)"
    async with db.tenant(tenant_id) as tx:
        ids = await tx.value(query, BATCH)
        await conversations(tx, ids, "admin")
    return bool(ids)
