"""A webhook that asks Tether to wait, or to stop."""

import asyncio
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx2
import pytest
from starlette.responses import Response

from tests.events.test_webhooks import attempted, events
from tests.product import eventually, ok, refusal
from tether.events import pace
from tether.plumbing import http


def asked(value):
    return http.Response(503, httpx2.Headers({"retry-after": value}), b"", "").retry_after


def test_retry_after_is_seconds_or_a_date():
    later = datetime.now(UTC) + timedelta(hours=2)
    assert asked("120") == 120
    assert 3600 < asked(format_datetime(later, usegmt=True)) <= 7200
    assert 3600 < asked(later.ctime()) <= 7200
    assert asked("Sun, 06 Nov 1994 08:49:37 GMT") == 0
    assert [asked(value) for value in ("", "soon", "-5", "nan", "1 Jan 99999 00:00")] == [None] * 5
    assert pace.wait(1, asked("9" * 500)) == timedelta(days=1)


@pytest.mark.parametrize(
    ("status", "tries", "retry_after", "seconds"),
    [
        (429, 1, None, 5),
        (502, 2, None, 30),
        (504, 10, None, 60),
        (429, 1, 900, 900),
        (503, 1, 900, 900),
        (503, 1, None, None),
        (500, 1, 900, None),
        (200, 1, 900, None),
    ],
)
def test_an_overloaded_host_is_given_a_pause(status, tries, retry_after, seconds):
    assert pace.pause(status, tries, retry_after) == (seconds and timedelta(seconds=seconds))


def test_retry_after_neither_hastens_a_retry_nor_adds_one():
    assert pace.wait(4, 1) > timedelta(minutes=5)
    assert pace.wait(len(pace.RETRY_SECONDS) + 1, 1) is None


async def all_have(tenant, field, value):
    async def probe():
        return {event[field] for event in await events(tenant)} == {value}

    await eventually(probe)


async def test_every_event_waits_as_long_as_the_host_asks(tenant, host, hook, record, sql):
    host.on(hook, Response(status_code=429, headers={"retry-after": "3600"}), {})
    await record(tenant)
    first = await attempted(tenant, 1)
    times = (first["attempts"][0]["at"], first["next_attempt_at"])
    tried, due = map(datetime.fromisoformat, times)
    assert due - tried >= timedelta(hours=1)

    await record(tenant, times=3)
    await all_have(tenant, "next_attempt_at", ok(await tenant.get("/v1/webhook"))["paused_until"])
    assert len(host.requests_to(hook)) == 1

    for table, column in (("webhooks", "paused_until"), ("events", "due_at")):
        await sql.execute(f"update {table} set {column} = now() where tenant_id = $1", tenant.id)
    await all_have(tenant, "status", "delivered")
    assert ok(await tenant.get("/v1/webhook"))["paused_until"] is None


async def test_a_410_disables_the_webhook_until_it_is_saved_again(tenant, host, hook, record):
    host.on(hook, Response(status_code=410), {})
    await record(tenant)
    event = await attempted(tenant, 1)
    await record(tenant, times=3)
    await all_have(tenant, "next_attempt_at", None)
    assert len(host.requests_to(hook)) == 1
    assert ok(await tenant.post("/v1/webhook/test"))["http_status"] == 200

    webhook = ok(await tenant.get("/v1/webhook"))
    assert webhook["disabled_at"]
    assert "410" in webhook["disabled_reason"]
    assert ok(await tenant.get("/v1/insights/waiting"))["failing_webhooks"] == 1
    assert ok(await tenant.get("/v1/audit"))["entries"][0]["event"] == "webhook.disabled"
    again = await tenant.post(f"/v1/events/{event['id']}/redeliver")
    assert refusal(again) == (409, "webhook_disabled")

    ok(await tenant.put("/v1/webhook", json=webhook))
    await all_have(tenant, "status", "delivered")
    assert {*ok(await tenant.get("/v1/webhook")).values()} == {host.url(hook), None}


async def test_no_event_is_left_behind_by_turning_on_a_busy_webhook(tenant, host, hook, record):
    host.on(hook, Response(status_code=410), {})
    ok(await tenant.post("/v1/webhook/test"))
    turning_on = tenant.put("/v1/webhook", json={"url": host.url(hook)})
    await record(tenant, times=5)
    await asyncio.gather(*(record(tenant) for _ in range(10)), turning_on)
    await all_have(tenant, "status", "delivered")


async def test_removing_a_disabled_webhook_fails_what_it_held(tenant, host, hook, record):
    host.on(hook, Response(status_code=410))
    await record(tenant)
    await all_have(tenant, "next_attempt_at", None)
    ok(await tenant.delete("/v1/webhook"))
    await all_have(tenant, "status", "failed")
