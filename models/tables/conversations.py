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
            "conversations_with_staff_idx",
            "tenant_id",
            "updated_at",
            postgresql_where=text("handed_off_at IS NOT NULL OR staff_back_at IS NOT NULL"),
        ),
        Index(
            "conversations_resolved_idx",
            "tenant_id",
            "updated_at",
            postgresql_where=text("resolved_at IS NOT NULL"),
        ),
        Index(
            "conversations_assigned_idx",
            "tenant_id",
            "assignee",
            postgresql_where=text("assignee IS NOT NULL"),
        ),
        Index(
            "conversations_rated_idx",
            "tenant_id",
            "rated_at",
            postgresql_where=text("rated_at IS NOT NULL"),
        ),
        Index(
            "conversations_filed_idx",
            "tenant_id",
            "search_number",
            postgresql_where=text("search_number IS NOT NULL"),
        ),
        Index(
            "conversations_unfiled_idx",
            "tenant_id",
            "updated_at",
            postgresql_where=text("filed_number < last_number"),
        ),
        Index(None, "tenant_id", "owner_id"),
        Index(None, "tenant_id", "updated_at"),
    )

    session_id: str
    owner_kind: str
    owner_id: str
    owner_name: str | None = None  # From a customer's token.
    email: str | None = None  # As the owner typed it. Nobody has verified it.
    last_number: int = 0
    read_number: int = 0  # The last message that the owner has seen.
    filed_number: int = 0  # The last message whose words a search finds.
    search_number: int | None = None  # Its place in the tenant's index, once it is filed.
    language: str | None = None  # Of the last message that had one.
    reply_language: str = "en"
    # A handoff has one of these two. Out of hours it is the second, until someone takes over.
    handed_off_at: datetime | None = None  # While it is set, the assistant is silent.
    staff_back_at: datetime | None = None
    handoff_reason: str | None = None  # The model's, for staff.
    taken_over: bool = False  # A person has stepped in, and was not only asked for.
    waiting_since: datetime | None = None  # For a reply from staff.
    assignee: str | None = None  # A staff id.
    resolved_at: datetime | None = None
    first_due_at: datetime | None = None  # Its first handoff, or the opening after it.
    first_reply_at: datetime | None = None  # Staff's, to that handoff.
    was_answered: bool | None = None  # Its last question. None until one is asked.
    rating_score: int | None = None
    rating_comment: str | None = None
    rated_at: datetime | None = None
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
