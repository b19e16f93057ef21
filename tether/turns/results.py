"""Reading a turn's result, and following it until there is one."""

import time
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from pydantic_core import from_json

from models.tables.turns import StreamEvent, Turn
from tether.db import CONFINED, OUTAGES, Tx
from tether.errors import NotFound
from tether.services import Services
from tether.tenancy.callers import Caller
from tether.tenancy.owners import Owner


@dataclass(frozen=True)
class Event:
    name: str
    body: dict[str, Any]
    number: int | None = None  # What a client resumes after.


async def find(tx: Tx, caller: Caller, turn_id: UUID, proof: str | None) -> tuple[Turn, str]:
    """The turn and its session id."""
    for record in await tx.records(
        "select turns.*, session_id, owner_kind, owner_id from turns"
        " join conversations on conversations.id = conversation_id where turns.id = $1",
        turn_id,
    ):
        owner = Owner.stored(record["owner_kind"], record["owner_id"])
        if proof in (None, record["session_id"]) and caller.may_see(owner, proof):
            return Turn.model_construct(**record), record["session_id"]
    raise _unknown()


async def answering(tx: Tx, turn: Turn) -> Turn:
    """The turn as it is now, or the one of its burst that answers for it."""
    query = (
        f"select * from turns where {CONFINED}"
        " and id = (select coalesce(merged_into, id) from turns where id = $2)"
    )
    if (current := await tx.first(Turn, query, turn.tenant_id, turn.id)) is None:
        raise _unknown()
    return current


async def wait(services: Services, turn: Turn, seconds: float) -> dict[str, Any] | None:
    """The answer, unless it takes longer than that."""
    give_up = time.monotonic() + seconds
    async with aclosing(services.changes.watch(turn.conversation_id)) as changed:
        async for _ in changed:
            with suppress(*OUTAGES):
                async with services.db.statement() as tx:
                    turn = await answering(tx, turn)
            if turn.answer or time.monotonic() > give_up:
                break
    return turn.answer


async def follow(services: Services, turn: Turn, after: int) -> AsyncIterator[Event | None]:
    """The events past `after`, and last the answer. None now and then, while nothing happens."""
    draft, read = _Draft(), 0
    async with aclosing(services.changes.watch(turn.conversation_id)) as changed:
        async for _ in changed:
            stored: list[StreamEvent] = []
            with suppress(*OUTAGES):
                async with services.db.tenant(turn.tenant_id) as tx:
                    query = (
                        "select * from stream_events"
                        " where turn_id = $1 and number > $2 order by number"
                    )
                    stored = await tx.all(StreamEvent, query, turn.id, read)
                    turn = await answering(tx, turn)
            for row in stored:
                read, events = row.number, draft.advance(row)
                for event in events if read > after else ():
                    yield event
            if turn.answer:
                # What was streamed goes with the scratch, so a late resumption cannot place itself.
                if read < after:
                    yield Event("reset", {})
                for event in draft.finish(turn.streamed or turn.answer["text"]):
                    yield event
                yield Event("done", turn.answer)
                return
            if not stored:
                yield None


class _Draft:
    """The text that the client has on show."""

    def __init__(self) -> None:
        self._text = ""

    def advance(self, row: StreamEvent) -> list[Event]:
        event = Event(row.name, from_json(row.body), row.number)
        if event.name == "delta":
            self._text += event.body["text"]
            return [event]
        return [*self._reset(), event]

    def finish(self, text: str) -> list[Event]:
        if self._text.strip() == text.strip():
            return []
        events = [] if text.startswith(self._text.lstrip()) else self._reset()
        rest = text.removeprefix(self._text.lstrip())
        return [*events, Event("delta", {"text": rest})] if rest else events

    def _reset(self) -> list[Event]:
        shown, self._text = self._text, ""
        return [Event("reset", {})] if shown else []


def _unknown() -> NotFound:
    return NotFound(
        "unknown_turn", "No turn of yours has this id. A visitor adds `?session_id=` to show it is."
    )
