"""Messages on their way to a chat. `tether.conversations.messages` queues them."""

from datetime import datetime, timedelta
from uuid import UUID

from models.contracts.channel import ChatRef
from models.tables.channels import Departure
from tether.channels import health
from tether.channels.platform import Bounce, Failure
from tether.conversations.messages import DEPARTURES
from tether.plumbing import changes
from tether.plumbing.db import UNCONFINED, Tx

BOUNCES_WITHIN = timedelta(days=7)


async def next_in(tx: Tx, chat_id: UUID) -> Departure | None:
    query = (
        "select * from departures where chat_id = $1 and status = 'pending' order by number limit 1"
    )
    return await tx.first(Departure, query, chat_id)


async def fail(tx: Tx, departure: Departure, failure: Failure | Bounce) -> None:
    await tx.execute(
        "update departures set status = 'failed', failure = $2, pieces = null, holder = null"
        " where id = $1",
        departure.id,
        health.view(failure),
    )
    await changes.announce(tx, departure.conversation_id)


async def bounce(tx: Tx, channel_id: UUID, bounce: Bounce) -> bool:
    """False if it is about nothing that this channel has sent."""
    departure = await tx.first(
        Departure,
        "select departures.* from departures join chats on chats.id = chat_id"
        " where channel_id = $1 and $2 = any(sent_ids) and tried_at > now() - $3::interval",
        *(channel_id, bounce.sent_id, BOUNCES_WITHIN),
    )
    if departure:
        await fail(tx, departure, bounce)
    return departure is not None


async def hurry(tx: Tx, channel_id: UUID) -> None:
    """What waits for the channel is tried again now."""
    await tx.execute(
        """
        with waiting as (
            update chats set quiet_until = null where channel_id = $1 and id in (
                select chat_id from departures where status = 'pending'
            ) returning id
        )
        update departures set is_noticed = false
        where status = 'pending' and chat_id in (select id from waiting)
        """,
        channel_id,
    )
    await changes.announce(tx, DEPARTURES)


async def notice(tx: Tx) -> set[ChatRef]:
    """The chats, of any tenant, that have something new to send. Each is given to one caller."""
    records = await tx.records(f"""
        update departures set is_noticed = true where {UNCONFINED} and id in (
            select id from departures where {UNCONFINED} and status = 'pending' and not is_noticed
            for no key update skip locked
        ) returning tenant_id, chat_id
    """)
    return {ChatRef(**record) for record in records}


async def was_answer_out(tx: Tx, conversation_id: UUID, moment: datetime) -> bool:
    """Whether the conversation's last answer had gone out by that moment."""
    is_out = await tx.value(
        "select status = 'sent' and tried_at < $2 from messages join departures using (id)"
        " where messages.conversation_id = $1 and role in ('assistant', 'staff')"
        " order by messages.number desc limit 1",
        conversation_id,
        moment,
    )
    return bool(is_out)


async def busy_chats(tx: Tx, longer_than: timedelta) -> list[ChatRef]:
    """Those with something to receive or to send."""
    records = await tx.records(
        """
        select tenant_id, chat_id from arrivals
        where body is not null and created_at < now() - $1::interval
        union
        select tenant_id, chat_id from departures
        where status = 'pending' and created_at < now() - $1::interval
        """,
        longer_than,
    )
    return [ChatRef(**record) for record in records]
