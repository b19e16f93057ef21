"""Deals with a chat's arrivals in order. What is slow is done outside the chat's transaction."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import asyncpg

from models.contracts.channel import ChatRef, Received
from models.tables.channels import Arrival
from tether.actions.approvals import Approvals
from tether.channels import arrivals, buttons, chats, files, health, notices, phones, presses
from tether.channels.accounts import Accounts, exchange
from tether.channels.chats import Gone, OpenChat
from tether.channels.hearing import Hearing, command_in, shares_phone
from tether.channels.platform import Failure, Incoming, Later, Refused
from tether.conversations import messages
from tether.plumbing.db import OUTAGES, Database
from tether.plumbing.errors import TooFast
from tether.turns.notices import NO_ANSWER
from tether.turns.overload import Overloaded

PAUSE_SECONDS = 3
ACKNOWLEDGING_SECONDS = 2

log = logging.getLogger(__name__)


class _Settled(Exception):
    """Another attempt has dealt with the arrival."""


@dataclass(frozen=True)
class Receiver:
    db: Database
    accounts: Accounts
    approvals: Approvals

    async def receive(self, ref: ChatRef) -> Received:
        """What cannot be taken now, for a rate limit or an outage, waits and is not lost."""
        received = Received()
        try:
            for arrival in await self._with_their_files(ref):
                with suppress(_Settled):
                    await self._take(await self._load(ref), arrival, received)
        except TooFast as limit:
            received.wait_seconds = max(limit.retry_after, 1)
        except (Overloaded, Later):
            received.wait_seconds = PAUSE_SECONDS
        except Gone:
            pass
        return received

    async def _load(self, ref: ChatRef) -> OpenChat:
        async with self.db.tenant(ref.tenant_id) as tx:
            return await chats.load(tx, ref.chat_id)

    async def _with_their_files(self, ref: ChatRef) -> list[Arrival]:
        """All are fetched first, so that an album's turns begin together and get one answer."""
        while True:
            async with self.db.tenant(ref.tenant_id) as tx:
                waiting = await arrivals.waiting(tx, ref.chat_id)
            unfetched = [a for a in waiting if not a.fetched and arrivals.incoming_of(a).files]
            if not unfetched:
                return waiting
            for arrival in unfetched:
                await files.fetch(self.db, self.accounts, await self._load(ref), arrival)

    async def _take(self, chat: OpenChat, arrival: Arrival, received: Received) -> None:
        incoming = arrivals.incoming_of(arrival)
        take = self._take_press if incoming.pressed else self._take_message
        try:
            await take(chat, arrival, incoming, received)
        except (TooFast, Overloaded, Gone, _Settled, *OUTAGES, asyncpg.TransactionRollbackError):
            raise
        except Exception:  # A fault that would repeat must not hold up the chat.
            log.exception("A message could not be taken on channel %s", chat.channel.id)
            async with self._hearing(chat, arrival, received) as hearing:
                await chats.say(hearing.tx, hearing.chat, NO_ANSWER)

    async def _take_message(
        self, chat: OpenChat, arrival: Arrival, incoming: Incoming, received: Received
    ) -> None:
        is_asked_for = command_in(incoming.text) == "link" or shares_phone(chat, incoming)
        is_known, customer = False, None
        if incoming.phone and phones.is_due(chat, is_asked_for=is_asked_for):
            try:
                customer = await phones.owner_of(self.accounts.http, chat, incoming.phone)
                is_known = True
            except Refused as failure:
                async with self.db.tenant(chat.tenant.id) as tx:
                    await health.note(tx, chat.channel.id, failure)
        async with self._hearing(chat, arrival, received) as hearing:
            query = "update chats set envelope = $2 where id = $1"
            await hearing.tx.execute(query, chat.id, dict(incoming.chat.envelope))
            if is_known:
                await hearing.recognise(customer)
            was_told = chat.conversation.last_number > 0 and hearing.chat.owner != chat.owner
            await hearing.hear(incoming, was_linked=was_told)

    async def _take_press(
        self, chat: OpenChat, arrival: Arrival, press: Incoming, received: Received
    ) -> None:
        with suppress(Failure):
            async with exchange(ACKNOWLEDGING_SECONDS):
                await self.accounts.open(chat.channel).acknowledge(press)
        async with self.db.tenant(chat.tenant.id) as tx:
            button = await buttons.find(tx, press.pressed or "")
        if button is None or button.chat_id != chat.id:
            async with self._hearing(chat, arrival, received) as hearing:
                await chats.say(hearing.tx, hearing.chat, notices.OLD_BUTTON)
        elif button.kind == "choice":
            async with self._hearing(chat, arrival, received) as hearing:
                await hearing.choose(button)
        else:
            timeout = self.accounts.settings.tool_timeout_seconds
            decided = await presses.decide(self.approvals, chat, button, timeout)
            received.confirmed += filter(None, [decided.confirmed])
            async with self._hearing(chat, arrival, received) as hearing:
                if decided.reply:
                    await messages.post(hearing.tx, chat.conversation.id, "event", decided.reply)

    @asynccontextmanager
    async def _hearing(
        self, chat: OpenChat, arrival: Arrival, received: Received
    ) -> AsyncIterator[Hearing]:
        """The arrival is settled in the same transaction as all that it causes."""
        async with self.db.tenant(chat.tenant.id) as tx:
            hearing = Hearing(tx, self.accounts.settings, await chats.hold(tx, chat.id), arrival)
            if not await arrivals.settle(tx, arrival):
                raise _Settled
            yield hearing
        received.turns += hearing.turns
