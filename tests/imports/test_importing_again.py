import asyncio
import json

from tests.imports.documents import SHOP, TEXT, body, document, fields, parameter, send
from tests.product import ok, refusal

OPENED = {"audience": ["customer", "staff"], "bind": {"customer_id": "owner.id"}}


def shop_with(old, new):
    return json.loads(json.dumps(SHOP).replace(old, new))


def outcome(report):
    return report["added"], {c["name"]: c["fields"] for c in report["changed"]}, report["removed"]


async def catalog(tenant):
    return {tool["name"]: tool for tool in ok(await tenant.get("/v1/tools"))["tools"]}


async def test_a_dry_run_shows_the_tools_and_stores_none(tenant):
    dry = ok(await send(tenant, SHOP, dryRun="true"))
    assert await catalog(tenant) == {}
    assert ok(await send(tenant, SHOP)) == dry | {"dry_run": False, "version": 1}


async def test_a_misspelt_option_imports_nothing(tenant):
    assert refusal(await send(tenant, SHOP, dryrun="true")) == (400, "invalid_request")


async def test_filters_choose_operations_and_leave_the_others_alone(tenant):
    assert ok(await send(tenant, SHOP, tag="Products"))["added"] == ["listProducts"]
    report = ok(await send(tenant, SHOP, operation=["listOrders", "POST /orders/{id}/refund"]))
    assert outcome(report) == (["listOrders", "refundOrder"], {}, [])
    response = await send(tenant, SHOP, tag="order")
    assert refusal(response) == (400, "unknown_tag")
    assert "orders, products" in response.json()["message"]


async def test_a_refused_document_leaves_the_catalog_and_fetches_nothing(tenant, host):
    ok(await send(tenant, SHOP))
    before = await catalog(tenant)
    remote = document({"/a": {"post": body({"$ref": host.url("/order.json")})}})
    assert refusal(await send(tenant, remote)) == (400, "remote_ref")
    assert refusal(await send(tenant, b"paths: [")) == (400, "invalid_document")
    many = document({f"/p{number}": {"get": {}} for number in range(1_999)}, title="Many")
    assert refusal(await send(tenant, many)) == (413, "too_many_tools")
    assert (await catalog(tenant), host.requests) == (before, [])


async def test_a_document_may_be_larger_than_a_json_body(tenant):
    assert len(ok(await send(tenant, SHOP | {"x-padding": "x" * 3_000_000}))["tools"]) == 3


async def test_the_same_document_changes_nothing_even_after_a_put(tenant):
    ok(await send(tenant, SHOP))
    version = ok(await tenant.put("/v1/tools", json=ok(await tenant.get("/v1/tools"))))["version"]
    report = ok(await send(tenant, SHOP))
    assert (outcome(report), report["version"]) == (([], {}, []), version)


async def test_changes_come_in_and_edits_stay(tenant):
    await tenant.register(tenant.tool("by_hand"))
    ok(await send(tenant, SHOP))
    edits = OPENED | {"name": "my_orders", "description": "Mine", "direct": ["status"]}
    schema = fields("customer_id", customer_id={"type": "integer", "description": "Ours"})
    ok(await tenant.patch("/v1/tools/listOrders", json=edits | {"parameters": schema}))
    newer = shop_with("List orders", "All orders")
    newer["paths"]["/customers/{customer_id}/orders"]["get"]["parameters"] = [parameter("since")]
    newer["paths"]["/stock"] = {
        "put": newer["paths"].pop("/products")["get"] | {"operationId": "stock"}
    }

    report = ok(await send(tenant, newer))

    assert outcome(report) == (["stock"], {"my_orders": ["parameters"]}, ["listProducts"])
    tools = await catalog(tenant)
    assert list(tools) == ["by_hand", "my_orders", "refundOrder", "stock"]
    assert tools["my_orders"].items() >= edits.items()
    assert tools["my_orders"]["parameters"]["properties"] == schema["properties"] | {"since": TEXT}


