"""What a platform delivers is stored at once, and once, and dealt with later."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any
from uuid import UUID

from pydantic import TypeAdapter

from models.contracts.channel import ChatRef
from models.tables.channels import Arrival, Channel
from tether.channels import chats, departures, health
from tether.channels.platform import Bounce, Event, Incoming
from tether.plumbing.db import Database, Tx
from tether.tenancy.keys import digest

MOST_WAITING = 200  # In one chat. Only a flood gets there, and the rest of it is dropped.
REMEMBERED = timedelta(days=8)  # Meta delivers again for up to seven.

_INCOMING = TypeAdapter(Incoming)

log = logging.getLogger(__name__)


async def store(db: Database, channel: Channel, events: Sequence[Event]) -> list[ChatRef]:
    """The chats that have news. The caller wakes them, and if it fails to, the reconciler does."""
    with_news: dict[UUID, None] = {}
    for event in events:
        if isinstance(event, Bounce):
            await _bounce(db, channel, event)
        elif chat_id := await _store(db, channel, event):
            with_news[chat_id] = None
    if with_news:
        async with db.tenant(channel.tenant_id) as tx:
            await tx.execute(
                "update channels set received_at = date_trunc('minute', now()) where id = $1"
                " and received_at is distinct from date_trunc('minute', now())",
                channel.id,
            )
    return [ChatRef(tenant_id=channel.tenant_id, chat_id=each) for each in with_news]


async def _store(db: Database, channel: Channel, incoming: Incoming) -> UUID | None:
    body = _storable(asdict(incoming))
    incoming = _INCOMING.validate_python(body)
    async with db.tenant(channel.tenant_id) as tx:
        chat_id = await chats.enter(tx, channel, incoming)
        count = "select count(*) from arrivals where chat_id = $1 and body is not null"
        if await tx.value(count, chat_id) >= MOST_WAITING:
            log.warning("A chat on channel %s is flooding, and a message was dropped", channel.id)
            return None
        is_new = await tx.value(
            "insert into arrivals (id, tenant_id, chat_id, key, body)"
            " values (gen_random_uuid(), current_tenant(), $1, $2, $3)"
            " on conflict do nothing returning true",
            *(chat_id, digest(incoming.id), body),
        )
    return chat_id if is_new else None


async def _bounce(db: Database, channel: Channel, bounce: Bounce) -> None:
    async with db.tenant(channel.tenant_id) as tx:
        is_ours = await departures.bounce(tx, channel.id, bounce)
    if is_ours:
        async with db.tenant(channel.tenant_id) as tx:
            await health.note(tx, channel.id, bounce)


def _storable(value: Any) -> Any:
    """Postgres takes neither NUL nor half a surrogate pair, and a platform would send it again."""
    match value:
        case str():
            return value.encode(errors="replace").decode().replace("\0", "")
        case dict():
            return {key: _storable(each) for key, each in value.items()}
        case list() | tuple():
            return [_storable(each) for each in value]
    return value


def incoming_of(arrival: Arrival) -> Incoming:
    return _INCOMING.validate_python(arrival.body)


async def waiting(tx: Tx, chat_id: UUID) -> list[Arrival]:
    query = "select * from arrivals where chat_id = $1 and body is not null order by number"
    return await tx.all(Arrival, query, chat_id)


async def settle(tx: Tx, arrival: Arrival) -> bool:
    """False if another attempt has dealt with it."""
    query = (
        "update arrivals set body = null, fetched = null"
        " where id = $1 and body is not null returning true"
    )
    return bool(await tx.value(query, arrival.id))


async def sweep(tx: Tx) -> None:
    await tx.execute("delete from arrivals where created_at < now() - $1::interval", REMEMBERED)
