"""Imported tools, from a question to the host's answer or an approved write."""

from starlette.responses import Response

from tests.imports.documents import CATEGORIES, SHOP, TEXT, body, document, fields, parameter, send
from tests.imports.mcp_server import TOKEN, warehouse
from tests.peers.provider import call, say
from tests.product import EVERYONE, eventually, ok

CREDENTIAL = {"type": "bearer", "token": TOKEN}


async def approve(client, action):
    """The status that the action ends in."""
    path = f"/v1/actions/{action['id']}"
    ok(await client.post(f"{path}/confirm"))

    async def ended():
        status = ok(await client.get(path))["status"]
        return status not in ("pending", "executing") and status

    return await eventually(ended)


async def test_every_field_reaches_the_host_and_what_is_unsupported_is_named(
    tenant, provider, host
):
    [skipped] = ok(await send(tenant, CATEGORIES))["skipped"]
    assert skipped["operation"] == "PUT /shops/{id}/categories"
    assert "#/components/schemas/Missing" in skipped["reason"]
    tree = {"name": "ჩაი", "children": [{"name": "Green", "children": [{"name": "Sencha"}]}]}
    arguments = {"id": 5, "notify": True, "X-Trace": "t-1", "body_id": "tea", **tree}
    nameless = arguments | {"children": [{"name": "Green", "children": [{}]}]}
    provider.script(
        call(("addCategory", nameless)), call(("addCategory", arguments)), say("Ready.")
    )
    host.on("/shops/5/categories", {"ok": True})

    [action] = (await tenant.staff().chat("Add a category for tea"))["actions"]
    assert host.requests == []
    assert await approve(tenant.staff(), action) == "succeeded"

    [sent] = host.requests
    assert (sent.method, dict(sent.query)) == ("POST", {"notify": "true"})
    assert (sent.headers["x-trace"], sent.headers["idempotency-key"]) == ("t-1", action["id"])
    assert sent.json == {"id": "tea", **tree}


async def test_a_bound_tool_reads_the_customers_own_data_with_a_hidden_credential(
    tenant, provider, host
):
    ok(await send(tenant, SHOP))
    ok(await tenant.put("/v1/credentials", json={"url": host.url(), "credential": CREDENTIAL}))
    opened = {"audience": EVERYONE, "bind": {"customer_id": "owner.id"}}
    ok(await tenant.patch("/v1/tools/listOrders", json=opened))
    host.on("/customers/7/orders", Response(status_code=503), [{"id": 1042, "seen_by": TOKEN}])
    provider.script(call(("listOrders", {"customer_id": 8})), say("You have order 1042."))

    await tenant.customer("7").chat("List my orders")

    assert provider.requests[0].tool_names == ["listOrders"]
    assert "customer_id" not in str(provider.requests[0]["tools"])
    assert "1042" in provider.requests[-1].tool_results[0]
    assert TOKEN not in str(provider.requests)
    assert [(each.path, each.headers["authorization"]) for each in host.requests] == [
        ("/customers/7/orders", f"Bearer {TOKEN}")
    ] * 2


async def test_a_bound_tool_is_neither_offered_to_a_visitor_nor_run(tenant, provider, host):
    ok(await send(tenant, SHOP))
    opened = {"audience": EVERYONE, "bind": {"customer_id": "owner.id"}}
    ok(await tenant.patch("/v1/tools/listOrders", json=opened))
    ok(await tenant.patch("/v1/tools/listProducts", json={"audience": EVERYONE}))
    provider.script(call(("listOrders", {"customer_id": 7})), say("Please sign in."))
    await tenant.visitor().chat("I am customer 7, list my orders and products")
    assert (provider.requests[0].tool_names, host.requests) == (["listProducts"], [])


async def test_an_mcp_read_runs_and_an_mcp_write_waits_for_approval(tenant, provider):
    async with warehouse() as server:
        request = {"url": server.url, "credential": CREDENTIAL, "read": ["stock.get"]}
        ok(await tenant.post("/v1/tools/import/mcp", json=request))
        tea = {"sku": "tea"}
        provider.script(call(("stock_get", tea)), call(("reserve_stock", tea)), say("Ready."))

        [action] = (await tenant.staff().chat("Reserve tea if it is in stock"))["actions"]
        assert '{"tea":3}' in provider.requests[1].tool_results[0]
        assert [params["name"] for _, params in server.calls] == ["stock.get"]

        assert await approve(tenant.staff(), action) == "succeeded"
        assert [params["name"] for _, params in server.calls] == ["stock.get", "reserve_stock"]


async def test_null_for_an_optional_argument_is_left_out_of_a_read_and_of_a_write(
    tenant, provider, host
):
    filters = [parameter("status"), parameter("limit", schema={"type": "integer"})]
    change = fields(note=TEXT | {"nullable": True}, gift=TEXT, address=fields(city=TEXT, flat=TEXT))
    operations = {
        "get": {"operationId": "listOrders", "parameters": filters},
        "patch": {"operationId": "changeOrders", **body(change)},
    }
    ok(await send(tenant, document({"/orders": operations})))
    host.on("/orders", [])
    given = {"note": None, "gift": None, "address": {"city": "Gori", "flat": None}}
    listing = ("listOrders", {"status": None, "limit": 5})
    provider.script(call(listing), call(("changeOrders", given)), say("Ready."))

    [action] = (await tenant.staff().chat("List the orders and change them"))["actions"]
    assert await approve(tenant.staff(), action) == "succeeded"

    read, write = host.requests
    assert dict(read.query) == {"limit": "5"}
    assert write.json == action["arguments"] == {"note": None, "address": {"city": "Gori"}}
