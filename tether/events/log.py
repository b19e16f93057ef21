"""The events that a tenant's webhook is owed, and what became of each."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Literal
from uuid import UUID

from pydantic_core import to_json

from models.tables.events import Event
from tether.plumbing.db import Tx
from tether.plumbing.errors import NotFound
from tether.plumbing.outbox import waking
from tether.plumbing.paging import Page

EventType = Literal[
    "turn.completed",
    "action.staged",
    "action.changed",
    "action.finished",
    "conversation.handoff",
    "conversation.message",
    "budget.threshold",
    "visitors.limited",
    "model.failing",
]
Status = Literal["pending", "delivered", "failed"]

KEPT = timedelta(days=32)  # Over a month, so that `once` holds for a monthly budget.

_RECORD = waking(
    Event,
    """
    insert into events (id, tenant_id, created_at, due_at, tries, status, attempts,
        type, data, conversation_id, once)
    select gen_random_uuid(), tenant_id, clock_timestamp(), clock_timestamp(), 0, 'pending', '[]',
        $1, $2, $3, $4
    from webhooks where tenant_id = current_tenant()
    on conflict (tenant_id, once) where once is not null do nothing
    """,
)


async def record(
    tx: Tx,
    type: EventType,
    data: Mapping[str, object],
    *,
    conversation_id: UUID | None = None,
    once: str | None = None,
) -> None:
    """Stores nothing if the tenant has no webhook, or already has an event with this `once`."""
    await tx.execute(_RECORD, type, to_json(data).decode(), conversation_id, once)


async def find(tx: Tx, event_id: UUID) -> Event:
    if event := await tx.first(Event, "select * from events where id = $1", event_id):
        return event
    raise NotFound("unknown_event", "No event has this id. GET /v1/events lists them.")


async def listed(
    tx: Tx, page: Page, type: EventType | None, status: Status | None
) -> tuple[list[Event], str | None]:
    """Newest first, without their data."""
    return await page.of(
        tx,
        Event,
        "select id, created_at, type, status, due_at, conversation_id, attempts from events"
        " where tenant_id = current_tenant()"
        " and ($1::text is null or type = $1) and ($2::text is null or status = $2)",
        type,
        status,
    )


async def requeue(tx: Tx, event_id: UUID) -> Event:
    """Due now, with every retry ahead of it again."""
    write = "update events set status = 'pending', due_at = now(), tries = 0 where id = $1"
    await tx.execute(waking(Event, write), event_id)
    return await find(tx, event_id)


async def sweep(tx: Tx) -> None:
    await tx.execute(
        "delete from events where created_at < now() - $1::interval and due_at is null", KEPT
    )
