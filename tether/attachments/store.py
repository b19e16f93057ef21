"""Attachments in Postgres. One is received first, and then claimed by the message that names it."""

import asyncio
from collections.abc import Sequence
from uuid import UUID

from models.tables.attachments import Attachment
from models.tables.conversations import Message
from tether.attachments import files
from tether.attachments.views import AttachmentView
from tether.plumbing.db import Database, Tx
from tether.plumbing.errors import NotFound
from tether.plumbing.settings import Settings
from tether.tenancy.owners import Owner

_WITHOUT_CONTENT = "id, kind, name, media_type, size, width, height, seconds"


async def receive(
    db: Database,
    tenant_id: UUID,
    owner: Owner | None,
    content: bytes,
    *,
    name: str,
    declared_type: str | None,
    settings: Settings,
) -> AttachmentView:
    """Checks and stores a file, for a message to name within a day. Raises a Refusal.

    A new visitor is no owner yet. Their file goes to whoever names its id first.
    """
    file = await asyncio.to_thread(files.check, content, name, declared_type, settings)
    attachment = Attachment(
        **vars(file),
        tenant_id=tenant_id,
        owner_kind=owner and owner.kind,
        owner_id=owner and owner.id,
        size=len(file.content),
    )
    async with db.tenant(tenant_id) as tx:
        await tx.insert(attachment)
    return AttachmentView.of(attachment)


async def claim(tx: Tx, message: Message, owner: Owner, ids: Sequence[UUID]) -> None:
    """Gives a stored message its attachments, in the order named."""
    claimed = await tx.all(
        Attachment,
        "update attachments set message_id = $2, owner_kind = $3, owner_id = $4"
        " where id = any($1) and message_id is null"
        " and (owner_id is null or (owner_kind, owner_id) = ($3, $4))"
        f" returning {_WITHOUT_CONTENT}",
        ids,
        message.id,
        owner.kind,
        owner.id,
    )
    if len(claimed) < len(set(ids)):
        raise NotFound(
            "unknown_attachment",
            "An attachment is unknown, has expired or is already sent. Upload it again.",
        )
    views = [AttachmentView.of(each) for each in sorted(claimed, key=lambda a: ids.index(a.id))]
    await tx.execute("update messages set attachments = $2 where id = $1", message.id, views)
