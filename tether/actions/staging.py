"""Writes become actions as their turn's answer commits, and not before."""

from collections.abc import Sequence
from datetime import timedelta

from pydantic_core import from_json, to_json

from models.tables.actions import Action
from models.tables.base import now
from tether import metrics
from tether.actions.summary import summarise
from tether.actions.views import ActionView
from tether.db import Tx
from tether.events import log as events
from tether.staff import notices as staff
from tether.tenancy import audit
from tether.turns.calls import Called
from tether.turns.work import Work


async def stage(tx: Tx, work: Work, writes: Sequence[Called], ttl: float) -> list[ActionView]:
    """A write that is already pending in the conversation is shown again, not staged twice."""
    if not writes:
        return []
    pending = await tx.all(
        Action,
        "select * from actions"
        " where conversation_id = $1 and status = 'pending' and expires_at > now()",
        work.conversation.id,
    )
    shown = {}
    for write in writes:
        new = _build(work, write, ttl)
        action = next((known for known in pending if _is_same(known, new)), new)
        if action is new:
            pending.append(new)
            if not work.turn.evaluation:
                await _store(tx, new)
        shown[action.id] = ActionView.of(action)
    return list(shown.values())


def _build(work: Work, write: Called, ttl: float) -> Action:
    tool, arguments = work.profile.tools[write.tool], write.result.arguments or {}
    return Action(
        tenant_id=work.tenant.id,
        conversation_id=work.conversation.id,
        turn_id=work.turn.id,
        session_id=work.conversation.session_id,
        owner_kind=work.owner.kind,
        owner_id=work.owner.id,
        tool=tool.name,
        definition=tool.model_dump_json(exclude_defaults=True),
        arguments=to_json(arguments).decode(),
        summary=summarise(tool.name, arguments),
        approval=tool.approval,
        expires_at=now() + timedelta(seconds=ttl),
    )


def _is_same(one: Action, other: Action) -> bool:
    return one.definition == other.definition and (
        from_json(one.arguments) == from_json(other.arguments)
    )


async def _store(tx: Tx, action: Action) -> None:
    await tx.insert(action)
    await audit.record(tx, "tether", "action.staged", action.id)
    data = ActionView.of(action).model_dump()
    await events.record(tx, "action.staged", data, conversation_id=action.conversation_id)
    if action.approval == "staff":
        await staff.approval_needed(
            tx, conversation_id=action.conversation_id, action_id=action.id, summary=action.summary
        )
    metrics.actions.labels("pending").inc()
