from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Index, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from models.tables.base import TenantRow, belongs_to, tenant_key


class Outgoing(TenantRow):
    """A row of an outbox. While a worker is sending it, `due_at` is the end of its lease."""

    conversation_id: UUID | None = None
    due_at: datetime | None = None
    tries: int = 0


class Webhook(SQLModel, table=True):
    __tablename__ = "webhooks"

    tenant_id: UUID = tenant_key()
    url: str
    failing_since: datetime | None = None  # Of the first failure since the last success.
    paused_until: datetime | None = None  # The host is overloaded, or has asked for a wait.
    disabled_at: datetime | None = None  # When the host answered 410.


class Event(Outgoing, table=True):
    __tablename__ = "events"
    __table_args__ = (
        belongs_to("conversations", "conversation_id"),
        Index(None, "conversation_id"),
        Index(None, "created_at"),
        Index(
            "events_undelivered_idx",
            "tenant_id",
            "created_at",
            postgresql_where=text("status::text <> 'delivered'::text"),
        ),
        Index(None, "tenant_id", "created_at"),
        Index(None, "tenant_id", "due_at", postgresql_where=text("due_at is not null")),
        Index(None, "tenant_id", "once", unique=True, postgresql_where=text("once is not null")),
    )

    type: str
    data: str  # JSON as text, so that every attempt sends the same bytes.
    once: str | None = None
    status: str = "pending"  # then delivered or failed
    attempts: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSONB)
