import asyncio
from uuid import UUID

import pytest
from starlette.responses import HTMLResponse
from temporalio.client import WorkflowFailureError

from tests.peers.provider import call, say
from tests.product import Held, eventually, ok, refusal, server_events

PROMPT = "Call me Dingo. Refund my order"
RUNNING = "ExecutionStatus = 'Running'"


async def audited(tenant, event):
    entries = ok(await tenant.get("/v1/audit"))["entries"]
    return [entry["subject"] for entry in entries if entry["event"] == event]


async def result_of(tether, workflow_id):
    return await tether.temporal.get_workflow_handle(workflow_id).result()


async def test_an_erased_customer_is_in_no_table_and_spend_stands(shop, host, refund, holding):
    customer = shop.customer("crm/Quokka-1")
    host.on("/refund_order", {"refunded": "Quokka"})
    [action] = (await refund(customer, "Quokka", "Quokka-session"))["actions"]
    ok(await customer.post(f"/v1/actions/{action['id']}/confirm"))
    await shop.settled(action)
    await refund(shop.customer("8"), "Wombat")
    usage, ledger = ok(await shop.get("/v1/usage")), ok(await shop.get("/v1/ledger"))
    everywhere = {"conversations", "messages", "turns", "preferences", "actions", "events"}
    assert await holding("Quokka") == everywhere | {"executions", "context_cache"}

    ok(await shop.delete("/v1/customers/crm%2FQuokka-1"))

    assert await holding("Quokka") == set()
    assert await holding("Wombat") == everywhere - {"conversations"}
    assert usage["spend_usd"] > 0
    assert (usage, ledger) == (ok(await shop.get("/v1/usage")), ok(await shop.get("/v1/ledger")))
    ok(await shop.delete("/v1/customers/crm%2FQuokka-1"))


async def test_a_namesake_is_spared(tether, shop):
    other = await tether.tenant()
    namesakes = [other.customer("7"), shop.staff("7")]
    for client in namesakes:
        await client.chat("Reply in English", "s")

    ok(await shop.delete("/v1/customers/7"))

    for client in namesakes:
        assert len(ok(await client.get("/v1/conversations/s"))["messages"]) == 2
        assert ok(await client.get("/v1/preferences"))["preferences"]


async def test_a_running_turn_leaves_nothing_and_is_still_paid_for(
    tether, shop, provider, holding, sql
):
    provider.respond = model = Held(call(("refund_order", {"order_id": "Numbat"})))
    waiting = asyncio.create_task(shop.customer("Numbat").send("Call me Numbat. Refund my order"))
    await model.reached.wait()
    turn_id = await sql.fetchval("select id from turns where tenant_id = $1", shop.id)
    assert "scratch" in await holding("Numbat")

    ok(await shop.delete("/v1/customers/Numbat"))
    assert refusal(await waiting) == (404, "unknown_turn")
    model.release()

    assert await result_of(tether, f"turn-{turn_id}") is None
    assert await holding("Numbat") == set()
    usage = ok(await shop.get("/v1/usage"))
    assert (usage["spend_usd"], usage["reserved_usd"]) == (0.00015, 0)


async def test_erasure_at_any_moment_of_a_turn_leaves_nothing(tether, shop, provider, holding):
    calls = call(("get_order", {"order_id": "Dingo"}), ("refund_order", {"order_id": "Dingo"}))
    provider.respond = lambda request: say("Dingo") if request.tool_results else calls

    async def race(number):
        customer = shop.customer(f"Dingo-{number}")
        async with customer.stream("POST", "/v1/chat", json={"prompt": PROMPT}) as response:
            events = server_events(response)
            _, accepted, _ = await anext(events)
            await asyncio.sleep(number * 0.15)
            ok(await shop.delete(f"/v1/customers/Dingo-{number}"))
            await events.aclose()
        await result_of(tether, f"turn-{accepted['turn_id']}")

    await asyncio.gather(*map(race, range(10)))

    assert await holding("Dingo") == set()
    assert ok(await shop.get("/v1/usage"))["reserved_usd"] == 0


