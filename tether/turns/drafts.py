"""Passes on the model's words as it writes them: one statement a tick for all of a worker's turns.

A draft may be lost or cut short. Only the committed answer counts.
"""

import asyncio
import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Literal

from pydantic_core import to_json

from models.tables.base import now
from models.tables.turns import Turn
from tether.plumbing.changes import CHANNEL, topic
from tether.plumbing.db import Database
from tether.turns.scratch import IS_OPEN

PROGRESS = topic("progress")  # Some turn has more of its draft, or its answer.
# The tick lengthens with the number of drafts, which bounds the rows written in a second.
SHORTEST_TICK_SECONDS = 0.05
LONGEST_TICK_SECONDS = 0.5
SECONDS_PER_DRAFT = 0.002

Status = Literal["thinking", "tools"]

# A turn that is locked is being closed or erased, and must not hold up the others.
_WRITE = f"""
    with written as (
        insert into stream_events (turn_id, number, tenant_id, name, body)
        select new.turn_id, new.number, open.tenant_id, new.name, new.body
        from unnest($1::uuid[], $2::int[], $3::text[], $4::bytea[])
            new (turn_id, number, name, body),
        lateral (
            select turns.tenant_id
            from turns join conversations on conversations.id = conversation_id
            where turns.id = new.turn_id and {IS_OPEN} and handed_off_at is null
            for share of turns skip locked
        ) open
        on conflict do nothing returning turn_id
    )
    select array(select turn_id from written), pg_notify('{CHANNEL}', '{PROGRESS}')
"""

log = logging.getLogger(__name__)


class Draft:
    """One attempt's events. It does nothing for a turn that nobody asked to stream."""

    def __init__(self, turn: Turn, on_news: Callable[["Draft"], None]) -> None:
        self.turn_id = turn.id
        self.is_wanted = turn.delivery == "stream"
        self._on_news = on_news
        # Numbering from the turn's age in milliseconds puts these events after those of every
        # earlier attempt, even one that is still writing.
        self._number = max((now() - turn.created_at) // timedelta(milliseconds=1), 0)
        self._statuses: list[dict[str, object]] = []
        self._text = ""

    def begin(self, status: Status, tools: list[str] | None = None) -> None:
        """A new phase, which takes back any text before it."""
        self._statuses.append({"status": status} | ({"tools": tools} if tools else {}))
        self._text = ""
        self._on_news(self)

    def write(self, text: str) -> None:
        self._text += text
        self._on_news(self)

    def take(self) -> list[tuple[int, str, bytes]]:
        """The number, name and body of each event since the last call."""
        events = [("status", body) for body in self._statuses]
        if self._text:
            events.append(("delta", {"text": self._text}))
        numbered = enumerate(events, self._number + 1)
        self._number, self._statuses, self._text = self._number + len(events), [], ""
        return [(number, name, to_json(body)) for number, (name, body) in numbered]


class Drafts:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._unsent: set[Draft] = set()
        self._sending: asyncio.Task[None] | None = None

    def open(self, turn: Turn) -> Draft:
        return Draft(turn, self._send_soon)

    def _send_soon(self, draft: Draft) -> None:
        if draft.is_wanted:
            self._unsent.add(draft)
            if self._sending is None or self._sending.done():
                self._sending = asyncio.create_task(self._send_every_tick())

    async def _send_every_tick(self) -> None:
        while self._unsent:
            drafts, self._unsent = [draft for draft in self._unsent if draft.is_wanted], set()
            await self._send(drafts)
            tick = SHORTEST_TICK_SECONDS + len(drafts) * SECONDS_PER_DRAFT
            await asyncio.sleep(min(tick, LONGEST_TICK_SECONDS))

    async def _send(self, drafts: list[Draft]) -> None:
        if not (rows := [(draft.turn_id, *event) for draft in drafts for event in draft.take()]):
            return
        try:
            async with self._db.system_by_index() as tx:
                written = set(await tx.value(_WRITE, *zip(*rows, strict=True)))
        except Exception:
            log.warning("Drafts were not sent; their answers still will be", exc_info=True)
            written = set()
        for draft in drafts:  # One that lost some words stops, rather than show a gap.
            draft.is_wanted = draft.turn_id in written
