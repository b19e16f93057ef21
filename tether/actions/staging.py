"""Writes become actions as their turn's answer commits, and not before."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID

from pydantic_core import from_json, to_json

from models.tables.actions import Action
from models.tables.base import now
from models.tables.conversations import Conversation
from tether.actions import allowances, ruling, store
from tether.actions.views import ActionView
from tether.actions.writes import Findings, Verdict, Write
from tether.plumbing import metrics
from tether.plumbing.db import Tx
from tether.staff import members
from tether.tenancy import audit


@dataclass(frozen=True)
class Staging:
    """One turn's writes in one transaction. An evaluation's are ruled on, and not stored."""

    tx: Tx
    conversation: Conversation
    turn_id: UUID
    ttl: float
    is_evaluation: bool
    # No model has read the message, so its owner agrees to the write before staff hear of it.
    asks_owner_first: bool
    _staged: list[Action] = field(default_factory=list)

    async def stage(
        self, write: Write, findings: Findings, superseded: Collection[UUID]
    ) -> ActionView | Verdict:
        """The action, or the verdict that denies it. One that is pending is not staged twice."""
        action = self._build(write, findings)
        if same := await self._pending_as(action):
            return ActionView.of(same)
        verdict = await ruling.decide(self.tx, write, findings, pending=True, but=superseded)
        if verdict.then == "deny":
            return verdict
        action.approval = "owner" if self.asks_owner_first else verdict.then
        action.rule = verdict.rule
        if await members.is_barred_from_deciding(self.tx, write.owner):
            action.approval = "staff"
        self._staged.append(action)
        if not self.is_evaluation:
            await self._store(action)
            await allowances.draw(self.tx, action, write.tool, findings)
        return ActionView.of(action)

    def _build(self, write: Write, findings: Findings) -> Action:
        conversation = self.conversation
        return Action(
            tenant_id=conversation.tenant_id,
            conversation_id=conversation.id,
            turn_id=self.turn_id,
            session_id=conversation.session_id,
            owner_kind=conversation.owner_kind,
            owner_id=conversation.owner_id,
            tool=write.tool.name,
            definition=write.tool.model_dump_json(exclude_defaults=True),
            arguments=to_json(write.arguments).decode(),
            language=write.language,
            approval=write.tool.approval,
            expires_at=now() + timedelta(seconds=self.ttl),
            **findings.words.model_dump(),
        )

    async def _pending_as(self, action: Action) -> Action | None:
        stored = await self.tx.all(
            Action,
            "select * from actions"
            " where conversation_id = $1 and status = 'pending' and expires_at > now()",
            action.conversation_id,
        )
        return next((each for each in (*self._staged, *stored) if _is_same(each, action)), None)

    async def _store(self, action: Action) -> None:
        await self.tx.insert(action)
        await audit.record(self.tx, "tether", "action.staged", action.id)
        await store.publish(self.tx, "action.staged", action)
        if action.approval == "staff":
            await store.ask_staff(self.tx, action)
        metrics.actions.labels("pending").inc()


def _is_same(one: Action, other: Action) -> bool:
    return one.definition == other.definition and (
        from_json(one.arguments) == from_json(other.arguments)
    )
