"""Lists of conversations: a guest's own, or the inbox."""

from typing import Annotated
from uuid import UUID

from pydantic import Field

from models.tables.conversations import Conversation, Message
from tether.conversations.handoff import WITH_STAFF
from tether.conversations.views import ConversationView, MessageView, Status
from tether.inbox import guests, search, terms
from tether.inbox.transcript import message_view
from tether.plumbing.db import Tx
from tether.plumbing.paging import Page
from tether.plumbing.shape import Shape
from tether.tenancy.callers import Caller
from tether.tenancy.owners import OwnerKind

Words = Annotated[str, Field(max_length=500)]

_WANTED = f"""
    select * from conversations where tenant_id = current_tenant()
        and ($1::text is null or $1 = 'handed_off' and {WITH_STAFF}
            or $1 = 'open' and not {WITH_STAFF})
        and ($2::text is null or owner_kind = $2) and ($3::text is null or owner_id = $3)
        and ((owner_kind, owner_id) = ($4, $5) or $6 and ($4 is null or owner_kind <> 'staff'))
        and ($7::text is null or assignee = $7)
        and ($8::bool is null or (assignee is not null) = $8)
        and ($9::bool is null or (resolved_at is not null) = $9)
"""


class Filter(Shape):
    status: Status | None = None
    owner_kind: OwnerKind | None = None
    owner_id: str | None = None
    assignee: str | None = None
    assigned: bool | None = None
    resolved: bool | None = None
    search: Words | None = None


class Listed(ConversationView):
    last_message: MessageView | None
    last_question: MessageView | None  # The last that its owner wrote.
    unread: int  # By its owner.
    match: MessageView | None  # In a search, a message that has a word that was sought.


async def listed(
    tx: Tx, caller: Caller, page: Page, wanted: Filter
) -> tuple[list[Listed], str | None]:
    """The most recently active first."""
    for_staff = caller.may("oversee")
    sought = terms.sought(wanted.search) if wanted.search else None
    query = _WANTED
    arguments: list[object] = [
        wanted.status,
        wanted.owner_kind,
        wanted.owner_id,
        caller.owner and caller.owner.kind,
        caller.owner and caller.owner.id,
        for_staff,
        wanted.assignee if for_staff else None,
        wanted.assigned if for_staff else None,
        wanted.resolved,
    ]
    if sought is not None:
        found, numbers = await search.condition(
            tx, sought, len(arguments) + 1, with_notes=for_staff
        )
        query, arguments = f"{query} and {found}", [*arguments, numbers]
    conversations, cursor = await page.of(tx, Conversation, query, *arguments, by="updated_at")
    ids = [conversation.id for conversation in conversations]
    last, asked = await _last(tx, ids, "true"), await _last(tx, ids, "role = 'user'")
    unread = await guests.unread(tx, ids)
    matches = await search.matching(tx, ids, sought) if sought else {}

    def shown(message: Message | None) -> MessageView | None:
        return message_view(message, caller) if message else None

    return [
        Listed.of(
            each,
            for_staff=for_staff,
            last_message=shown(last.get(each.id)),
            last_question=shown(asked.get(each.id)),
            unread=unread.get(each.id, 0),
            match=shown(matches.get(each.id)),
        )
        for each in conversations
    ], cursor


async def _last(tx: Tx, ids: list[UUID], condition: str) -> dict[UUID, Message]:
    latest = await tx.all(
        Message,
        "select last.* from unnest($1::uuid[]) listed (id), lateral (select * from messages"
        f" where conversation_id = listed.id and {condition} order by number desc limit 1) last",
        ids,
    )
    return {message.conversation_id: message for message in latest}
