"""A tenant's webhook: where it is, and one attempt at delivering to it."""

import random
import time
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit
from uuid import UUID

import orjson

from models.tables.events import Event, Webhook
from models.tables.tenancy import Tenant
from tether.events.log import Status
from tether.plumbing import metrics
from tether.plumbing.db import Database, Tx
from tether.plumbing.errors import Conflict
from tether.plumbing.http import Http, HttpError
from tether.plumbing.outbox import SEND_SECONDS, claim
from tether.plumbing.settings import MB
from tether.plumbing.signing import signed_headers
from tether.tenancy import audit

RETRY_SECONDS = (5, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)


@dataclass(frozen=True)
class Attempt:
    at: datetime
    http_status: int | None
    error: str | None
    ms: int


async def get(tx: Tx) -> Webhook | None:
    return await tx.first(Webhook, "select * from webhooks where tenant_id = current_tenant()")


async def require(tx: Tx) -> Webhook:
    if webhook := await get(tx):
        return webhook
    raise Conflict("no_webhook", "This tenant has no webhook. Set one with PUT /v1/webhook.")


async def register(tx: Tx, url: str, actor: str) -> None:
    await tx.execute(
        "insert into webhooks (tenant_id, url) values (current_tenant(), $1)"
        " on conflict (tenant_id) do update set url = excluded.url, failing_since = null"
        " where webhooks.url <> excluded.url",
        url,
    )
    # The host alone, since the rest of such an address is often a secret.
    await audit.record(tx, actor, "webhook.set", "webhook", detail=urlsplit(url).hostname)


async def remove(tx: Tx, actor: str) -> None:
    if await tx.value("delete from webhooks where tenant_id = current_tenant() returning true"):
        await audit.record(tx, actor, "webhook.removed", "webhook")


async def send_next(db: Database, http: Http, tenant_id: UUID) -> bool:
    async with db.tenant(tenant_id) as tx:
        if (event := await claim(tx, Event)) is None:
            return False
        [(target, secret)] = await tx.records(
            "select url, signing_secret from tenants left join webhooks on tenant_id = id"
            " where id = current_tenant()"
        )

    if target:
        attempt = await _attempt(http, target, secret, event)
        metrics.webhook_attempts.labels("failed" if attempt.error else "delivered").inc()
    else:
        attempt = Attempt(datetime.now(UTC), None, "The webhook was removed.", 0)

    wait = _backoff(event.tries) if attempt.error and target else None
    status: Status = "pending" if wait else "failed" if attempt.error else "delivered"
    async with db.tenant(tenant_id) as tx:
        # A changed `due_at` means that the event was redelivered or claimed again meanwhile:
        # this attempt is then logged, and the later one decides.
        await tx.execute(
            """
            update events set attempts = attempts || $3,
                status = case when due_at = $2 then $4 else status end,
                due_at = case when due_at = $2 then now() + $5 else due_at end
            where id = $1
            """,
            event.id,
            event.due_at,
            [asdict(attempt)],
            status,
            wait,
        )
        await _note_health(tx, target, attempt)
    return True


async def send_test(db: Database, http: Http, tenant: Tenant) -> Attempt:
    """At once and once. The event is not kept."""
    async with db.tenant(tenant.id) as tx:
        target = (await require(tx)).url
    event = Event(tenant_id=tenant.id, type="webhook.test", data="{}")
    attempt = await _attempt(http, target, tenant.signing_secret, event)
    async with db.tenant(tenant.id) as tx:
        await _note_health(tx, target, attempt)
    return attempt


async def _note_health(tx: Tx, url: str | None, attempt: Attempt) -> None:
    """Writes only when the health changes, so that a tenant's senders do not queue on its row."""
    await tx.execute(
        "update webhooks set failing_since = $2 where tenant_id = current_tenant() and url = $1"
        " and (failing_since is null) <> ($2::timestamptz is null)",
        url,
        attempt.at if attempt.error else None,
    )


async def _attempt(http: Http, url: str, secret: str, event: Event) -> Attempt:
    at, started = datetime.now(UTC), time.monotonic()
    http_status, error = await _post(http, url, secret, event)
    return Attempt(at, http_status, error, round((time.monotonic() - started) * 1000))


async def _post(http: Http, url: str, secret: str, event: Event) -> tuple[int | None, str | None]:
    """The host's status, if it gave one, and what went wrong, if anything did."""
    data = orjson.Fragment(event.data)
    body = orjson.dumps(
        {"id": str(event.id), "type": event.type, "timestamp": event.created_at, "data": data}
    )
    headers = signed_headers(secret, str(event.id), body)
    try:
        response = await http.send(
            "POST", url, headers=headers, content=body, timeout=SEND_SECONDS, max_bytes=MB
        )
    except HttpError as error:
        return None, str(error)
    accepted = 200 <= response.status < 300
    return response.status, None if accepted else f"The host answered {response.status}, not 2xx."


def _backoff(tries: int) -> timedelta | None:
    if tries > len(RETRY_SECONDS):
        return None
    # Spread out, so that events which failed together do not all return together.
    return timedelta(seconds=RETRY_SECONDS[tries - 1] * random.uniform(0.8, 1.2))
