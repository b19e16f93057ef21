"""Conversations: reading them, and what their owners leave on them."""

import time
from collections.abc import AsyncGenerator
from contextlib import aclosing

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from api import streams
from api.auth import MayChat
from api.context import Paged, Shared
from models.tables.conversations import Conversation
from tether.conversations import store
from tether.conversations.views import ConversationView, Status
from tether.inbox import filing, guests, listing, transcript
from tether.inbox.transcript import StaffTranscript, Transcript
from tether.plumbing.db import Tx
from tether.plumbing.paging import Page
from tether.services import Services
from tether.tenancy.callers import Caller
from tether.tenancy.owners import OwnerKind
from tether.turns.progress import Event

# The client then connects again, so an expired token does not listen for long.
STREAM_SECONDS = 300
REREAD_SECONDS = 15  # In case the notice of a change was lost.

router = APIRouter(prefix="/v1/conversations", tags=["conversations"])


class ConversationPage(BaseModel):
    conversations: list[listing.Listed]
    next_cursor: str | None


@router.get("")
async def list_conversations(
    caller: MayChat,
    services: Shared,
    page: Paged,
    status: Status | None = None,
    owner_kind: OwnerKind | None = None,
    owner_id: str | None = None,
    assignee: str | None = None,
    assigned: bool | None = None,
    resolved: bool | None = None,
    search: listing.Words = "",
) -> ConversationPage:
    wanted = listing.Filter(
        status=status,
        owner_kind=owner_kind,
        owner_id=owner_id,
        assignee=assignee,
        assigned=assigned,
        resolved=resolved,
        search=search.strip(),
    )
    if wanted.search:
        await filing.file_latest(services.db, caller.tenant.id)
    async with services.db.tenant(caller.tenant.id) as tx:
        conversations, cursor = await listing.listed(tx, caller, page, wanted)
    return ConversationPage(conversations=conversations, next_cursor=cursor)


# A host chooses its session ids, and one may hold a slash.
@router.get("/{name:path}", response_model=StaffTranscript | Transcript)
async def read_conversation(
    name: str, request: Request, caller: MayChat, services: Shared, page: Paged
) -> Transcript | Response:
    """By session id or id. With `Accept: text/event-stream`, sent again at every change."""
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        if not streams.is_wanted(request):
            return await transcript.read(tx, caller, conversation, page, services.settings)
    return streams.respond(request, _transcripts(services, caller, conversation, page))


@router.post("/{name:path}/read")
async def mark_read(
    name: str, mark: guests.ReadMark, caller: MayChat, services: Shared
) -> ConversationView:
    """Its owner has seen the messages up to this number."""
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find_own(tx, caller, name)
        await guests.mark_read(tx, conversation.id, mark)
        return await _as_it_is_now(tx, caller, conversation)


@router.post("/{name:path}/rating")
async def rate(
    name: str, rating: guests.NewRating, caller: MayChat, services: Shared
) -> ConversationView:
    """By its owner. A second rating replaces the first."""
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find_own(tx, caller, name)
        await guests.rate(tx, conversation.id, rating)
        return await _as_it_is_now(tx, caller, conversation)


@router.post("/{name:path}/email")
async def leave_address(
    name: str, address: guests.Address, caller: MayChat, services: Shared
) -> ConversationView:
    """By its owner. Staff's replies are mailed there from now on."""
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find_own(tx, caller, name)
        await guests.leave_address(tx, conversation.id, address)
        return await _as_it_is_now(tx, caller, conversation)


async def _as_it_is_now(tx: Tx, caller: Caller, conversation: Conversation) -> ConversationView:
    conversation = await store.get(tx, conversation.id)
    return ConversationView.of(conversation, for_staff=caller.may("oversee"))


async def _transcripts(
    services: Services, caller: Caller, conversation: Conversation, page: Page
) -> AsyncGenerator[Event | None]:
    """Only what differs is sent, so a guest's stream does not even stir at a private note."""
    sent, began = None, time.monotonic()
    read_at = began
    async with aclosing(services.changes.watch(conversation.id)) as wake_ups:
        async for has_changed in wake_ups:
            event = None
            if has_changed or time.monotonic() > read_at + REREAD_SECONDS:
                read_at = time.monotonic()
                async with services.db.tenant(caller.tenant.id) as tx:
                    before, conversation = conversation, await store.get(tx, conversation.id)
                    if has_changed or conversation.updated_at != before.updated_at:
                        latest = await transcript.read(
                            tx, caller, conversation, page, services.settings
                        )
                        if latest != sent:
                            sent, event = latest, Event("conversation", latest.model_dump())
            yield event
            if time.monotonic() > began + STREAM_SECONDS:
                return
