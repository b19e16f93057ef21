"""Lists of conversations: a guest's own, or the inbox."""

from itertools import chain
from typing import Annotated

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

# Up to so many matches are fetched by id. More are so common that the newest are soon found.
FEW_MATCHES = 5_000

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
    unread: int  # By its owner.
    match: MessageView | None  # In a search, a message that has a word that was sought.


async def listed(
    tx: Tx, caller: Caller, page: Page, wanted: Filter
) -> tuple[list[Listed], str | None]:
    """The most recently active first."""
    for_staff = caller.may("oversee")
    sought = terms.sought(wanted.search) if wanted.search else None
    arguments = [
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
    found, more = ("", []) if sought is None else await _found(tx, sought, 10, for_staff)
    conversations, cursor = await page.of(
        tx, Conversation, _WANTED + found, *arguments, *more, by="updated_at"
    )
    ids = [conversation.id for conversation in conversations]
    latest = await tx.all(
        Message,
        "select last.* from unnest($1::uuid[]) listed (id), lateral (select * from messages"
        " where conversation_id = listed.id order by number desc limit 1) last",
        ids,
    )
    last = {message.conversation_id: message_view(message, caller) for message in latest}
    unread = await guests.unread(tx, ids)
    matches = await search.matching(tx, ids, sought) if sought else {}
    return [
        Listed.of(
            each,
            for_staff=for_staff,
            last_message=last.get(each.id),
            unread=unread.get(each.id, 0),
            match=message_view(matches[each.id], caller) if each.id in matches else None,
        )
        for each in conversations
    ], cursor


async def _found(
    tx: Tx, sought: list[list[str]], place: int, for_staff: bool
) -> tuple[str, list[object]]:
    """A condition on conversations, and its arguments from `$place` on."""
    pieces: list[object] = [*chain(*sought)]
    if for_staff:  # A guest has few conversations, and must not set off a reading of everyone's.
        has_them = search.condition(sought, 1, with_notes=True)
        ids = await tx.value(
            "select array(select conversation_id from conversation_terms"
            f" where tenant_id = current_tenant() and {has_them} limit {FEW_MATCHES + 1})",
            *pieces,
        )
        if len(ids) <= FEW_MATCHES:
            return f"and id = any(${place})", [ids]
    has_them = search.condition(sought, place, with_notes=for_staff)
    return (
        f"and (select {has_them} from conversation_terms where conversation_id = conversations.id)",
        pieces,
    )
