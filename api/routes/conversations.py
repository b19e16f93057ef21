import time
from collections.abc import AsyncGenerator
from contextlib import aclosing

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from api import streams
from api.auth import MayChat, MayReply
from api.context import Paged, Shared
from models.tables.conversations import Conversation
from tether import inbox
from tether.blocks import TextBlock
from tether.conversations import handoff, messages, store
from tether.conversations.views import ConversationView, MessageView, Status
from tether.plumbing.changes import Changes
from tether.plumbing.db import Database
from tether.plumbing.paging import Page
from tether.plumbing.shape import Shape
from tether.tenancy.callers import Caller
from tether.tenancy.owners import OwnerKind
from tether.turns.intake import check_prompt
from tether.turns.progress import Event

# The client then connects again, so an expired token does not listen for long.
STREAM_SECONDS = 300
REREAD_SECONDS = 15  # In case the notice of a change was lost.

router = APIRouter(prefix="/v1/conversations", tags=["conversations"])


class StaffReply(Shape):
    text: str


class ConversationPage(BaseModel):
    conversations: list[inbox.Listed]
    next_cursor: str | None


@router.get("")
async def list_conversations(
    caller: MayChat,
    services: Shared,
    page: Paged,
    status: Status | None = None,
    owner_kind: OwnerKind | None = None,
    owner_id: str | None = None,
) -> ConversationPage:
    wanted = inbox.Filter(status=status, owner_kind=owner_kind, owner_id=owner_id)
    async with services.db.tenant(caller.tenant.id) as tx:
        conversations, cursor = await inbox.listed(tx, caller, page, wanted)
    return ConversationPage(conversations=conversations, next_cursor=cursor)


# A host chooses its session ids, and one may hold a slash.
@router.get("/{name:path}", response_model=inbox.Transcript)
async def read_conversation(
    name: str, request: Request, caller: MayChat, services: Shared, page: Paged
) -> inbox.Transcript | Response:
    """By session id or id. With `Accept: text/event-stream`, sent again at every change."""
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        if not streams.is_wanted(request):
            return await inbox.read(tx, caller, conversation, page)
    return streams.respond(
        request, _transcripts(services.db, services.changes, caller, conversation, page)
    )


@router.post("/{name:path}/messages", status_code=201)
async def reply(name: str, body: StaffReply, caller: MayReply, services: Shared) -> MessageView:
    """A staff reply. It does not take the conversation over: `/handoff` does."""
    check_prompt(body.text, services.settings, field="text")
    author = caller.owner.id if caller.owner else None
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        blocks = [TextBlock(text=body.text)]
        return MessageView.of(await messages.post(tx, conversation.id, "staff", blocks, author))


@router.post("/{name:path}/handoff")
async def take_over(name: str, caller: MayReply, services: Shared) -> ConversationView:
    pack = (await services.profiles.current(caller.tenant)).pack
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        if await handoff.begin(tx, conversation, caller.actor):
            text = handoff.message(pack, conversation.reply_language)
            await messages.post(tx, conversation.id, "assistant", [TextBlock(text=text)])
        return ConversationView.of(await store.get(tx, conversation.id), for_staff=True)


@router.post("/{name:path}/release")
async def release(name: str, caller: MayReply, services: Shared) -> ConversationView:
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        await handoff.release(tx, conversation, caller.actor)
        return ConversationView.of(await store.get(tx, conversation.id), for_staff=True)


async def _transcripts(
    db: Database, changes: Changes, caller: Caller, conversation: Conversation, page: Page
) -> AsyncGenerator[Event | None]:
    sent, began = None, time.monotonic()
    read_at = began
    async with aclosing(changes.watch(conversation.id)) as wake_ups:
        async for has_changed in wake_ups:
            event = None
            if has_changed or time.monotonic() > read_at + REREAD_SECONDS:
                read_at = time.monotonic()
                async with db.tenant(caller.tenant.id) as tx:
                    conversation = await store.get(tx, conversation.id)
                    if conversation.updated_at != sent:
                        sent = conversation.updated_at
                        transcript = await inbox.read(tx, caller, conversation, page)
                        event = Event("conversation", transcript.model_dump())
            yield event
            if time.monotonic() > began + STREAM_SECONDS:
                return
