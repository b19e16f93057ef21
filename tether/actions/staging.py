"""Writes become actions as their turn's answer commits, and not before."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from pydantic_core import from_json, to_json

from models.tables.actions import Action
from models.tables.base import now
from models.tables.conversations import Conversation
from tether.actions import consent
from tether.actions.summary import summarise
from tether.actions.views import ActionView
from tether.direct.fields import label
from tether.events import log as events
from tether.plumbing import metrics
from tether.plumbing.db import Tx
from tether.staff import notices as staff
from tether.tenancy import audit
from tether.tools.tool import Tool

_NAMES = re.compile(r"\b(ids?|numbers?|no|code|ref|reference|sku)$")


@dataclass(frozen=True)
class Write:
    tool: Tool
    arguments: dict[str, Any]


def build(conversation: Conversation, turn_id: UUID, write: Write, ttl: float) -> Action:
    return Action(
        tenant_id=conversation.tenant_id,
        conversation_id=conversation.id,
        turn_id=turn_id,
        session_id=conversation.session_id,
        owner_kind=conversation.owner_kind,
        owner_id=conversation.owner_id,
        tool=write.tool.name,
        definition=write.tool.model_dump_json(exclude_defaults=True),
        arguments=to_json(write.arguments).decode(),
        summary=summarise(write.tool.name, write.arguments),
        approval=write.tool.approval,
        expires_at=now() + timedelta(seconds=ttl),
    )


async def stage(tx: Tx, proposed: Sequence[Action], *, dry_run: bool) -> list[ActionView]:
    """A write that is already pending in the conversation is shown again, not staged twice."""
    if not proposed:
        return []
    pending = await tx.all(
        Action,
        "select * from actions"
        " where conversation_id = $1 and status = 'pending' and expires_at > now()",
        proposed[0].conversation_id,
    )
    shown = {}
    for new in proposed:
        action = next((known for known in pending if _is_same(known, new)), new)
        if action is new:
            pending.append(new)
            if not dry_run:
                await _store(tx, new)
        shown[action.id] = ActionView.of(action)
    return list(shown.values())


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


def replaced(
    earlier: Sequence[ActionView], staged: Sequence[ActionView], shown: Collection[UUID], said: str
) -> list[ActionView]:
    """The pending actions whose place the newly staged ones take.

    A correction replaces what was just shown. Otherwise a write replaces one by the same tool on
    the same thing, unless the owner asked for it as well.
    """
    is_correction, is_addition = consent.corrects(said), consent.adds(said)
    subjects = [] if is_addition else [_subject(action) for action in staged]
    return [
        action
        for action in earlier
        if staged and action.status == "pending" and all(action.id != new.id for new in staged)
        if (is_correction and not is_addition and action.id in shown)
        or _subject(action) in subjects
    ]


def _subject(action: ActionView) -> tuple[str, dict[str, Any]]:
    """The tool, and the arguments that say which thing it acts on."""
    named = {name: value for name, value in action.arguments.items() if _NAMES.search(label(name))}
    return action.tool, named or action.arguments
