"""Conversations. One never changes owner, and its messages are numbered under its row lock."""

from uuid import UUID, uuid4

from models.tables.conversations import Conversation
from tether.plumbing.db import Tx
from tether.plumbing.errors import Forbidden, NotFound
from tether.tenancy.callers import Caller
from tether.tenancy.owners import Named, Owner

_SPACE = "(case when owner_kind::text = 'staff' then owner_id else '' end)"
_NAMED = "tenant_id = current_tenant() and session_id = $1"


def owner_of(conversation: Conversation) -> Owner:
    return Owner.stored(conversation.owner_kind, conversation.owner_id)


async def enter(tx: Tx, owner: Owner | None, session_id: str | None) -> Conversation:
    """Opens or continues a conversation, locked, with the next message's number taken.

    Without an owner, the speaker is a visitor.
    """
    if session_id is None:
        issued = uuid4()
        return await _upsert(tx, issued, str(issued), owner or Owner("visitor", str(issued)))
    speaker = owner or Owner("visitor", session_id)
    new_id = uuid4()
    conversation = await _upsert(tx, new_id, session_id, speaker)
    is_new = conversation.id == new_id
    if (
        owner_of(conversation) != speaker
        or (is_new and speaker.kind == "visitor")
        or (is_new and speaker.kind == "staff" and await _is_a_guests(tx, session_id))
    ):
        raise Forbidden(
            "session_not_yours",
            "This session was not opened for you. Leave out `sessionId` to begin a new one.",
        )
    return conversation


async def _upsert(tx: Tx, new_id: UUID, session_id: str, owner: Owner) -> Conversation:
    """A message reopens what was resolved, and awaits a reply if staff have the conversation."""
    return await tx.one(
        Conversation,
        f"""
        insert into conversations as known
            (id, tenant_id, session_id, owner_kind, owner_id, owner_name, last_number,
                reply_language)
        values ($1, current_tenant(), $2, $3, $4, $5, 1, 'en')
        on conflict (session_id, tenant_id, {_SPACE})
        do update set last_number = known.last_number + 1, updated_at = clock_timestamp(),
            owner_name = coalesce($5, known.owner_name), resolved_at = null,
            waiting_since = coalesce(
                known.waiting_since, case when known.handed_off_at is not null then now() end
            )
        returning *
        """,
        new_id,
        session_id,
        owner.kind,
        owner.id,
        owner.name if isinstance(owner, Named) else None,
    )


async def is_a_visitors(tx: Tx, session_id: str) -> bool:
    query = f"select true from conversations where {_NAMED} and owner_kind = 'visitor'"
    return bool(await tx.value(query, session_id))


async def _is_a_guests(tx: Tx, session_id: str) -> bool:
    query = f"select true from conversations where {_NAMED} and owner_kind <> 'staff'"
    return bool(await tx.value(query, session_id))


async def find(tx: Tx, caller: Caller, name: str) -> Conversation:
    """By session id or by its own id. If the caller names nobody, a visitor's id is its proof."""
    named = await tx.all(
        Conversation,
        f"select * from conversations where ({_NAMED}) or id = $2",
        name,
        _as_uuid(name),
    )
    proved = None if caller.owner else Owner("visitor", name)
    visible = [each for each in named if caller.may_see(owner := owner_of(each)) or owner == proved]
    if not visible:
        raise _unknown()
    # Staff choose their own session ids, so one name can fit several.
    return min(visible, key=lambda c: (owner_of(c) != caller.owner, c.owner_kind == "staff"))


def _as_uuid(name: str) -> UUID | None:
    try:
        return UUID(name)
    except ValueError:
        return None


async def get(tx: Tx, conversation_id: UUID) -> Conversation:
    query = "select * from conversations where id = $1"
    if (conversation := await tx.first(Conversation, query, conversation_id)) is None:
        raise _unknown()
    return conversation


async def find_own(tx: Tx, caller: Caller, name: str) -> Conversation:
    """For what only its owner may do. The business sees a conversation, and does not own it."""
    conversation = await find(tx, caller, name)
    is_a_visitors_proof = caller.owner is None and not caller.may("oversee")
    if not is_a_visitors_proof and owner_of(conversation) != caller.owner:
        raise Forbidden(
            "owner_only", "Only its owner may do this. Send their token, or their `session_id`."
        )
    return conversation


async def hold(tx: Tx, conversation_id: UUID) -> Conversation:
    """Locked, and as it is now."""
    await lock(tx, conversation_id)
    return await get(tx, conversation_id)


async def lock(tx: Tx, conversation_id: UUID) -> None:
    await tx.execute("select from conversations where id = $1 for no key update", conversation_id)


async def touch(tx: Tx, conversation_id: UUID, *, numbers: int = 0) -> Conversation:
    """Locks it, marks it changed and takes numbers for that many messages."""
    conversation = await tx.first(
        Conversation,
        "update conversations set last_number = last_number + $2, updated_at = clock_timestamp()"
        " where id = $1 returning *",
        conversation_id,
        numbers,
    )
    if conversation is None:
        raise _unknown()
    return conversation


async def answering(
    tx: Tx,
    conversation_id: UUID,
    note: object,
    was_answered: bool | None = None,
    *,
    detected: str,
    reply: str,
) -> Conversation | None:
    """Locks it, numbers the answer, and keeps the note and languages. None if it is erased."""
    return await tx.first(
        Conversation,
        "update conversations set last_number = last_number + 1, updated_at = clock_timestamp(),"
        " language = $2, reply_language = $3, note = $4,"
        " was_answered = coalesce($5, was_answered) where id = $1 returning *",
        conversation_id,
        detected,
        reply,
        note,
        was_answered,
    )


def _unknown() -> NotFound:
    return NotFound("unknown_conversation", "No conversation of yours has this id.")
