"""The tenant's webhook, and the log of what was sent to it."""

from datetime import UTC, datetime
from uuid import UUID

import orjson
from fastapi import APIRouter
from pydantic import Field

from api.auth import MayManage
from api.context import Paged, Shared
from models.tables.events import Event
from tether.events import log, webhook
from tether.plumbing.http import check_url
from tether.plumbing.shape import Shape
from tether.tenancy import audit

router = APIRouter(prefix="/v1", tags=["events"])


class NewWebhook(Shape):
    url: str = Field(max_length=2000)
    # Ignored, so that what GET answers can be PUT back.
    failing_since: datetime | None = None
    paused_until: datetime | None = None
    disabled_at: datetime | None = None
    disabled_reason: str | None = None


def _view(event: Event) -> dict[str, object]:
    return {
        "id": event.id,
        "type": event.type,
        "created_at": event.created_at,
        "conversation_id": event.conversation_id,
        "status": event.status,
        "next_attempt_at": event.due_at,
        "attempts": event.attempts,
    }


@router.get("/webhook")
async def read_webhook(caller: MayManage, services: Shared) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        found = await webhook.get(tx)
    paused_until = found.paused_until if found else None
    return {
        "url": found and found.url,
        "failing_since": found and found.failing_since,
        "paused_until": paused_until if paused_until and paused_until > datetime.now(UTC) else None,
        "disabled_at": found and found.disabled_at,
        "disabled_reason": webhook.GONE if found and found.disabled_at else None,
    }


@router.put("/webhook")
async def set_webhook(new: NewWebhook, caller: MayManage, services: Shared) -> dict[str, str]:
    url = new.url.strip()
    check_url(url, allow_private=services.settings.allow_private_hosts)
    async with services.db.tenant(caller.tenant.id) as tx:
        await webhook.register(tx, url, caller.actor)
    return {"url": url}


@router.delete("/webhook", status_code=204)
async def remove_webhook(caller: MayManage, services: Shared) -> None:
    async with services.db.tenant(caller.tenant.id) as tx:
        await webhook.remove(tx, caller.actor)


@router.post("/webhook/test")
async def send_test_event(caller: MayManage, services: Shared) -> webhook.Attempt:
    """Sends a signed `webhook.test`, and answers with what came of it."""
    return await webhook.send_test(services.db, services.http, caller.tenant)


@router.get("/events")
async def list_events(
    caller: MayManage,
    services: Shared,
    page: Paged,
    type: log.EventType | None = None,
    status: log.Status | None = None,
) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        events, cursor = await log.listed(tx, page, type, status)
    return {"events": [_view(event) for event in events], "next_cursor": cursor}


@router.get("/events/{event_id}")
async def read_event(event_id: UUID, caller: MayManage, services: Shared) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        event = await log.find(tx, event_id)
    return _view(event) | {"data": orjson.loads(event.data)}


@router.post("/events/{event_id}/redeliver", status_code=202)
async def redeliver_event(event_id: UUID, caller: MayManage, services: Shared) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        event = await log.requeue(tx, event_id)
        await webhook.require_enabled(tx)
        await audit.record(tx, caller.actor, "event.redelivered", event.id)
    return _view(event)
