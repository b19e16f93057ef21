from datetime import datetime
from uuid import UUID

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from models.tables.base import TenantRow, belongs_to
from models.tables.events import Outgoing


class Member(TenantRow, table=True):
    __tablename__ = "staff"
    __table_args__ = (
        UniqueConstraint("email", "tenant_id"),
        UniqueConstraint("tenant_id", "user_id"),
    )

    email: str
    name: str | None = None
    user_id: str  # Who they are to the tenant's host, and in the audit trail.
    role: str = Field(default="admin", sa_column_kwargs={"server_default": "admin"})
    signed_in_at: datetime | None = None  # The last time.


class Mail(Outgoing, table=True):
    """Waits to be sent, and is then deleted. Its words and its link are made as it leaves."""

    __tablename__ = "mail"
    __table_args__ = (
        belongs_to("staff", "member_id"),
        belongs_to("conversations", "conversation_id"),
        Index(None, "conversation_id"),
        Index(None, "tenant_id", "due_at"),
    )

    member_id: UUID
    kind: str
    action_id: UUID | None = None
    summary: str | None = None
    place: str | None = None  # Where in the dashboard a sign-in link is to lead.


class MailPause(SQLModel, table=True):
    """Until it ends, the member gets no other letter of this kind."""

    __tablename__ = "mail_pauses"
    __table_args__ = (belongs_to("staff", "member_id"),)

    member_id: UUID = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    tenant_id: UUID
    mail_id: UUID  # The one that began it.
    ends_at: datetime
