"""Forgets what was said more than `retention_days` ago, even in a conversation that goes on."""

import time
from datetime import datetime, timedelta
from uuid import UUID

from models.tables.base import now
from tether.inbox import filing
from tether.plumbing.db import Database, Tx
from tether.privacy import erasure

BATCH = 500
LONGEST_RUN_SECONDS = 5  # The reconciler has other chores. Its next run takes up a backlog.

_OVERDUE = """
    (select tenant_id, conversation_id from messages
        where created_at < $1 order by created_at limit $2)
    union
    (select tenant_id, conversation_id from events
        where created_at < $1 and conversation_id is not null order by created_at limit $2)
    union
    (select tenant_id, conversation_id from private_notes
        where created_at < $1 order by created_at limit $2)
    union
    (select tenant_id, id from conversations
        where rated_at < $1 and rating_comment is not null limit $2)
"""
_TRIM_CONVERSATION = """
    update conversations set rating_comment = case when rated_at >= $2 then rating_comment end,
        handoff_reason = case when coalesce(handed_off_at, waiting_since) >= $2
            then handoff_reason end,
        note = (
            select jsonb_agg(entry) from jsonb_array_elements(note) entry
            where (entry->>'at')::timestamptz >= $2
        )
    where id = $1
"""
# An owner keeps even old preferences for as long as they have a conversation.
_FORGET_THE_ABSENT = """
    delete from preferences where ctid = any(array(
        select ctid from preferences p where updated_at < $1 and not exists (
            select from conversations c where (c.tenant_id, c.owner_id, c.owner_kind)
                = (p.tenant_id, p.owner_id, p.owner_kind)
        ) limit $2 for update skip locked
    ))
"""


async def enforce(db: Database, days: float | None) -> None:
    if days is None:
        return
    cutoff, stop = now() - timedelta(days), time.monotonic() + LONGEST_RUN_SECONDS
    while await _batch(db, cutoff) and time.monotonic() < stop:
        pass
    async with db.system() as tx:
        await tx.execute(_FORGET_THE_ABSENT, cutoff, BATCH)


async def _batch(db: Database, cutoff: datetime) -> bool:
    """False if there was nothing to do."""
    async with db.system() as tx:
        overdue = await tx.records(_OVERDUE, cutoff, BATCH)
    trimmed = 0
    for tenant_id, conversation_id in overdue:
        async with db.tenant(tenant_id) as tx:
            trimmed += await _trim(tx, conversation_id, cutoff)
    return bool(trimmed)


async def _trim(tx: Tx, conversation_id: UUID, cutoff: datetime) -> bool:
    """False if it is gone, or must wait a moment for a confirmed write to finish."""
    mine = "where conversation_id = $1"
    is_there = await tx.value(
        "select true from conversations where id = $1 for update", conversation_id
    )
    if not is_there or await tx.value(
        f"select true from actions {mine} and status = 'executing'", conversation_id
    ):
        return False
    if await tx.value(
        f"select exists (select from messages {mine} and created_at >= $2)", conversation_id, cutoff
    ):
        await erasure.actions(tx, [conversation_id], "tether", before=cutoff)
        for table in ("turns", "messages", "events", "mail", "reply_mail", "private_notes"):
            query = f"delete from {table} {mine} and created_at < $2"
            await tx.execute(query, conversation_id, cutoff)
        await tx.execute(_TRIM_CONVERSATION, conversation_id, cutoff)
        await filing.forget(tx, [conversation_id])
        await filing.refile(tx, conversation_id)
    else:
        await erasure.conversations(tx, [conversation_id], "tether")
    return True
