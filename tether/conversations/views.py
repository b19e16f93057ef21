"""Conversations and messages as the API and the webhook show them."""

from datetime import datetime
from typing import Any, Literal, Self
from uuid import UUID

from pydantic import BaseModel

from models.tables.conversations import Conversation, Message
from tether.conversations.store import owner_of
from tether.tenancy.owners import Owner

Status = Literal["open", "handed_off"]


class MessageView(BaseModel):
    id: UUID
    number: int
    role: str
    text: str
    blocks: list[dict[str, Any]]
    author: str | None
    turn_id: UUID | None
    created_at: datetime

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls.model_validate(message, from_attributes=True)


class ConversationView(BaseModel):
    id: UUID
    session_id: str
    owner: Owner
    status: Status
    handed_off: bool
    handed_off_at: datetime | None
    handoff_reason: str | None
    language: str | None
    created_at: datetime
    updated_at: datetime

    @classmethod
    def of(cls, conversation: Conversation, *, for_staff: bool, **more: object) -> Self:
        handed_off = conversation.handed_off_at is not None
        status = "handed_off" if handed_off else "open"
        derived = {"owner": owner_of(conversation), "status": status, "handed_off": handed_off}
        hidden = {} if for_staff else {"handoff_reason": None}
        return cls.model_validate(vars(conversation) | derived | hidden | more)


def about(conversation: Conversation) -> dict[str, object]:
    """How an event names its conversation."""
    return {
        "conversation_id": conversation.id,
        "session_id": conversation.session_id,
        "owner": owner_of(conversation),
    }
