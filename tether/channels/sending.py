"""Sends a chat's messages in order, a piece at a time, and shows typing while more is to come.

No platform takes a key against repeats. So a piece is sent again, and may be seen twice, if its
worker dies while sending it or the platform's answer is lost.
"""

import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

import asyncpg
from pydantic import TypeAdapter

from models.contracts.channel import ChatRef
from models.tables.base import now
from models.tables.channels import Departure
from models.tables.conversations import Message
from tether.channels import chats, departures, health, needs
from tether.channels.accounts import EXCHANGE_SECONDS, Accounts, exchange
from tether.channels.chats import Gone, OpenChat
from tether.channels.composing import compose
from tether.channels.kinds import PLATFORMS
from tether.channels.platform import Broken, Failure, Later, Outgoing, Platform, Refused
from tether.conversations import store as conversations
from tether.plumbing import changes
from tether.plumbing.db import OUTAGES, Database, Tx, through_outage
from tether.plumbing.presence import Presence
from tether.plumbing.tasks import Detached
from tether.profiles import Profiles

LEASE = timedelta(seconds=EXCHANGE_SECONDS + 15)
LOOK_SECONDS = 1  # At another worker's lease.
LONGEST_PAUSE_SECONDS = 300
PATIENCE = timedelta(hours=24)
LONGEST_TYPING = timedelta(minutes=2)
TYPING_CALL_SECONDS = 2

REMOVED = Refused("chat_gone", "Its channel was removed, or its chat was erased.")
FAULT = Refused("internal_error", "Tether failed to send it. Its log says where.")

