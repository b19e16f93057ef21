"""The words in a voice note or a document. They are found once, and kept with the file."""

from uuid import UUID

from models.tables.attachments import Attachment
from models.tables.conversations import Message
from tether.attachments.views import attached_to
from tether.conversations import store as conversations
from tether.knowledge import readers
from tether.plumbing import changes
from tether.plumbing.db import Tx

MOST_CHARACTERS = 100_000  # Of a document. No model is shown more.

_SHOW_TRANSCRIPT = """
    update messages set attachments = (
        select jsonb_agg(
            each || case when each->>'id' = $2 then jsonb_build_object('transcript', $3::text)
                else '{}' end
            order by place
        ) from jsonb_array_elements(attachments) with ordinality as listed(each, place)
    ) where id = $1
"""


def said_in(message: Message) -> str:
    """What its writer typed and spoke. A document's words are not theirs."""
    spoken = (each.transcript for each in attached_to(message))
    return "\n".join(filter(None, [message.text, *spoken]))


def of_document(document: Attachment) -> str:
    """Empty for a scan, or a file that is locked or damaged. It takes CPU."""
    try:
        read = readers.read(
            document.content, filename=document.name, content_type=document.media_type
        )
    except readers.Unreadable:
        return ""
    return read.text[:MOST_CHARACTERS]


async def keep(tx: Tx, conversation_id: UUID, attachment: Attachment, words: str) -> None:
    """The first to be found stay. Nothing is written of a conversation that has been erased."""
    await conversations.lock(tx, conversation_id)
    query = "update attachments set words = $2 where id = $1 and words is null returning true"
    if await tx.value(query, attachment.id, words) and attachment.kind == "voice":
        await tx.execute(_SHOW_TRANSCRIPT, attachment.message_id, str(attachment.id), words)
        await conversations.touch(tx, conversation_id)
        await changes.announce(tx, conversation_id)


async def found_in(tx: Tx, ids: list[UUID]) -> dict[UUID, str]:
    """For those that have been read."""
    query = "select id, words from attachments where id = any($1) and words is not null"
    records = await tx.records(query, ids) if ids else []
    return {record["id"]: record["words"] for record in records}