async def test_an_operation_that_moves_keeps_its_edits(tenant, host):
    ok(await send(tenant, SHOP))
    ok(await tenant.patch("/v1/tools/listProducts", json={"audience": ["visitor"]}))
    ok(await send(tenant, shop_with("/products", "/goods"), base_url=host.url("/v2")))
    tool = (await catalog(tenant))["listProducts"]
    assert (tool["url"], tool["audience"]) == (host.url("/v2/goods"), ["visitor"])


async def test_a_tool_that_loses_its_bound_parameter_is_closed(tenant):
    ok(await send(tenant, SHOP))
    ok(await tenant.patch("/v1/tools/listOrders", json=OPENED))
    report = ok(await send(tenant, shop_with("customer_id", "client")))
    assert "closed to customers" in report["warnings"][0]
    assert (await catalog(tenant))["listOrders"]["audience"] == ["staff"]


async def test_a_deleted_tool_stays_deleted_until_it_is_asked_for(tenant):
    ok(await send(tenant, SHOP))
    ok(await tenant.delete("/v1/tools/refundOrder"))
    assert "deleted" in ok(await send(tenant, SHOP))["skipped"][0]["reason"]
    assert ok(await send(tenant, SHOP, operation="refundOrder"))["added"] == ["refundOrder"]
    await tenant.register()
    assert len(ok(await send(tenant, SHOP))["added"]) == 3


async def test_another_api_removes_and_overwrites_nothing(tenant, host):
    ok(await send(tenant, SHOP))
    other = document({"/items": {"get": {"operationId": "listProducts"}}})
    report = ok(await send(tenant, other, base_url=host.url("/other")))
    assert (report["source"], outcome(report)) == ("shop_2", (["listProducts_2"], {}, []))
    assert outcome(ok(await send(tenant, other, source="third"))) == (["listProducts_3"], {}, [])


async def test_imports_at_once_add_each_tool_once(tenant):
    responses = await asyncio.gather(*(send(tenant, SHOP) for _ in range(4)))
    assert sorted(len(ok(each)["added"]) for each in responses) == [0, 0, 0, 3]


async def test_a_deleted_tool_is_listed_and_restored_beside_the_other_changes(tenant):
    ok(await send(tenant, SHOP))
    ok(await tenant.delete("/v1/tools/refundOrder"))
    [deleted] = ok(await send(tenant, SHOP, dry_run="true"))["deleted"]

    report = ok(await send(tenant, shop_with("List orders", "All"), restore=deleted["operation"]))

    assert deleted == {"name": "refundOrder", "operation": "POST /orders/{id}/refund"}
    assert outcome(report) == (["refundOrder"], {"listOrders": ["description"]}, [])
    assert report["deleted"] == report["skipped"] == []


async def test_a_guard_ends_the_warning_and_an_import_keeps_it_and_the_rules(tether, tenant):
    ok(await send(tenant, SHOP))
    for name in ("listProducts", "refundOrder"):
        ok(await tenant.patch(f"/v1/tools/{name}", json={"audience": ["customer"]}))
    warnings = ok(await send(tenant, SHOP))["warnings"]
    assert ["`guard`" in warning for warning in warnings] == [True, True]
    edits = {
        "listProducts": {"guard": "result.customer_id == owner.id", "hide": ["cost"]},
        "refundOrder": {
            "lookup": {"tool": "listProducts", "arguments": {}},
            "rules": [{"when": "facts.total > 100", "then": "staff", "message": None}],
            "summary": {"en": "Refund {arguments.id}"},
            "labels": {"ka": {"title": "დაბრუნება", "fields": {}, "values": {}}},
        },
    }
    for name, edit in edits.items():
        ok(await tenant.patch(f"/v1/tools/{name}", json=edit))
    copy = await tether.tenant()  # It has the tools, and no record of their import.
    await copy.register(*(await catalog(tenant)).values())

    for owner in (tenant, copy):
        report = ok(await send(owner, SHOP, source="shop", base_url=tenant.host.url("/v2")))
        assert (len(report["changed"]), report["warnings"]) == (3, [])
        for name, edit in edits.items():
            assert (await catalog(owner))[name].items() >= edit.items()
