from dataclasses import dataclass
from uuid import uuid4

from temporalio import activity

from models.contracts.turn import Begun, ReadCall, Routed, Routing
from tether.plumbing.db import Database
from tether.plumbing.settings import Settings
from tether.turns import scratch
from tether.turns.reading import Reader
from tether.turns.route import attached, order
from tether.turns.route.conversation import asked_in, understand
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import BEGINNING, UNDERSTANDING, OpenTurns


@dataclass(frozen=True)
class RouteStep:
    db: Database
    turns: OpenTurns
    reader: Reader
    settings: Settings

    @activity.defn
    async def route(self, ref: Routing) -> Routed:
        turn = await self.turns.load(ref)
        if UNDERSTANDING not in turn.scratch:
            if seconds := await order.seconds_to_wait(self.db, self.settings, turn.row):
                return Routed(wait_seconds=seconds)
            if turn.row.number > 1:  # The turn before it may have just changed the conversation.
                turn = await self.turns.load(ref)
            async with self.db.tenant(ref.tenant_id) as tx:
                asked, settings = await asked_in(tx, turn), self.settings
                if ref.may_read and (unread := await attached.unread(tx, turn, asked, settings)):
                    return Routed(unread=unread, reading_seconds=settings.request_timeout_seconds)
                if turn.scratch:  # Written by a step that was in flight when the rest was lost.
                    await scratch.clear(tx, turn.id)
                await turn.put(tx, UNDERSTANDING, await understand(tx, turn, asked, settings))
                await turn.put(tx, BEGINNING, Begun(beginning=uuid4()))
        return Routed(intent=turn.need(UNDERSTANDING, Understanding).route.intent)

    @activity.defn
    async def read_attachment(self, call: ReadCall) -> str:
        return await self.reader.read(call)
