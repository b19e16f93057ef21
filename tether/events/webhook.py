"""A tenant's webhook: where it is, and one attempt at delivering to it."""

import time
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from urllib.parse import urlsplit
from uuid import UUID

import orjson

from models.tables.events import Event, Webhook
from models.tables.tenancy import Tenant
from tether.events import pace
from tether.events.log import Status
from tether.plumbing import metrics
from tether.plumbing.db import Database, Tx
from tether.plumbing.errors import Conflict
from tether.plumbing.http import Http, HttpError, Response
from tether.plumbing.outbox import SEND_SECONDS, claim, waking
from tether.plumbing.settings import MB
from tether.plumbing.signing import signed_headers
from tether.tenancy import audit

GONE = "The host answered 410 Gone, which asks for no more events."

_IS_HELD = "(disabled_at is not null or paused_until > now())"
# The webhook is locked, so that no event is held back by one that has just been turned on.
_HOLD = f"""
    update events set due_at = case when disabled_at is null then paused_until end
    from (select * from webhooks where tenant_id = current_tenant() and {_IS_HELD} for share) hook
    where events.tenant_id = current_tenant() and id in (
        select id from events where tenant_id = current_tenant() and due_at <= now()
        for update skip locked
    )
"""
_RELEASE = waking(
    Event,
    """
    update events set due_at = now()
    where tenant_id = current_tenant() and status = 'pending' and (
        due_at is null
        or due_at = (select paused_until from webhooks where tenant_id = current_tenant())
    )
    """,
)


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


async def require_enabled(tx: Tx) -> None:
    if (await require(tx)).disabled_at:
        message = f"The webhook is disabled. {GONE} PUT /v1/webhook turns it on again."
        raise Conflict("webhook_disabled", message)


async def register(tx: Tx, url: str, actor: str) -> None:
    """Even with the URL that it had, this turns the webhook on and ends a pause."""
    await _release(tx)
    await tx.execute(
        """
        insert into webhooks (tenant_id, url) values (current_tenant(), $1)
        on conflict (tenant_id) do update
        set url = $1, paused_until = null, disabled_at = null, failing_since = case
            when webhooks.url = $1 and webhooks.disabled_at is null then webhooks.failing_since
        end
        """,
        url,
    )
    # The host alone, since the rest of such an address is often a secret.
    await audit.record(tx, actor, "webhook.set", "webhook", detail=urlsplit(url).hostname)


async def remove(tx: Tx, actor: str) -> None:
    await _release(tx)  # They then fail, as those that await a retry do.
    if await tx.value("delete from webhooks where tenant_id = current_tenant() returning true"):
        await audit.record(tx, actor, "webhook.removed", "webhook")


async def _release(tx: Tx) -> None:
    await tx.execute("select from webhooks where tenant_id = current_tenant() for update")
    await tx.execute(_RELEASE)


async def send_next(db: Database, http: Http, tenant_id: UUID) -> bool:
    async with db.tenant(tenant_id) as tx:
        hooks = await tx.records(
            f"select url, signing_secret, {_IS_HELD}"
            " from tenants left join webhooks on tenant_id = id where id = current_tenant()"
        )
        target, secret, is_held = hooks[0] if hooks else (None, "", False)
        if is_held:
            await tx.execute(_HOLD)
        if is_held or (event := await claim(tx, Event)) is None:
            return False

    if target:
        attempt, retry_after = await _attempt(http, target, secret, event)
        metrics.webhook_attempts.labels("failed" if attempt.error else "delivered").inc()
    else:
        attempt, retry_after = Attempt(datetime.now(UTC), None, "The webhook was removed.", 0), None

    wait = pace.wait(event.tries, retry_after) if attempt.error and target else None
    if attempt.http_status == HTTPStatus.GONE:
        wait = timedelta(0)  # To be held with the others.
    status: Status = "pending" if wait is not None else "failed" if attempt.error else "delivered"
    async with db.tenant(tenant_id) as tx:
        await _note_health(tx, target, attempt)
        if pause := pace.pause(attempt.http_status, event.tries, retry_after):
            await _pause(tx, target, pause)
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
    return True


async def send_test(db: Database, http: Http, tenant: Tenant) -> Attempt:
    """At once and once, even to a webhook that is paused or disabled. The event is not kept."""
    async with db.tenant(tenant.id) as tx:
        target = (await require(tx)).url
    event = Event(tenant_id=tenant.id, type="webhook.test", data="{}")
    attempt, _ = await _attempt(http, target, tenant.signing_secret, event)
    async with db.tenant(tenant.id) as tx:
        await _note_health(tx, target, attempt)
    return attempt


async def _note_health(tx: Tx, url: str | None, attempt: Attempt) -> None:
    """Writes only when the health changes, so that a tenant's senders do not queue on its row."""
    await tx.execute(
        "update webhooks set failing_since = $2 where tenant_id = current_tenant() and url = $1"
        " and disabled_at is null and (failing_since is null) <> ($2::timestamptz is null)",
        url,
        attempt.at if attempt.error else None,
    )
    if attempt.http_status == HTTPStatus.GONE and await tx.value(
        "update webhooks set disabled_at = now()"
        " where tenant_id = current_tenant() and url = $1 and disabled_at is null returning true",
        url,
    ):
        await audit.record(tx, "tether", "webhook.disabled", "webhook", detail="410 Gone")


async def _pause(tx: Tx, url: str | None, pause: timedelta) -> None:
    await tx.execute(
        "update webhooks set paused_until = greatest(paused_until, now() + $2)"
        " where tenant_id = current_tenant() and url = $1",
        url,
        pause,
    )


async def _attempt(http: Http, url: str, secret: str, event: Event) -> tuple[Attempt, float | None]:
    """With the seconds that the host asked to be left alone, if it did."""
    at, started = datetime.now(UTC), time.monotonic()
    status, error, retry_after = None, None, None
    try:
        response = await _post(http, url, secret, event)
    except HttpError as failure:
        error = str(failure)
    else:
        status, retry_after = response.status, response.retry_after
        if not 200 <= status < 300:
            error = GONE if status == HTTPStatus.GONE else f"The host answered {status}, not 2xx."
    return Attempt(at, status, error, round((time.monotonic() - started) * 1000)), retry_after


async def _post(http: Http, url: str, secret: str, event: Event) -> Response:
    data = orjson.Fragment(event.data)
    body = orjson.dumps(
        {"id": str(event.id), "type": event.type, "timestamp": event.created_at, "data": data}
    )
    headers = signed_headers(secret, str(event.id), body)
    return await http.send(
        "POST", url, headers=headers, content=body, timeout=SEND_SECONDS, max_bytes=MB
    )
