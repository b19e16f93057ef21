"""What staff do to a conversation: reply, assign it, resolve it and reopen it."""

from uuid import UUID

from models.tables.conversations import Message
from tether.blocks import TextBlock, render
from tether.conversations import handoff, messages, store
from tether.inbox import repeats
from tether.plumbing import changes
from tether.plumbing.db import Tx
from tether.plumbing.errors import Invalid
from tether.staff import notices
from tether.tenancy import audit
from tether.tenancy.callers import Caller


def staff_id(caller: Caller) -> str | None:
    return caller.owner.id if caller.owner else None


async def reply(
    tx: Tx, caller: Caller, conversation_id: UUID, text: str, key: str | None
) -> Message:
    """It takes a conversation over only if a person was asked for."""
    conversation, author = await store.hold(tx, conversation_id), staff_id(caller)
    message_id, blocks = repeats.id_for(conversation_id, author, key), [TextBlock(text=text)]
    if earlier := await repeats.earlier(tx, Message, message_id, render(blocks)):
        return earlier
    if handoff.is_with_staff(conversation):
        await handoff.take_over(tx, conversation_id, caller.actor, author)
    await tx.execute(
        "update conversations set waiting_since = null,"
        " first_reply_at = coalesce(first_reply_at, now()) where id = $1",
        conversation_id,
    )
    message = await messages.post(tx, conversation_id, "staff", blocks, author, message_id)
    if conversation.email:
        await notices.staff_replied(tx, conversation_id=conversation_id, message_id=message.id)
    return message


async def assign(tx: Tx, caller: Caller, conversation_id: UUID, assignee: str | None) -> None:
    await store.lock(tx, conversation_id)
    is_a_member = (
        "select true from staff where tenant_id = current_tenant() and user_id = $1 for key share"
    )
    if assignee not in (None, staff_id(caller)) and not await tx.value(is_a_member, assignee):
        raise Invalid("unknown_staff", "No member has this `user_id`. GET /v1/staff lists them.")
    if await tx.value(
        "update conversations set assignee = $2"
        " where id = $1 and assignee is distinct from $2 returning true",
        conversation_id,
        assignee,
    ):
        await audit.record(tx, caller.actor, "conversation.assigned", conversation_id)
        await changes.announce(tx, conversation_id)


async def resolve(tx: Tx, caller: Caller, conversation_id: UUID) -> None:
    """The assistant answers whatever its owner writes next, which also reopens it."""
    conversation = await store.hold(tx, conversation_id)
    if conversation.resolved_at:
        return
    await handoff.release(tx, conversation, caller.actor)
    await tx.execute(
        "update conversations set resolved_at = now(), assignee = null,"
        " updated_at = clock_timestamp() where id = $1",
        conversation_id,
    )
    await audit.record(tx, caller.actor, "conversation.resolved", conversation_id)
    await changes.announce(tx, conversation_id)


async def reopen(tx: Tx, caller: Caller, conversation_id: UUID) -> None:
    """It goes to whoever reopened it, and its owner is told nothing."""
    if (await store.hold(tx, conversation_id)).resolved_at:
        await handoff.take_over(tx, conversation_id, caller.actor, staff_id(caller))
        await audit.record(tx, caller.actor, "conversation.reopened", conversation_id)
