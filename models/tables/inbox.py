from uuid import UUID

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from models.tables.base import TenantRow, belongs_to
from models.tables.events import Outgoing


class PrivateNote(TenantRow, table=True):
    """Staff's words to each other. It is no message, so nothing that reads messages can leak it."""

    __tablename__ = "private_notes"
    __table_args__ = (
        belongs_to("conversations", "conversation_id"),
        Index(None, "conversation_id"),
        Index(None, "created_at"),  # For retention.
    )

    conversation_id: UUID
    author: str | None
    text: str


class SavedReply(TenantRow, table=True):
    __tablename__ = "saved_replies"
    __table_args__ = (UniqueConstraint("tenant_id", "title"),)

    title: str
    text: str


class ConversationTerms(SQLModel, table=True):
    """What a search finds a conversation by: its terms, each between spaces."""

    __tablename__ = "conversation_terms"
    __table_args__ = (belongs_to("conversations", "conversation_id"), Index(None, "tenant_id"))

    conversation_id: UUID = Field(primary_key=True)
    tenant_id: UUID = Field(primary_key=True)
    said: str
    noted: str  # In private notes, which a guest's search must not betray.


class ReplyMail(Outgoing, table=True):
    """A staff reply that waits to be mailed to the conversation's owner."""

    __tablename__ = "reply_mail"
    __table_args__ = (
        belongs_to("conversations", "conversation_id"),
        Index(None, "conversation_id"),
        Index(None, "tenant_id", "due_at"),
    )

    message_id: UUID