async def test_an_executing_action_leaves_its_id_alone(tether, shop, host, refund, holding):
    host.on("/refund_order", write := Held({"refunded": "Bilby"}))
    [action] = (await refund(shop.customer(), "Bilby"))["actions"]
    ok(await shop.customer().post(f"/v1/actions/{action['id']}/confirm"))
    await write.reached.wait()

    ok(await shop.delete("/v1/customers/7"))
    write.release()

    assert await result_of(tether, f"action-{action['id']}") == "erased"
    assert await holding("Bilby") == set()
    [request] = host.requests_to("/refund_order")
    assert await audited(shop, "action.erased_in_doubt") == [request.headers["idempotency-key"]]


async def test_a_visitor_goes_with_their_conversation(shop, refund, holding):
    session = (await refund(shop.visitor(), "Potoroo"))["session_id"]
    assert {"preferences", "context_cache"} <= await holding(session)

    ok(await shop.visitor().delete(f"/v1/conversations/{session}"))

    assert await holding("Potoroo") == set()
    assert await holding(session) == {"audit"}
    assert refusal(await shop.visitor().send("Hello", session)) == (403, "session_not_yours")


async def test_only_its_owner_deletes_a_conversation_and_keeps_their_preferences(
    shop, refund, holding
):
    await refund(shop.customer(), "Quoll", "mine")
    for stranger in (shop.customer("8"), shop.customer("8", "publishable"), shop.visitor()):
        response = await stranger.delete("/v1/conversations/mine")
        assert refusal(response) == (404, "unknown_conversation")

    ok(await shop.customer(key="publishable").delete("/v1/conversations/mine"))

    assert await holding("Quoll") == {"preferences"}


async def test_a_deleted_tenant_is_in_no_table(tether, shop, provider, refund, holding):
    neighbour = await tether.tenant()
    await refund(shop.customer(), "Galah")
    ok(await shop.post("/v1/staff", json={"email": "nino@shop.example"}))
    ok(await shop.post("/v1/knowledge", json={"title": "Galah", "text": "Galah ships daily."}))
    provider.respond = model = Held(say("Galah"))
    running = await shop.customer().send_async("Where is my order?")
    await model.reached.wait()

    ok(await tether.admin.delete(f"/v1/admin/tenants/{shop.id}"))

    with pytest.raises(WorkflowFailureError) as ended:  # Without waiting for the model.
        await result_of(tether, f"turn-{running['turn_id']}")
    assert ended.value.cause.message == "Its tenant was deleted"
    model.release()
    assert await holding(str(shop.id)) == await holding("Galah") == set()
    assert refusal(await shop.get("/v1/usage")) == (401, "invalid_key")
    ok(await neighbour.get("/v1/usage"))
    for unknown in (shop.id, UUID(int=0)):
        response = await tether.admin.delete(f"/v1/admin/tenants/{unknown}")
        assert refusal(response) == (404, "unknown_tenant")


async def test_a_tenant_is_deleted_under_load_and_its_workflows_end(tether, shop, host, holding):
    host.on("/site", page := Held(HTMLResponse("<h1>Delivery</h1><p>We ship daily.</p>")))
    crawl = ok(await shop.post("/v1/preview", json={"url": host.url("/site")}))
    await page.reached.wait()
    statuses = []

    async def keep_busy(number):
        while 401 not in statuses:
            for response in await asyncio.gather(
                shop.customer(str(number)).send("Where is my order?"),
                shop.post("/v1/knowledge", json={"title": "Delivery", "text": "We ship daily."}),
            ):
                statuses.append(response.status_code)

    async def is_busy():
        return 200 in statuses

    async def has_ended():
        names = [each.id async for each in tether.temporal.list_workflows(RUNNING)]
        return not any(str(shop.id) in name or crawl["id"] in name for name in names)

    async with asyncio.TaskGroup() as load:
        for number in range(3):
            load.create_task(keep_busy(number))
        await eventually(is_busy)
        ok(await tether.admin.delete(f"/v1/admin/tenants/{shop.id}"))
    page.release()

    assert set(statuses) <= {200, 202, 401, 404}
    await eventually(has_ended)
    assert await holding(str(shop.id)) == set()
