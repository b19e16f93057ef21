from datetime import datetime
from uuid import UUID

from sqlalchemy import Index, UniqueConstraint, text
from sqlmodel import Field

from models.tables.base import TenantRow, belongs_to


class Action(TenantRow, table=True):
    """A write that was staged. Only its status and what follows from it ever change."""

    __tablename__ = "actions"
    __table_args__ = (
        belongs_to("conversations", "conversation_id"),
        Index(None, "tenant_id", "owner_id", "created_at"),
        Index(None, "tenant_id", "status", "created_at"),
        Index(None, "tenant_id", "created_at"),
        Index(
            "actions_open_idx",
            "tenant_id",
            "expires_at",
            postgresql_where=text("status::text = ANY (ARRAY['pending', 'executing', 'unknown'])"),
        ),
    )

    conversation_id: UUID = Field(index=True)
    turn_id: UUID
    session_id: str
    owner_kind: str
    owner_id: str
    tool: str
    definition: str  # The tool as it was staged, in JSON.
    arguments: str  # JSON as text, because jsonb would respell numbers and reorder fields.
    summary: str
    approval: str
    expires_at: datetime
    status: str = "pending"
    reason: str | None = None  # Why the host refused it, in words for the customer.
    decided_by: str | None = None
    decided_at: datetime | None = None
    finished_at: datetime | None = None


class Execution(TenantRow, table=True):
    """One attempt at an action, recorded before the host hears of it."""

    __tablename__ = "executions"
    __table_args__ = (belongs_to("actions", "action_id"), UniqueConstraint("action_id", "number"))

    action_id: UUID
    number: int
    status: str = "started"  # It stays so if the worker dies.
    http_status: int | None = None
    result: str | None = None
    finished_at: datetime | None = None
