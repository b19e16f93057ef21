"""What is said in a conversation."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal
from uuid import UUID, uuid4

from models.tables.conversations import Conversation, Message
from tether.blocks import Block, render
from tether.conversations import store
from tether.conversations.views import MessageView, about
from tether.events import log as events
from tether.plumbing import changes
from tether.plumbing.db import Tx

HISTORY_MESSAGES = 10
DEPARTURES = changes.topic("departures")

Role = Literal["user", "assistant", "staff", "event"]


def build(
    conversation: Conversation,
    role: Role,
    text: str,
    blocks: Sequence[Block] = (),
    *,
    position: int | None = None,
    author: str | None = None,
    turn_id: UUID | None = None,
    message_id: UUID | None = None,
) -> Message:
    """The message that takes the number just drawn from the conversation."""
    return Message(
        id=message_id or uuid4(),
        tenant_id=conversation.tenant_id,
        conversation_id=conversation.id,
        number=conversation.last_number,
        position=position or conversation.last_number,
        role=role,
        text=text,
        blocks=[block.model_dump(mode="json") for block in blocks],
        author=author,
        turn_id=turn_id,
    )


async def add(tx: Tx, conversation: Conversation, message: Message) -> None:
    """Stores what is said to the owner. In a chat, it is queued to be sent in the same commit."""
    await tx.insert(message)
    if conversation.chat_id and message.text:
        await tx.execute(
            "insert into departures (id, tenant_id, chat_id, conversation_id)"
            " values ($1, current_tenant(), $2, $3)",
            *(message.id, conversation.chat_id, conversation.id),
        )
        await changes.announce(tx, DEPARTURES)


async def post(
    tx: Tx,
    conversation_id: UUID,
    role: Role,
    blocks: Sequence[Block],
    author: str | None = None,
    message_id: UUID | None = None,
) -> Message:
    """Adds a message that answers no turn, and passes it on to whoever is listening."""
    conversation = await store.touch(tx, conversation_id, numbers=1)
    message = build(
        conversation, role, render(blocks), blocks, author=author, message_id=message_id
    )
    await add(tx, conversation, message)
    await relay(tx, conversation, message)
    await changes.announce(tx, conversation_id)
    return message


async def relay(tx: Tx, conversation: Conversation, message: Message) -> None:
    data = about(conversation) | {"message": MessageView.of(message)}
    await events.record(tx, "conversation.message", data, conversation_id=conversation.id)


async def of_turn(tx: Tx, conversation_id: UUID, turn_id: UUID) -> list[Message]:
    """What an open turn answers: one message, or a burst."""
    return await tx.all(
        Message,
        "select * from messages where conversation_id = $1 and turn_id = $2 order by number",
        conversation_id,
        turn_id,
    )


async def history(tx: Tx, conversation_id: UUID, before: int, since: datetime) -> list[Message]:
    """The last messages, oldest first, without the questions from number `before` on."""
    latest = await tx.all(
        Message,
        "select * from messages where conversation_id = $1 and created_at >= $3"
        " and (role <> 'user' or number < $2) order by position desc, number desc limit $4",
        conversation_id,
        before,
        since,
        HISTORY_MESSAGES,
    )
    return latest[::-1]
