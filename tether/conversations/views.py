"""Conversations and messages as the API and the webhook show them."""

from datetime import datetime
from typing import Any, Literal, Self
from uuid import UUID

from pydantic import BaseModel

from models.tables.base import now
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


class Rating(BaseModel):
    score: int
    comment: str | None


class ConversationView(BaseModel):
    id: UUID
    session_id: str
    owner: Owner
    owner_name: str | None
    email: str | None
    status: Status
    handed_off: bool
    handed_off_at: datetime | None
    handoff_reason: str | None
    staff_back_at: datetime | None
    taken_over: bool
    waiting_since: datetime | None
    assignee: str | None
    resolved_at: datetime | None
    rating: Rating | None
    rated_at: datetime | None
    read_number: int
    language: str | None
    created_at: datetime
    updated_at: datetime

    @classmethod
    def of(cls, conversation: Conversation, *, for_staff: bool, **more: object) -> Self:
        back_at, score = conversation.staff_back_at, conversation.rating_score
        handed_off_at = conversation.waiting_since if back_at else conversation.handed_off_at
        derived = {
            "owner": owner_of(conversation),
            "status": "handed_off" if handed_off_at else "open",
            "handed_off": handed_off_at is not None,
            "handed_off_at": handed_off_at,
            "staff_back_at": back_at if back_at and back_at > now() else None,
            "rating": score and Rating(score=score, comment=conversation.rating_comment),
        }
        hidden = {} if for_staff else {"handoff_reason": None, "assignee": None}
        return cls.model_validate(vars(conversation) | derived | hidden | more)


def about(conversation: Conversation) -> dict[str, object]:
    """How an event names its conversation."""
    return {
        "conversation_id": conversation.id,
        "session_id": conversation.session_id,
        "owner": owner_of(conversation),
    }
