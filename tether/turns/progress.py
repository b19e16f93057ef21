"""Follows turns to their answers: one read a tick for all the requests of an API process."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from pydantic_core import from_json

from tether.plumbing.changes import POLL_SECONDS, Changes, was_set
from tether.plumbing.db import Database
from tether.turns import store
from tether.turns.drafts import PROGRESS

# The pause between reads lengthens with the turns followed, since each read looks at them all.
SECONDS_PER_TURN = 0.0005
LONGEST_PAUSE_SECONDS = 0.1

# A turn that was merged into a later one of its burst has that one's answer.
_READ = """
    select * from (
        select place, turn.id is null as is_erased, answer, streamed, array(
            select (number, name::text, body) from stream_events
            where turn_id = followed.id and number > followed.read order by number
        ) as events
        from unnest($1::uuid[], $2::int[]) with ordinality followed (id, read, place)
        left join lateral (
            select id, answer, streamed from turns
            where id = (select coalesce(merged_into, id) from turns where id = followed.id) limit 1
        ) turn on true offset 0
    ) news where is_erased or answer is not null or cardinality(events) > 0
"""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Event:
    name: str
    body: dict[str, Any]
    number: int | None = None  # What a client resumes after.


@dataclass(eq=False)
class _Follower:
    turn_id: UUID
    read: int | None  # The number of the last event fetched. None fetches no events.
    events: list[Event] = field(default_factory=list)
    answer: dict[str, Any] | None = None
    streamed: str | None = None
    is_erased: bool = False
    has_news: asyncio.Event = field(default_factory=asyncio.Event)


class Progress:
    """Its caller checks who may see a turn. Both methods raise NotFound if the turn is erased."""

    def __init__(self, db: Database, changes: Changes) -> None:
        self._db = db
        self._changes = changes
        self._followers: set[_Follower] = set()
        self._reading: asyncio.Task[None] | None = None

    async def answer(self, turn_id: UUID, seconds: float) -> dict[str, Any] | None:
        """None if it takes longer than that."""
        follower = _Follower(turn_id, read=None)
        async with aclosing(self._watch(follower, seconds)) as wake_ups:
            await anext(wake_ups)
        return follower.answer

    async def events(self, turn_id: UUID, after: int) -> AsyncGenerator[Event | None]:
        """The events past `after`, and last the answer. None each second that nothing happens."""
        follower, shown, last = _Follower(turn_id, read=0), _Shown(), 0
        async with aclosing(self._watch(follower, POLL_SECONDS)) as wake_ups:
            async for has_news in wake_ups:
                if not has_news:
                    yield None
                while follower.events:
                    stored = follower.events.pop(0)
                    last, events = stored.number or 0, shown.advance(stored)
                    for event in events if last > after else ():
                        yield event
                if follower.answer:
                    if last < after:  # The events that the client saw went with the scratch.
                        yield Event("reset", {})
                    for event in shown.finish(follower.streamed or follower.answer["text"]):
                        yield event
                    yield Event("done", follower.answer)
                    return

    async def _watch(self, follower: _Follower, seconds: float) -> AsyncGenerator[bool]:
        self._followers.add(follower)
        self._changes.wake(PROGRESS)
        if self._reading is None:
            self._reading = asyncio.create_task(self._read_every_tick())
        try:
            while True:
                has_news = await was_set(follower.has_news, seconds)
                if follower.is_erased:
                    raise store.unknown()
                yield has_news
        finally:
            self._followers.remove(follower)
            if not self._followers and self._reading:
                self._reading.cancel()
                self._reading = None

    async def _read_every_tick(self) -> None:
        async with aclosing(self._changes.watch(PROGRESS)) as wake_ups:
            async for _ in wake_ups:
                followers = list(self._followers)
                try:
                    await self._read(followers)
                except Exception:
                    log.warning("Turns cannot be read; trying again shortly", exc_info=True)
                await asyncio.sleep(min(len(followers) * SECONDS_PER_TURN, LONGEST_PAUSE_SECONDS))

    async def _read(self, followers: list[_Follower]) -> None:
        async with self._db.system_by_index() as tx:
            ids, numbers = [each.turn_id for each in followers], [each.read for each in followers]
            news = await tx.records(_READ, ids, numbers)
        for place, is_erased, answer, streamed, rows in news:
            follower = followers[place - 1]
            follower.is_erased, follower.answer, follower.streamed = is_erased, answer, streamed
            for number, name, body in rows:
                follower.events.append(Event(name, from_json(body), number))
                follower.read = number
            follower.has_news.set()


class _Shown:
    """The draft as the client has it on show."""

    def __init__(self) -> None:
        self._text = ""

    def advance(self, event: Event) -> list[Event]:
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
