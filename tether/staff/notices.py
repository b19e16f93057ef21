"""Queues mail to staff, or from them, in the transaction that gives the reason for it."""

from uuid import UUID

from models.tables.inbox import ReplyMail
from models.tables.staff import Mail
from tether.plumbing.db import Tx
from tether.plumbing.outbox import waking
from tether.tenancy.callers import OF_ROLE

_DECIDERS = [role for role, permissions in OF_ROLE.items() if "decide" in permissions]
_QUEUE = """
    insert into mail (id, tenant_id, member_id, due_at, tries,
        kind, conversation_id, action_id, summary)
    select gen_random_uuid(), tenant_id, id, now(), 0, $1, $2, $3, $4 from staff
"""
_TO_ALL_STAFF = waking(Mail, f"{_QUEUE} where tenant_id = current_tenant() for key share")
_TO_THE_OWNER = waking(
    ReplyMail,
    "insert into reply_mail (id, tenant_id, due_at, tries, conversation_id, message_id)"
    " values (gen_random_uuid(), current_tenant(), now(), 0, $1, $2)",
)
_TO_ROLES = waking(
    Mail, f"{_QUEUE} where tenant_id = current_tenant() and role = any($5) for key share"
)


async def approval_needed(tx: Tx, *, conversation_id: UUID, action_id: UUID, summary: str) -> None:
    await tx.execute(_TO_ROLES, "approval_needed", conversation_id, action_id, summary, _DECIDERS)


async def outcome_unknown(tx: Tx, *, conversation_id: UUID, action_id: UUID, summary: str) -> None:
    await tx.execute(_TO_ROLES, "outcome_unknown", conversation_id, action_id, summary, _DECIDERS)


async def handoff(tx: Tx, *, conversation_id: UUID, reason: str | None = None) -> None:
    await tx.execute(_TO_ALL_STAFF, "handoff", conversation_id, None, reason)


async def model_refuses(tx: Tx) -> None:
    await tx.execute(_TO_ROLES, "model_refuses", None, None, None, ["admin"])


async def staff_replied(tx: Tx, *, conversation_id: UUID, message_id: UUID) -> None:
    await tx.execute(_TO_THE_OWNER, conversation_id, message_id)
