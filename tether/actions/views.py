"""Actions as the API and the webhook show them."""

from datetime import datetime
from typing import Any, Literal, Self
from uuid import UUID

from pydantic import BaseModel
from pydantic_core import from_json

from models.tables.actions import Action
from models.tables.base import now
from tether.blocks import ActionBlock, Detail
from tether.tenancy.owners import Owner

Status = Literal["pending", "executing", "succeeded", "failed", "unknown", "rejected", "expired"]


def status_of(action: Action) -> str:
    """An action is expired from that moment, not from when the reconciler writes it down."""
    return "expired" if action.status == "pending" and action.expires_at <= now() else action.status


def owner_of(action: Action) -> Owner:
    return Owner.stored(action.owner_kind, action.owner_id)


class ActionView(BaseModel):
    id: UUID
    tool: str
    summary: str
    title: str | None = None
    details: list[Detail] | None = None
    language: str = "en"  # Of those words.
    arguments: dict[str, Any]
    status: Status
    reason: str | None = None
    approval: Literal["owner", "staff"]
    rule: str | None = None  # For staff alone.
    expires_at: datetime
    owner: Owner
    session_id: str
    conversation_id: UUID
    turn_id: UUID
    created_at: datetime
    decided_at: datetime | None
    finished_at: datetime | None

    @classmethod
    def of(cls, action: Action, *, for_staff: bool = False, **more: object) -> Self:
        derived = {
            "arguments": from_json(action.arguments),
            "status": status_of(action),
            "owner": owner_of(action),
            "rule": action.rule if for_staff else None,
        }
        return cls.model_validate(vars(action) | derived | more)

    def block(self, number: int | None = None) -> ActionBlock:
        return ActionBlock(number=number, **self.model_dump(include=set(ActionBlock.model_fields)))
