"""`Idempotency-Key` for what staff write: the key decides the row's id, so a repeat finds it."""

from typing import TypeVar
from uuid import UUID, uuid4, uuid5

from models.tables.conversations import Message
from models.tables.inbox import PrivateNote
from tether.plumbing.db import Tx
from tether.plumbing.errors import Conflict

Written = TypeVar("Written", Message, PrivateNote)


def id_for(conversation_id: UUID, author: str | None, key: str | None) -> UUID:
    return uuid5(conversation_id, repr((author, key))) if key else uuid4()


async def earlier(tx: Tx, table: type[Written], row_id: UUID, text: str) -> Written | None:
    """The conversation must be locked, or two requests at once would both find nothing."""
    row = await tx.first(table, f"select * from {table.__tablename__} where id = $1", row_id)
    if row and row.text != text:
        raise Conflict(
            "idempotency_conflict",
            "This Idempotency-Key came with another body. Give each message its own key.",
        )
    return row
