"""Finding turns."""

from datetime import timedelta
from uuid import UUID

from models.contracts.turn import TurnRef
from models.tables.turns import Turn
from tether.plumbing.db import Tx
from tether.plumbing.errors import NotFound
from tether.tenancy.callers import Caller
from tether.tenancy.owners import Owner


async def get(tx: Tx, turn_id: UUID) -> Turn:
    if (turn := await tx.first(Turn, "select * from turns where id = $1", turn_id)) is None:
        raise unknown()
    return turn


async def find(tx: Tx, caller: Caller, turn_id: UUID) -> tuple[Turn, str]:
    """The turn and its session id."""
    for record in await tx.records(
        "select turns.*, session_id, owner_kind, owner_id from turns"
        " join conversations on conversations.id = conversation_id where turns.id = $1",
        turn_id,
    ):
        if caller.may_see(Owner.stored(record["owner_kind"], record["owner_id"])):
            return Turn.model_construct(**record), record["session_id"]
    raise unknown()


async def backlog(tx: Tx) -> tuple[int, timedelta]:
    """How many turns are open, and the age of the oldest."""
    [(count, age)] = await tx.records(
        "select count(*), coalesce(now() - min(created_at), '0') from turns"
        " where finished_at is null"
    )
    return count, age


async def open_for(tx: Tx, longer_than: timedelta) -> list[tuple[TurnRef, timedelta]]:
    """Oldest first, each with its age."""
    records = await tx.records(
        "select tenant_id, id, now() - created_at from turns"
        " where finished_at is null and created_at < now() - $1::interval order by created_at",
        longer_than,
    )
    return [(TurnRef(tenant_id=tenant, turn_id=turn), age) for tenant, turn, age in records]


def unknown() -> NotFound:
    return NotFound(
        "unknown_turn", "No turn of yours has this id. A visitor adds `?session_id=` to show it is."
    )
