"""Private notes. They are kept apart from messages, and only staff's transcript reads them."""

from datetime import datetime
from uuid import UUID

from pydantic import BaseModel

from models.tables.inbox import PrivateNote
from tether.conversations import store
from tether.inbox import filing, repeats
from tether.plumbing import changes
from tether.plumbing.db import Tx
from tether.plumbing.errors import Conflict, Forbidden, NotFound
from tether.tenancy.callers import Caller

MOST_NOTES = 200


class NoteView(BaseModel, from_attributes=True):
    id: UUID
    author: str | None
    text: str
    created_at: datetime


async def of_conversation(tx: Tx, conversation_id: UUID) -> list[NoteView]:
    query = "select * from private_notes where conversation_id = $1 order by created_at"
    return [NoteView.model_validate(n) for n in await tx.all(PrivateNote, query, conversation_id)]


async def add(
    tx: Tx, conversation_id: UUID, author: str | None, text: str, key: str | None
) -> NoteView:
    conversation = await store.hold(tx, conversation_id)
    note_id = repeats.id_for(conversation_id, author, key)
    if earlier := await repeats.earlier(tx, PrivateNote, note_id, text):
        return NoteView.model_validate(earlier)
    count = "select count(*) from private_notes where conversation_id = $1"
    if await tx.value(count, conversation_id) >= MOST_NOTES:
        raise Conflict("too_many_notes", f"The limit is {MOST_NOTES} notes. Delete one first.")
    note = PrivateNote(
        id=note_id,
        tenant_id=conversation.tenant_id,
        conversation_id=conversation_id,
        author=author,
        text=text,
    )
    await tx.insert(note)
    await _changed(tx, conversation_id)
    return NoteView.model_validate(note)


async def remove(tx: Tx, caller: Caller, note_id: UUID) -> None:
    note = await tx.first(PrivateNote, "select * from private_notes where id = $1", note_id)
    if not (note and caller.may_see(store.owner_of(await store.hold(tx, note.conversation_id)))):
        raise NotFound("unknown_note", "No note has this id.")
    if not caller.may("manage") and note.author != (caller.owner and caller.owner.id):
        raise Forbidden("forbidden", "Only its author or an admin may delete a note.")
    await tx.execute("delete from private_notes where id = $1", note_id)
    await _changed(tx, note.conversation_id)


async def _changed(tx: Tx, conversation_id: UUID) -> None:
    await filing.refile(tx, conversation_id)
    await changes.announce(tx, conversation_id)
