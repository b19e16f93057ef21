from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Index, UniqueConstraint, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.tables.base import TenantRow, belongs_to, created


class Conversation(TenantRow, table=True):
    __tablename__ = "conversations"
    __table_args__ = (
        # Guests share one space of session ids; each staff member has their own.
        Index(
            "conversations_session_key",
            "session_id",
            "tenant_id",
            text("(CASE WHEN owner_kind::text = 'staff' THEN owner_id ELSE '' END)"),
            unique=True,
        ),
        Index(
            "conversations_handed_off_idx",
            "tenant_id",
            "updated_at",
            postgresql_where=text("handed_off_at IS NOT NULL"),
        ),
        Index(None, "tenant_id", "owner_id"),
        Index(None, "tenant_id", "updated_at"),
    )

    session_id: str
    owner_kind: str
    owner_id: str
    last_number: int = 0
    language: str | None = None  # Of the last message that had one.
    reply_language: str = "en"
    handed_off_at: datetime | None = None
    handoff_reason: str | None = None  # The model's, for staff.
    note: list[dict[str, Any]] | None = Field(default=None, sa_type=JSONB)
    updated_at: datetime = created()


class Message(TenantRow, table=True):
    __tablename__ = "messages"
    __table_args__ = (
        belongs_to("conversations", "conversation_id"),
        UniqueConstraint("conversation_id", "number"),
        Index(None, "conversation_id", "position", "number"),
        Index(None, "conversation_id", "turn_id"),
        Index(None, "created_at"),  # For retention.
    )

    conversation_id: UUID
    number: int  # In order of arrival.
    position: int  # In order of reading: an answer takes the number of its question.
    role: str  # user, assistant, staff, or event for an action's outcome
    text: str
    blocks: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSONB)
    author: str | None = None
    turn_id: UUID | None = None
