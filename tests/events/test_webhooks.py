import asyncio
from decimal import Decimal
from uuid import UUID, uuid4

import pytest
from standardwebhooks import Webhook
from starlette.responses import RedirectResponse, Response

from models.tables.conversations import Conversation
from models.tables.events import Event
from models.tables.spend import Meter
from tests.peers.host import reset
from tests.product import eventually, ok, refusal
from tether.events import log, pace
from tether.events.log import sweep
from tether.plumbing import outbox
from tether.spend import thresholds
from tether.tenancy import tenants
from tether.tenancy.plans import limits_of


async def events(tenant, **params):
    return ok(await tenant.get("/v1/events", params=params))["events"]


async def attempted(tenant, times):
    async def probe():
        [event] = await events(tenant)
        return len(event["attempts"]) == times and event

    return await eventually(probe)


async def hurry(sql, tenant):
    await sql.execute("update events set due_at = now() where tenant_id = $1", tenant.id)


async def test_an_event_arrives_signed_and_is_logged(tenant, host, hook, record):
    data = {"text": "გამარჯობა\0", "turn_id": uuid4()}
    await record(tenant, data)
    event = await attempted(tenant, 1)

    [request] = host.requests_to(hook)
    body = Webhook(tenant.keys["signing_secret"]).verify(request.body, dict(request.headers))
    assert body == {
        "id": event["id"],
        "type": "turn.completed",
        "timestamp": body["timestamp"],
        "data": {"text": data["text"], "turn_id": str(data["turn_id"])},
    }
    assert request.headers["webhook-id"] == event["id"]
    assert (event["status"], event["next_attempt_at"]) == ("delivered", None)
    assert ok(await tenant.get(f"/v1/events/{event['id']}"))["data"] == body["data"]
    assert await events(tenant, status="failed") == []
    assert await events(tenant, type="action.staged") == []


async def test_nothing_is_stored_without_a_webhook(tenant, record):
    await record(tenant)
    assert ok(await tenant.get("/v1/webhook"))["url"] is None
    assert await events(tenant) == []


async def test_an_event_rolls_back_with_its_cause(tether, tenant, hook):
    with pytest.raises(RuntimeError):
        async with tether.services.db.tenant(tenant.id) as tx:
            await log.record(tx, "turn.completed", {})
            raise RuntimeError
    assert await events(tenant) == []


async def test_racing_records_with_one_key_make_one_event(tenant, hook, record):
    await asyncio.gather(*(record(tenant, once="same") for _ in range(8)))
    assert len(await events(tenant)) == 1


async def test_failures_are_retried_later_under_the_same_id(tenant, host, hook, record, sql):
    host.on(hook, Response(status_code=500), reset(), RedirectResponse("/elsewhere"), {})
    await record(tenant)
    for times in (1, 2, 3):
        event = await attempted(tenant, times)
        assert event["status"] == "pending"
        assert event["next_attempt_at"] > event["attempts"][-1]["at"]
        await hurry(sql, tenant)

    event = await attempted(tenant, 4)
    assert [attempt["http_status"] for attempt in event["attempts"]] == [500, None, 307, 200]
    assert event["status"] == "delivered"
    assert len({(sent.headers["webhook-id"], sent.body) for sent in host.requests_to(hook)}) == 1
    assert host.requests_to("/elsewhere") == []


async def test_an_event_that_failed_for_good_can_be_redelivered(tenant, host, hook, record, sql):
    host.on(hook, Response(status_code=503), Response(status_code=503), {})
    await record(tenant)
    await attempted(tenant, 1)
    await sql.execute(
        "update events set tries = $2, due_at = now() where tenant_id = $1",
        tenant.id,
        len(pace.RETRY_SECONDS),
    )
    event = await attempted(tenant, 2)
    assert (event["status"], event["next_attempt_at"]) == ("failed", None)

    ok(await tenant.post(f"/v1/events/{event['id']}/redeliver"))
    assert (await attempted(tenant, 3))["status"] == "delivered"


async def test_a_slow_failure_does_not_undo_a_redelivery(tenant, host, hook, record):
    arrived, release = asyncio.Event(), asyncio.Event()

    async def slow_failure(request):
        arrived.set()
        await release.wait()
        return Response(status_code=500)

    host.on(hook, slow_failure, {})
    await record(tenant)
    await arrived.wait()
    ok(await tenant.post(f"/v1/events/{(await events(tenant))[0]['id']}/redeliver"))
    await attempted(tenant, 1)
    release.set()
    assert (await attempted(tenant, 2))["status"] == "delivered"


async def test_removing_the_webhook_ends_the_retries(tenant, host, hook, record, sql):
    host.on(hook, Response(status_code=500))
    await record(tenant)
    await attempted(tenant, 1)
    ok(await tenant.delete("/v1/webhook"))
    await hurry(sql, tenant)

    event = await attempted(tenant, 2)
    assert event["status"] == "failed"
    assert len(host.requests_to(hook)) == 1
    assert refusal(await tenant.post(f"/v1/events/{event['id']}/redeliver")) == (409, "no_webhook")


async def test_two_workers_send_each_event_once(start, tenant, host, hook, record):
    await start()
    await asyncio.gather(*(record(tenant, times=5) for _ in range(12)))

    async def all_delivered():
        return len(await events(tenant, status="delivered", limit=100)) == 60

    await eventually(all_delivered)
    ids = [request.headers["webhook-id"] for request in host.requests_to(hook)]
    assert len(ids) == len(set(ids)) == 60


