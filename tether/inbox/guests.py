"""What an owner leaves on their conversation: a read mark, a rating and an address.

None of these counts as activity, so none moves the conversation in a list.
"""

from typing import Annotated
from uuid import UUID

from pydantic import Field, StrictInt, StringConstraints

from tether.inbox import filing
from tether.plumbing import changes
from tether.plumbing.db import Tx
from tether.plumbing.shape import Shape
from tether.staff.email import Email

_UNREAD = """
    select id, (
        select count(*) from messages where conversation_id = conversations.id
            and number > read_number and role in ('staff', 'event')
    ) from conversations where id = any($1)
"""


class ReadMark(Shape):
    number: StrictInt = Field(ge=0, lt=2**31)


class NewRating(Shape):
    score: StrictInt = Field(ge=1, le=5)
    comment: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000)] = ""


class Address(Shape):
    email: Email | None  # None takes it back.


async def mark_read(tx: Tx, conversation_id: UUID, mark: ReadMark) -> None:
    """Never back, and never past the last message, which would hide those to come."""
    if await tx.value(
        "update conversations set read_number = least($2, last_number)"
        " where id = $1 and read_number < least($2, last_number) returning true",
        conversation_id,
        mark.number,
    ):
        await changes.announce(tx, conversation_id)


async def rate(tx: Tx, conversation_id: UUID, rating: NewRating) -> None:
    await tx.execute(
        "update conversations set rating_score = $2, rating_comment = $3, rated_at = now()"
        " where id = $1",
        conversation_id,
        rating.score,
        rating.comment or None,
    )
    await changes.announce(tx, conversation_id)


async def leave_address(tx: Tx, conversation_id: UUID, address: Address) -> None:
    """It may be a stranger's, so nothing is sent to it until a member of staff replies."""
    query = "update conversations set email = $2 where id = $1"
    await tx.execute(query, conversation_id, address.email)
    await filing.refile(tx, conversation_id)
    await changes.announce(tx, conversation_id)


async def unread(tx: Tx, conversation_ids: list[UUID]) -> dict[UUID, int]:
    return {each["id"]: each["count"] for each in await tx.records(_UNREAD, conversation_ids)}
