"""What staff do in the inbox."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Header

from api.auth import MayReply
from api.context import Shared
from tether.blocks import TextBlock
from tether.conversations import handoff, messages, store
from tether.conversations.views import ConversationView, MessageView
from tether.inbox import desk, notes, work
from tether.plumbing.db import Tx
from tether.plumbing.shape import Shape
from tether.tenancy.owners import HostId
from tether.turns.intake import check_prompt

router = APIRouter(prefix="/v1", tags=["inbox"])

IdempotencyKey = Annotated[str | None, Header()]


class Writing(Shape):
    text: str


class Assignment(Shape):
    assignee: HostId | None


@router.get("/inbox")
async def read_work(caller: MayReply, services: Shared) -> work.Work:
    """What calls for this member of staff."""
    async with services.db.tenant(caller.tenant.id) as tx:
        return await work.of(tx, caller)


@router.post("/conversations/{name:path}/messages", status_code=201)
async def reply(
    name: str,
    body: Writing,
    caller: MayReply,
    services: Shared,
    idempotency_key: IdempotencyKey = None,
) -> MessageView:
    """A staff reply. Unless a person was asked for, the assistant goes on: `/handoff` stops it."""
    check_prompt(body.text, services.settings, field="text")
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        message = await desk.reply(tx, caller, conversation.id, body.text, idempotency_key)
    return MessageView.of(message)


@router.post("/conversations/{name:path}/handoff")
async def take_over(name: str, caller: MayReply, services: Shared) -> ConversationView:
    pack = (await services.profiles.current(caller.tenant)).pack
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        if await handoff.take_over(tx, conversation.id, caller.actor, desk.staff_id(caller)):
            text = handoff.message(pack, conversation.reply_language)
            await messages.post(tx, conversation.id, "assistant", [TextBlock(text=text)])
        return await _view(tx, conversation.id)


@router.post("/conversations/{name:path}/release")
async def release(name: str, caller: MayReply, services: Shared) -> ConversationView:
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        await handoff.release(tx, conversation, caller.actor)
        return await _view(tx, conversation.id)


@router.post("/conversations/{name:path}/assign")
async def assign(
    name: str, body: Assignment, caller: MayReply, services: Shared
) -> ConversationView:
    """To a member's `user_id`, or with null to nobody."""
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        await desk.assign(tx, caller, conversation.id, body.assignee)
        return await _view(tx, conversation.id)


@router.post("/conversations/{name:path}/resolve")
async def resolve(name: str, caller: MayReply, services: Shared) -> ConversationView:
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        await desk.resolve(tx, caller, conversation.id)
        return await _view(tx, conversation.id)


@router.post("/conversations/{name:path}/reopen")
async def reopen(name: str, caller: MayReply, services: Shared) -> ConversationView:
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        await desk.reopen(tx, caller, conversation.id)
        return await _view(tx, conversation.id)


@router.post("/conversations/{name:path}/notes", status_code=201)
async def add_note(
    name: str,
    body: Writing,
    caller: MayReply,
    services: Shared,
    idempotency_key: IdempotencyKey = None,
) -> notes.NoteView:
    """Only staff read it: never the owner, the model or the webhook."""
    check_prompt(body.text, services.settings, field="text")
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        author = desk.staff_id(caller)
        return await notes.add(tx, conversation.id, author, body.text, idempotency_key)


@router.delete("/notes/{note_id}", status_code=204)
async def delete_note(note_id: UUID, caller: MayReply, services: Shared) -> None:
    async with services.db.tenant(caller.tenant.id) as tx:
        await notes.remove(tx, caller, note_id)


async def _view(tx: Tx, conversation_id: UUID) -> ConversationView:
    return ConversationView.of(await store.get(tx, conversation_id), for_staff=True)