async def test_a_hanging_endpoint_holds_up_no_other_tenant(tether, tenant, host, hook, record):
    release = asyncio.Event()

    async def hang(request):
        await release.wait()
        return {}

    host.on("/hang", hang)
    stuck = await tether.tenant()
    ok(await stuck.put("/v1/webhook", json={"url": host.url("/hang")}))

    async def saturated():
        await record(stuck, times=3)
        return len(host.requests_to("/hang")) >= outbox.SENDERS_PER_TENANT

    await eventually(saturated)
    await record(tenant)
    assert (await attempted(tenant, 1))["status"] == "delivered"
    assert not any(event["attempts"] for event in await events(stuck, limit=200))
    ok(await stuck.delete("/v1/webhook"))
    release.set()


async def test_a_dead_workers_event_is_sent_when_its_lease_ends(tether, tenant, host, hook, sql):
    async with tether.services.db.tenant(tenant.id) as tx:
        await log.record(tx, "turn.completed", {})
        await tx.execute("update events set due_at = now()")
        assert await outbox.claim(tx, Event)
        assert await outbox.claim(tx, Event) is None
    await hurry(sql, tenant)
    assert (await attempted(tenant, 1))["status"] == "delivered"


async def test_delivery_goes_on_after_its_connections_are_cut(tenant, host, hook, record, sql):
    async def cut_connections(request):
        await sql.execute(
            "select pg_terminate_backend(pid, 5000) from pg_stat_activity"
            " where datname = current_database() and pid <> pg_backend_pid()"
            " and backend_type = 'client backend'"
        )
        cut.set()
        return {}

    cut = asyncio.Event()
    host.on(hook, cut_connections, {})
    await record(tenant)
    await cut.wait()
    await hurry(sql, tenant)

    async def sent_again():
        await hurry(sql, tenant)
        return len(host.requests_to(hook)) > 1

    await eventually(sent_again)
    assert len({request.body for request in host.requests_to(hook)}) == 1


async def test_events_go_with_their_conversation(tether, tenant, hook, record, sql):
    conversation = Conversation(
        tenant_id=tenant.id, session_id="s", owner_kind="customer", owner_id="7"
    )
    async with tether.services.db.tenant(tenant.id) as tx:
        await tx.insert(conversation)
    await record(tenant, conversation_id=conversation.id)
    assert len(await events(tenant)) == 1
    await sql.execute("delete from conversations where id = $1", conversation.id)
    assert await events(tenant) == []


async def test_the_sweep_takes_old_events_only(tether, tenant, hook, record, sql):
    await record(tenant)
    old = await attempted(tenant, 1)
    await sql.execute(
        "update events set created_at = now() - interval '33 days' where id = $1", UUID(old["id"])
    )
    await record(tenant)
    async with tether.services.db.system() as tx:
        await sweep(tx)
    [kept] = await events(tenant)
    assert kept["id"] != old["id"]


async def test_each_budget_threshold_is_told_once(tether, tenant, hook):
    change = {"limits": {"daily_spend_usd": 1}}
    ok(await tether.admin.patch(f"/v1/admin/tenants/{tenant.id}", json=change))
    async with tether.services.db.tenant(tenant.id) as tx:
        limits = limits_of(await tenants.current(tx))
        meter = await tx.one(Meter, "update meters set day_spend = 0.9 returning *")
    for _ in range(2):
        await thresholds.warn_if_crossed(tether.services.db, meter, limits, Decimal("0.2"))
        async with tether.services.db.tenant(tenant.id) as tx:
            await thresholds.report_exhausted(tx, meter, limits)
    told = [
        ok(await tenant.get(f"/v1/events/{event['id']}"))["data"]
        for event in await events(tenant, type="budget.threshold")
    ]
    assert told == [
        {"period": "day", "percent": percent, "spend_usd": 0.9, "limit_usd": 1}
        for percent in (100, 80)
    ]


async def test_events_are_the_businesss_own(tether, tenant, hook, record):
    await record(tenant)
    path = f"/v1/events/{(await events(tenant))[0]['id']}"
    other = await tether.tenant()
    assert await events(other) == []
    assert refusal(await other.get(path)) == (404, "unknown_event")
    assert refusal(await other.post(f"{path}/redeliver")) == (404, "unknown_event")
    assert (await tenant.visitor().get(path)).status_code == 403
    assert (await tenant.customer().get("/v1/webhook")).status_code == 403


async def test_an_unusable_url_is_refused_and_changes_are_audited(start, host):
    tenant = await (await start(allow_private_hosts=False, with_worker=False)).tenant()
    for url in ("", "shop.example/hook", "ftp://shop.example", host.url("/hook")):
        assert refusal(await tenant.put("/v1/webhook", json={"url": url})) == (400, "invalid_url")

    ok(await tenant.put("/v1/webhook", json={"url": " https://shop.example/hook\n"}))
    assert ok(await tenant.get("/v1/webhook"))["url"] == "https://shop.example/hook"
    ok(await tenant.delete("/v1/webhook"))
    trail = ok(await tenant.get("/v1/audit"))["entries"]
    assert [entry["event"] for entry in trail[:2]] == ["webhook.removed", "webhook.set"]
