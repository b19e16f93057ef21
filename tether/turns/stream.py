"""What a streaming client is told while the model writes. It is a draft until the turn commits."""

import asyncio
from contextlib import suppress
from typing import Literal, Self

from pydantic_core import to_json

from models.tables.turns import Turn
from tether.changes import CHANNEL
from tether.db import OUTAGES, Database

BATCH_SECONDS = 0.05

Status = Literal["thinking", "tools"]

# Whoever writes a number first has the stream: an attempt that was given up for dead finds its
# next number taken by its successor, and falls silent.
_APPEND = f"""
    with added as (
        insert into stream_events (turn_id, number, tenant_id, name, body)
        select turns.id, coalesce($2, (
            select coalesce(max(number), 0) + 1 from stream_events where turn_id = $1
        )), turns.tenant_id, $3, $4
        from turns join conversations on conversations.id = conversation_id
        where turns.id = $1 and finished_at is null and handed_off_at is null for share of turns
        on conflict do nothing returning number
    )
    select number, pg_notify('{CHANNEL}', $5) from added
"""


class Stream:
    """One attempt's events. Does nothing for a turn that nobody asked to stream."""

    def __init__(self, db: Database, turn: Turn) -> None:
        self.is_wanted = turn.delivery == "stream"
        self._db = db
        self._turn = turn
        self._next: int | None = None
        self._events: list[tuple[str, dict[str, object]]] = []
        self._text = ""
        self._ending = asyncio.Event()
        self._sending: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        self._ending.set()
        if self._sending:
            await self._sending

    async def begin(self, status: Status, tools: list[str] | None = None) -> None:
        """A new phase, which takes back any text before it."""
        self._text = ""
        self._events.append(("status", {"status": status} | ({"tools": tools} if tools else {})))
        self._send_soon()

    async def write(self, text: str) -> None:
        self._text += text
        self._send_soon()

    def _send_soon(self) -> None:
        if self.is_wanted and (self._sending is None or self._sending.done()):
            self._sending = asyncio.create_task(self._send())

    async def _send(self) -> None:
        """The first words leave at once; later ones gather while those before them are sent."""
        while self.is_wanted and (self._events or self._text):
            if self._events:
                await self._append(*self._events.pop(0))
                continue
            text, self._text = self._text, ""
            await self._append("delta", {"text": text})
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ending.wait(), BATCH_SECONDS)

    async def _append(self, name: str, body: dict[str, object]) -> None:
        turn, number = self._turn, None
        with suppress(*OUTAGES):
            async with self._db.tenant(turn.tenant_id) as tx:
                number = await tx.value(
                    _APPEND, turn.id, self._next, name, to_json(body), str(turn.conversation_id)
                )
        self.is_wanted = number is not None
        self._next = number and number + 1
