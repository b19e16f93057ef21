"""Replies that staff write once and use often. A tenant's are shared by all its staff."""

from typing import Annotated
from uuid import UUID

from asyncpg import UniqueViolationError
from pydantic import BaseModel, StringConstraints

from models.tables.inbox import SavedReply
from tether.plumbing.db import Tx
from tether.plumbing.errors import Conflict, NotFound
from tether.plumbing.paging import Page
from tether.plumbing.shape import Shape

MOST_REPLIES = 200

_MINE = "from saved_replies where tenant_id = current_tenant()"


class Wording(Shape):
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=8_000)]


class SavedReplyView(BaseModel, from_attributes=True):
    id: UUID
    title: str
    text: str


async def listed(tx: Tx, page: Page) -> tuple[list[SavedReplyView], str | None]:
    replies, cursor = await page.of(tx, SavedReply, f"select * {_MINE}")
    return [SavedReplyView.model_validate(reply) for reply in replies], cursor


async def add(tx: Tx, wording: Wording) -> SavedReplyView:
    # Two additions at once must not both take the last place.
    await tx.execute("select from tenants where id = current_tenant() for no key update")
    if await tx.value(f"select count(*) {_MINE}") >= MOST_REPLIES:
        raise Conflict(
            "too_many_saved_replies", f"The limit is {MOST_REPLIES} replies. Delete one first."
        )
    return await _write(
        tx,
        "insert into saved_replies (id, tenant_id, title, text)"
        " values (gen_random_uuid(), current_tenant(), $1, $2) returning *",
        wording,
    )


async def replace(tx: Tx, reply_id: UUID, wording: Wording) -> SavedReplyView:
    query = "update saved_replies set title = $1, text = $2 where id = $3 returning *"
    return await _write(tx, query, wording, reply_id)


async def remove(tx: Tx, reply_id: UUID) -> None:
    if not await tx.value(f"delete {_MINE} and id = $1 returning true", reply_id):
        raise _unknown()


async def _write(tx: Tx, query: str, wording: Wording, *more: object) -> SavedReplyView:
    try:
        reply = await tx.first(SavedReply, query, wording.title, wording.text, *more)
    except UniqueViolationError:
        raise Conflict(
            "title_taken",
            "A saved reply has this title. Choose another.",
            field="title",
            kind="taken",
        ) from None
    if reply is None:
        raise _unknown()
    return SavedReplyView.model_validate(reply)


def _unknown() -> NotFound:
    return NotFound("unknown_saved_reply", "No saved reply has this id.")
