"""A tenant's webhook: where it is, and one attempt at delivering to it."""

import random
import time
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit
from uuid import UUID

import orjson

from models.tables.events import Event
from tether.events.log import Status
from tether.plumbing.db import Database, Tx
from tether.plumbing.errors import Conflict
from tether.plumbing.http import Http, HttpError
from tether.plumbing.outbox import SEND_SECONDS, claim
from tether.plumbing.settings import MB
from tether.plumbing.signing import signed_headers
from tether.tenancy import audit

RETRY_SECONDS = (5, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)


async def url(tx: Tx) -> str | None:
    found: str | None = await tx.value(
        "select url from webhooks where tenant_id = current_tenant()"
    )
    return found


async def require(tx: Tx) -> None:
    if await url(tx) is None:
        raise Conflict("no_webhook", "This tenant has no webhook. Set one with PUT /v1/webhook.")


async def register(tx: Tx, url: str, actor: str) -> None:
    await tx.execute(
        "insert into webhooks (tenant_id, url) values (current_tenant(), $1)"
        " on conflict (tenant_id) do update set url = excluded.url",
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

    at, started = datetime.now(UTC), time.monotonic()
    if target:
        http_status, error = await _post(http, target, secret, event)
    else:
        http_status, error = None, "The webhook was removed."
    ms = round((time.monotonic() - started) * 1000)

    wait = _backoff(event.tries) if error and target else None
    status: Status = "pending" if wait else "failed" if error else "delivered"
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
            [{"at": at, "http_status": http_status, "error": error, "ms": ms}],
            status,
            wait,
        )
    return True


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
