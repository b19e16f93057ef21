from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import ARRAY, BigInteger, Column, Identity, Index, String, UniqueConstraint, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.tables.base import TenantRow, belongs_to


def _in_order() -> Any:
    return Field(sa_column=Column(BigInteger, Identity(), nullable=False))


class Channel(TenantRow, table=True):
    __tablename__ = "channels"
    __table_args__ = (UniqueConstraint("tenant_id", "kind", "account_id"),)

    kind: str
    account_id: str
    name: str = ""  # The account's, as customers see it.
    sealed: bytes  # The account's fields, and the webhook's secret.
    shown: dict[str, Any] = Field(sa_type=JSONB)  # The fields that are no secret.
    sign_in_url: str | None = None
    phone_lookup_url: str | None = None
    polls: bool = False
    poller: int | None = None  # A worker's id.
    cursor: str | None = None
    failing: str | None = None  # What has stopped working: send, poll or check.
    failure: dict[str, Any] | None = Field(default=None, sa_type=JSONB)  # The latest.
    received_at: datetime | None = None  # To the minute.


class StoredChat(TenantRow, table=True):
    """A person on a channel. It goes when the conversation that they are in does."""

    __tablename__ = "chats"
    __table_args__ = (
        belongs_to("channels", "channel_id"),
        belongs_to("conversations", "conversation_id"),
        UniqueConstraint("channel_id", "sender", "thread"),
        Index(None, "conversation_id"),
    )

    channel_id: UUID
    conversation_id: UUID
    sender: str
    thread: str
    envelope: dict[str, str] = Field(sa_type=JSONB)
    name: str | None = None
    linked_by: str | None = None  # code or phone
    phone_asked_at: datetime | None = None  # When the host last said who owns their number.
    declines_phone: bool = False  # They have unlinked, so their number does not link them again.
    question_id: UUID | None = None  # The turn that needed an account.
    quiet_until: datetime | None = None


class Arrival(TenantRow, table=True):
    """What came in. Once it is dealt with, only its key is kept, to know it if it comes again."""

    __tablename__ = "arrivals"
    __table_args__ = (
        belongs_to("chats", "chat_id"),
        UniqueConstraint("chat_id", "key"),
        Index("arrivals_waiting_idx", "chat_id", postgresql_where=text("body IS NOT NULL")),
        Index(None, "created_at"),
    )

    chat_id: UUID
    number: int = _in_order()
    key: bytes
    body: dict[str, Any] | None = Field(sa_type=JSONB)
    fetched: dict[str, Any] | None = Field(sa_type=JSONB)  # What became of its files.


class Departure(TenantRow, table=True):
    """A message on its way to a chat, under the message's id. It outlives the chat."""

    __tablename__ = "departures"
    __table_args__ = (
        belongs_to("messages", "id"),
        Index(None, "chat_id", "number"),
        Index("departures_pending_idx", "chat_id", postgresql_where=text("status = 'pending'")),
    )

    chat_id: UUID
    conversation_id: UUID
    number: int = _in_order()
    status: str  # pending, sent or failed
    is_noticed: bool  # Its chat's workflow has been woken for it.
    pieces: list[dict[str, Any]] | None = Field(sa_type=JSONB)  # Those still to send.
    sent_ids: list[str] = Field(sa_type=ARRAY(String))  # The platform's.
    tries: int  # At the next piece.
    holder: int | None  # The worker that is sending that piece.
    tried_at: datetime | None
    failure: dict[str, Any] | None = Field(sa_type=JSONB)


class StoredButton(TenantRow, table=True):
    __tablename__ = "buttons"
    __table_args__ = (
        belongs_to("departures", "message_id"),
        UniqueConstraint("digest"),
        Index(None, "message_id"),
    )

    message_id: UUID
    chat_id: UUID
    digest: bytes  # Of the data that a press sends back.
    kind: str  # confirm, reject or choice
    label: str
    text: str  # The action's summary as it was shown, or the choice's message.
    action_id: UUID | None = None
    pressed_at: datetime | None = None


class AccountLink(TenantRow, table=True):
    """An offer to link a chat to an account. The customer and the code come with a sign-in."""

    __tablename__ = "account_links"
    __table_args__ = (
        belongs_to("chats", "chat_id"),
        UniqueConstraint("digest"),
        Index(None, "chat_id"),
    )

    chat_id: UUID
    digest: bytes
    expires_at: datetime
    customer_id: str | None = None
    customer_name: str | None = None
    code: str | None = None
    tries: int = 0
