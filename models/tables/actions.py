from datetime import datetime
from decimal import Decimal
from uuid import UUID

from sqlalchemy import Index, Numeric, UniqueConstraint, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from models.tables.base import TenantRow, belongs_to, tenant_key


class Action(TenantRow, table=True):
    """A write that was staged. Its tool and its arguments never change."""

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
    language: str = Field(default="en", sa_column_kwargs={"server_default": "en"})
    summary: str
    title: str | None = None
    details: list[dict[str, str]] | None = Field(default=None, sa_type=JSONB)
    approval: str
    rule: str | None = None  # That sent it to staff, or denied it.
    expires_at: datetime
    status: str = "pending"
    reason: str | None = None  # Why the host or a rule refused it, in words for the customer.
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


class Draw(SQLModel, table=True):
    """What an action takes of an allowance. It stays when a guest deletes the conversation."""

    __tablename__ = "draws"
    __table_args__ = (
        Index(None, "tenant_id", "owner_id"),
        Index(None, "tenant_id", "tool", "drawn_at"),
    )

    tenant_id: UUID = tenant_key()
    action_id: UUID = Field(primary_key=True)
    expression: str = Field(primary_key=True)  # The allowance's `sum`.
    tool: str
    owner_kind: str
    owner_id: str
    amount: Decimal = Field(sa_type=Numeric)
    is_confirmed: bool
    drawn_at: datetime
    kept_until: datetime = Field(index=True)