_PIECES = TypeAdapter(list[Outgoing])

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sender:
    db: Database
    accounts: Accounts
    profiles: Profiles
    presence: Presence
    detached: Detached

    async def send(self, ref: ChatRef) -> float | None:
        """Sends what is due. Gives the seconds until there is more to do, or None."""
        try:
            while True:
                async with self.db.tenant(ref.tenant_id) as tx:
                    chat = await chats.load(tx, ref.chat_id)
                    departure = await departures.next_in(tx, chat.id)
                if departure is None:
                    return await self._show_typing(chat)
                # Cut short between sending and noting it, the piece would be sent again.
                if seconds := await self.detached.run(self._advance(chat, departure)):
                    return seconds
        except Gone:
            async with self.db.tenant(ref.tenant_id) as tx:
                while departure := await departures.next_in(tx, ref.chat_id):
                    await departures.fail(tx, departure, REMOVED)
            return None

    async def _advance(self, chat: OpenChat, departure: Departure) -> float:
        """Tries its next piece, or gives the seconds to wait before that."""
        if chat.row.quiet_until and (left := chat.row.quiet_until - now()) > timedelta(0):
            return left.total_seconds()
        try:
            platform = self.accounts.open(chat.channel)
            if (piece := await self._claim(chat, platform, departure)) is None:
                return LOOK_SECONDS
            async with exchange():
                sent_id = await platform.send(chat.address, piece)
        except Failure as failure:
            await through_outage(partial(self._note_failure, chat, departure, failure))
        except (Gone, *OUTAGES, asyncpg.PostgresError):
            raise
        except Exception:
            # The piece may have gone out, and trying for ever would then send it for ever.
            log.exception("A message could not be sent on channel %s", chat.channel.id)
            await self._note_failure(chat, departure, FAULT)
        else:
            await through_outage(partial(self._note_sent, chat, departure, piece, sent_id))
        return 0

    async def _claim(
        self, chat: OpenChat, platform: Platform[Any], departure: Departure
    ) -> Outgoing | None:
        """None if an attempt that Temporal gave up on is still sending, or has moved on."""
        async with self.db.tenant(chat.tenant.id) as tx:
            message = await tx.first(Message, "select * from messages where id = $1", departure.id)
        if message is None:
            return None
        is_new = departure.pieces is None
        offers = is_new and await needs.an_account(self.db, self.profiles, chat, message)
        async with self.db.tenant(chat.tenant.id) as tx:
            chat = await chats.hold(tx, chat.id)
            current = await departures.next_in(tx, chat.id)
            if current is None or current.id != departure.id or await self._is_held(tx, current):
                return None
            owner = conversations.owner_of(await conversations.get(tx, departure.conversation_id))
            if owner.kind == "customer" and owner != chat.owner:
                raise Refused("unlinked", "The chat is no longer linked to this customer.")
            if current.pieces is None:
                pieces = await compose(tx, chat, platform, current, message, offers_sign_in=offers)
            else:
                pieces = _PIECES.validate_python(current.pieces)
            if not pieces:
                raise Refused("empty", "It has no text.")
            await tx.execute(
                "update departures set pieces = $2, holder = $3, tried_at = clock_timestamp()"
                " where id = $1",
                *(departure.id, pieces, self.presence.id),
            )
        return pieces[0]

    async def _is_held(self, tx: Tx, departure: Departure) -> bool:
        if departure.holder is None or not departure.tried_at:
            return False
        is_recent = departure.tried_at > now() - LEASE
        return is_recent and not await self.presence.knows_dead(tx, departure.holder)

    async def _note_sent(
        self, chat: OpenChat, departure: Departure, piece: Outgoing, sent_id: str
    ) -> None:
        async with self.db.tenant(chat.tenant.id) as tx:
            await _keep_quiet(tx, chat, PLATFORMS[chat.channel.kind].send_pause_seconds)
            await tx.execute(
                """
                update departures set pieces = nullif(pieces - 0, '[]'), holder = null, tries = 0,
                    sent_ids = sent_ids || $3::varchar, failure = null,
                    status = case when pieces->1 is null then 'sent' else status end
                where id = $1 and pieces->0->>'id' = $2
                """,
                *(departure.id, piece.id, sent_id),
            )
            await changes.announce(tx, departure.conversation_id)
        if chat.channel.failing:
            async with self.db.tenant(chat.tenant.id) as tx:
                await health.works(tx, chat.channel.id, "send")

    async def _note_failure(self, chat: OpenChat, departure: Departure, failure: Failure) -> None:
        """A refusal ends the message. Anything else holds it, and those behind it, for a day."""
        async with self.db.tenant(chat.tenant.id) as tx:
            if isinstance(failure, Refused) or departure.created_at < now() - PATIENCE:
                await departures.fail(tx, departure, failure)
            else:
                asked = failure.after if isinstance(failure, Later) else None
                pause = asked or min(2**departure.tries, LONGEST_PAUSE_SECONDS)
                await _keep_quiet(tx, chat, min(pause, PATIENCE.total_seconds()))
                await tx.execute(
                    "update departures set failure = $2, holder = null, tries = tries + 1"
                    " where id = $1",
                    *(departure.id, health.view(failure)),
                )
                await changes.announce(tx, departure.conversation_id)
        async with self.db.tenant(chat.tenant.id) as tx:
            if isinstance(failure, Broken):
                await health.stopped(tx, chat.channel.id, "send", failure)
            else:
                await health.note(tx, chat.channel.id, failure)

    async def _show_typing(self, chat: OpenChat) -> float | None:
        lasts = PLATFORMS[chat.channel.kind].typing_seconds
        if lasts is None or chat.conversation.handed_off_at:
            return None
        async with self.db.tenant(chat.tenant.id) as tx:
            is_working = await tx.value(
                """
                select exists (select from turns
                    where conversation_id = $1 and finished_at is null and created_at > $2
                ) or exists (select from actions
                    where conversation_id = $1 and status = 'executing' and decided_at > $2
                )
                """,
                *(chat.conversation.id, now() - LONGEST_TYPING),
            )
        if not is_working:
            return None
        with suppress(Failure):
            async with exchange(TYPING_CALL_SECONDS):
                await self.accounts.open(chat.channel).show_typing(chat.address)
        return lasts


async def _keep_quiet(tx: Tx, chat: OpenChat, seconds: float) -> None:
    await conversations.lock(tx, chat.conversation.id)
    until = now() + timedelta(seconds=seconds)
    await tx.execute("update chats set quiet_until = $2 where id = $1", chat.id, until)
