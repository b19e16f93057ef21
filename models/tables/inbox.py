from uuid import UUID

from sqlalchemy import ARRAY, Column, Index, Integer, Text, UniqueConstraint
from sqlmodel import Field, SQLModel

from models.tables.base import TenantRow, belongs_to, tenant_key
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
    """The terms that a conversation is filed under, by which it is taken out again."""

    __tablename__ = "conversation_terms"
    __table_args__ = (belongs_to("conversations", "conversation_id"),)

    conversation_id: UUID = Field(primary_key=True)
    tenant_id: UUID = Field(primary_key=True)
    terms: str  # With spaces between them.


class TermPosting(SQLModel, table=True):
    __tablename__ = "term_postings"

    tenant_id: UUID = tenant_key()
    # In the order of their bytes, the terms that share a beginning lie together.
    term: str = Field(sa_column=Column(Text(collation="C"), primary_key=True))
    block: int = Field(primary_key=True)
    numbers: list[int] = Field(sa_type=ARRAY(Integer))  # Conversations' `search_number`.


class ReplyMail(Outgoing, table=True):
    """A staff reply that waits to be mailed to the conversation's owner."""

    __tablename__ = "reply_mail"
    __table_args__ = (
        belongs_to("conversations", "conversation_id"),
        Index(None, "conversation_id"),
        Index(None, "tenant_id", "due_at"),
    )

    message_id: UUID
