"""Attachments in Postgres. One is received first, and then claimed by the message that names it."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple
from uuid import UUID

from models.tables.attachments import Attachment
from models.tables.conversations import Message
from tether.attachments import files
from tether.attachments.views import AttachmentView
from tether.plumbing.db import Database, Tx
from tether.plumbing.errors import NotFound, TooLarge
from tether.plumbing.settings import Settings
from tether.tenancy import rates
from tether.tenancy.callers import Caller
from tether.tenancy.owners import Owner

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

UPLOADS_PER_MINUTE = 30
_WITHOUT_CONTENT = "id, kind, name, media_type, size, width, height, seconds"
# Few, since a photo takes some hundred megabytes while it is decoded.
_THREADS = ThreadPoolExecutor(2, "attachments")


async def in_thread(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREADS, work, *arguments)


async def admit(db: Database, caller: Caller) -> None:
    """A visitor's session is not checked until they send, so a browser counts by its address."""
    is_a_visitor = caller.owner is None or caller.owner.kind == "visitor"
    uploader = caller.address if is_a_visitor and caller.key_kind == "publishable" else caller.owner
    if uploader:
        async with db.tenant(caller.tenant.id) as tx:
            await rates.admit(tx, f"uploads:{uploader}", UPLOADS_PER_MINUTE)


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
    if not settings.max_attachments:
        raise TooLarge("too_many_attachments", "This Tether takes no attachments.")
    file = await in_thread(files.check, content, name, declared_type, settings)
    attachment = Attachment(
        **vars(file),
        tenant_id=tenant_id,
        owner_kind=owner.kind if owner else None,
        owner_id=owner.id if owner else None,
        size=len(file.content),
    )
    async with db.tenant(tenant_id) as tx:
        query = "select coalesce(sum(size), 0) from attachments where tenant_id = current_tenant()"
        if await tx.value(query) + attachment.size > settings.max_attachment_bytes_per_tenant:
            raise TooLarge("attachments_full", "There is no room for more files. Write it instead.")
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


async def get(tx: Tx, attachment_id: UUID) -> Attachment | None:
    return await tx.first(Attachment, "select * from attachments where id = $1", attachment_id)


async def find(tx: Tx, caller: Caller, attachment_id: UUID) -> Attachment:
    found = await get(tx, attachment_id)
    if found and found.owner_kind and found.owner_id:
        owner = Owner.stored(found.owner_kind, found.owner_id)
        if caller.may_see(owner) if found.message_id else owner == caller.owner:
            return found
    raise NotFound("unknown_attachment", "No attachment of yours has this id.")


async def contents(db: Database, tenant_id: UUID, ids: Sequence[UUID]) -> dict[UUID, bytes]:
    if not ids:
        return {}
    async with db.tenant(tenant_id) as tx:
        records = await tx.records("select id, content from attachments where id = any($1)", ids)
    return {record["id"]: record["content"] for record in records}


async def forget_unsent(tx: Tx, owner: Owner) -> None:
    """Those that were sent go with their messages."""
    await tx.execute(
        "delete from attachments where tenant_id = current_tenant() and message_id is null"
        " and owner_kind = $1 and owner_id = $2",
        owner.kind,
        owner.id,
    )


async def sweep(tx: Tx) -> None:
    await tx.execute(
        "delete from attachments where message_id is null and created_at < now() - interval '1 day'"
    )
