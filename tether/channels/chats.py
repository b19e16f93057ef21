"""Chats: a person on a channel, and the conversation that they are in now.

Writers lock the conversation, then the chat, then what belongs to it, as erasure does.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid4

from models.contracts.channel import ChatRef
from models.tables.channels import Channel, StoredChat
from models.tables.conversations import Conversation
from models.tables.tenancy import Tenant
from tether.blocks import TextBlock
from tether.channels.kinds import PLATFORMS
from tether.channels.platform import Chat, Incoming
from tether.conversations import handoff, messages
from tether.conversations import store as conversations
from tether.language.notice import Notice
from tether.plumbing.db import Tx
from tether.tenancy.callers import Caller
from tether.tenancy.keys import digest
from tether.tenancy.owners import MAX_ID_LENGTH, Named, Owner

_LOAD = """
    select tenants, channels, chats, conversations from chats
    join channels on channels.id = channel_id
    join conversations on conversations.id = conversation_id
    join tenants on tenants.id = chats.tenant_id
    where chats.id = $1
"""


class Gone(Exception):
    """The chat was erased, or its channel removed."""


@dataclass(frozen=True)
class OpenChat:
    tenant: Tenant
    channel: Channel
    row: StoredChat
    conversation: Conversation

    @property
    def id(self) -> UUID:
        return self.row.id

    @property
    def ref(self) -> ChatRef:
        return ChatRef(tenant_id=self.tenant.id, chat_id=self.id)

    @property
    def address(self) -> Chat:
        return Chat(self.row.sender, self.row.thread, self.row.envelope)

    @property
    def owner(self) -> Owner:
        return conversations.owner_of(self.conversation)

    @property
    def caller(self) -> Caller:
        """It may do what its owner may in the widget, and no more."""
        return Caller(self.tenant, None, "publishable", self.owner, "", frozenset({"chat"}))

    @property
    def asks_phone(self) -> bool:
        return bool(self.channel.phone_lookup_url) and PLATFORMS[self.channel.kind].can_ask_phone

    @property
    def can_sign_in(self) -> bool:
        return self.owner.kind == "visitor" and bool(self.channel.sign_in_url or self.asks_phone)


async def load(tx: Tx, chat_id: UUID) -> OpenChat:
    for tenant, channel, chat, conversation in await tx.records(_LOAD, chat_id):
        return OpenChat(
            Tenant.model_construct(**tenant),
            Channel.model_construct(**channel),
            StoredChat.model_construct(**chat),
            Conversation.model_construct(**conversation),
        )
    raise Gone


async def hold(tx: Tx, chat_id: UUID) -> OpenChat:
    """Locked, and as it is now."""
    await tx.execute(
        "select from conversations"
        " where id = (select conversation_id from chats where id = $1) for no key update",
        chat_id,
    )
    await tx.execute("select from chats where id = $1 for no key update", chat_id)
    return await load(tx, chat_id)


async def enter(tx: Tx, channel: Channel, incoming: Incoming) -> UUID:
    """The sender's chat. A new one opens with a visitor's conversation."""
    address = channel.id, incoming.chat.sender, incoming.chat.thread
    turnstile = int.from_bytes(digest(repr(address))[:8], signed=True)
    await tx.execute("select pg_advisory_xact_lock($1)", turnstile)
    query = "select id from chats where channel_id = $1 and sender = $2 and thread = $3"
    known: UUID | None = await tx.value(query, *address)
    if known:
        return known
    chat = StoredChat(
        tenant_id=channel.tenant_id,
        channel_id=channel.id,
        conversation_id=uuid4(),
        sender=incoming.chat.sender,
        thread=incoming.chat.thread,
        envelope=dict(incoming.chat.envelope),
        name=incoming.name and incoming.name[:MAX_ID_LENGTH],
    )
    language = (incoming.language or "en").partition("-")[0]
    spoken = language if language in ("ka", "ru") else "en"
    await tx.insert(_conversation(chat.conversation_id, channel, chat, None, spoken, None))
    await tx.insert(chat)
    return chat.id


async def move(tx: Tx, chat: OpenChat, customer: Owner | None, linked_by: str | None) -> OpenChat:
    """A conversation never changes owner, so a new owner gets a new one."""
    before = chat.conversation
    after = _conversation(
        uuid4(), chat.channel, chat.row, customer, before.reply_language, before.language
    )
    await tx.insert(after)
    await tx.execute(
        "update chats set conversation_id = $2, linked_by = $3, question_id = null where id = $1",
        *(chat.id, after.id, linked_by),
    )
    if handoff.is_with_staff(before):  # Or staff would wait where nobody writes any more.
        await handoff.release(tx, before, "tether")
        await handoff.begin(tx, after, "tether", before.handoff_reason)
        if before.taken_over:
            await handoff.take_over(tx, after.id, "tether", before.assignee)
    await tx.execute("delete from account_links where chat_id = $1", chat.id)
    await tx.execute("delete from conversations where id = $1 and last_number = 0", before.id)
    return await load(tx, chat.id)


async def say(tx: Tx, chat: OpenChat, notice: Notice, **fields: object) -> None:
    text = notice.say(chat.conversation.reply_language, **fields)
    await messages.post(tx, chat.conversation.id, "event", [TextBlock(text=text)])


async def of_customer(tx: Tx, customer_id: str) -> list[dict[str, Any]]:
    """Who they are on each platform, in the chats that are or were linked to them."""
    records = await tx.records(
        """
        select kind as channel, sender, chats.name, envelope, chats.created_at from chats
        join channels on channels.id = channel_id where chats.id in (
            select chat_id from conversations
            where tenant_id = current_tenant() and owner_kind = 'customer' and owner_id = $1
        ) order by chats.created_at
        """,
        customer_id,
    )
    return [dict(record) for record in records]


async def unlinked_conversations(tx: Tx, linked: Sequence[UUID]) -> list[UUID]:
    """What was said as a visitor, in the chats of these conversations."""
    ids: list[UUID] = await tx.value(
        "select array(select id from conversations where owner_kind = 'visitor'"
        " and chat_id in (select chat_id from conversations where id = any($1)))",
        linked,
    )
    return ids


def _conversation(
    conversation_id: UUID,
    channel: Channel,
    chat: StoredChat,
    customer: Owner | None,
    reply_language: str,
    language: str | None,
) -> Conversation:
    owner = customer or Owner("visitor", str(conversation_id))
    return Conversation(
        id=conversation_id,
        tenant_id=channel.tenant_id,
        session_id=str(conversation_id),
        owner_kind=owner.kind,
        owner_id=owner.id,
        owner_name=owner.name if isinstance(owner, Named) else chat.name,
        language=language,
        reply_language=reply_language,
        chat_id=chat.id,
        channel=channel.kind,
    )
