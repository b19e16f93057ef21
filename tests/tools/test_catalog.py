import asyncio

import pytest

from tests.product import ok, refusal


async def names(tenant):
    return [tool["name"] for tool in ok(await tenant.get("/v1/tools"))["tools"]]


async def test_a_tool_gets_the_defaults(tenant, host):
    await tenant.register({"name": "ping", "url": host.url("/ping"), "kind": "read"})
    tool = ok(await tenant.get("/v1/tools/ping"))
    assert (tool["audience"], tool["approval"], tool["idempotent"]) == (["staff"], "owner", False)


async def test_what_is_read_can_be_put_back(tenant):
    await tenant.register(tenant.tool(bind={"order_id": "owner.id"}, direct=["status"]))
    before = ok(await tenant.get("/v1/tools"))
    assert ok(await tenant.put("/v1/tools", json=before)) == before | {"version": 2}
    tool = ok(await tenant.get("/v1/tools/get_order"))
    assert ok(await tenant.patch("/v1/tools/get_order", json=tool)) == tool


def doubling(levels):
    twice = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(levels)}
    return {"$ref": "#/$defs/d0", "$defs": twice | {f"d{levels}": {}}}


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"name": "get_order"}, "duplicate_tool"),
        ({"name": "two words"}, "invalid_request"),
        ({"kind": None}, "invalid_request"),
        ({"audiance": ["staff"]}, "invalid_request"),
        ({"url": "ftp://shop.example/order"}, "invalid_url"),
        ({"parameters": {"type": "array"}}, "invalid_schema"),
        ({"parameters": {"properties": {"id": {"type": "text"}}}}, "invalid_schema"),
        ({"parameters": {"properties": ["id"]}}, "invalid_schema"),
        ({"parameters": {"properties": {"id": {"pattern": "("}}}}, "invalid_schema"),
        ({"parameters": {"$ref": "#/$defs/missing"}}, "invalid_schema"),
        ({"parameters": doubling(40)}, "invalid_schema"),
        ({"bind": {"customer_id": "owner.id"}}, "invalid_bind"),
        ({"bind": {"order_id": "owner.email"}}, "invalid_request"),
        ({"rest": {"method": "GET"}, "mcp": {"name": "other"}}, "invalid_tool"),
        ({"rest": {"method": "GET"}, "url": "https://shop.example/{missing}"}, "invalid_tool"),
        ({"rest": {"method": "GET"}, "url": "https://shop.example/?a={order_id}"}, "invalid_tool"),
        (
            {
                "rest": {
                    "method": "GET",
                    "places": {"order_id": {"location": "header", "name": "Host"}},
                }
            },
            "invalid_tool",
        ),
    ],
)
async def test_one_bad_tool_leaves_the_catalog_as_it_was(tenant, fields, code):
    await tenant.register(tenant.tool("old"))
    tools = [tenant.tool(), tenant.tool("other") | fields]
    assert refusal(await tenant.put("/v1/tools", json={"tools": tools})) == (400, code)
    assert await names(tenant) == ["old"]


async def test_a_remote_ref_is_not_fetched(tenant, host):
    tool = tenant.tool(parameters={"$ref": host.url("/schema.json")})
    assert refusal(await tenant.put("/v1/tools", json={"tools": [tool]})) == (400, "invalid_schema")
    assert host.requests == []


async def test_a_catalog_has_a_limit(tenant):
    tools = [tenant.tool(f"tool_{number}") for number in range(2_001)]
    assert refusal(await tenant.put("/v1/tools", json={"tools": tools})) == (413, "too_many_tools")
    assert len((await tenant.register(*tools[:2_000]))["tools"]) == 2_000


async def test_a_tool_is_edited_reset_and_deleted(tenant):
    await tenant.register(tenant.tool(), tenant.tool("other"))
    path = "/v1/tools/get_order"
    edited = ok(await tenant.patch(path, json={"direct": ["eta"], "deepAnalysisOnly": True}))
    assert (edited["direct"], edited["deep_analysis_only"]) == (["eta"], True)
    reset = ok(await tenant.patch(path, json={"direct": None, "audience": None}))
    assert reset == edited | {"direct": None, "audience": ["staff"]}
    ok(await tenant.delete(path))
    assert await names(tenant) == ["other"]
    assert (
        refusal(await tenant.get(path)) == refusal(await tenant.delete(path)) == (404, "not_found")
    )


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        ({"name": "other"}, "duplicate_tool"),
        ({"name": "two words"}, "invalid_request"),
        ({"url": None}, "invalid_request"),
        ({"bind": {"nobody": "owner.id"}}, "invalid_bind"),
    ],
)
async def test_a_bad_edit_changes_nothing(tenant, edit, code):
    before = await tenant.register(tenant.tool(), tenant.tool("other"))
    assert refusal(await tenant.patch("/v1/tools/get_order", json=edit)) == (400, code)
    assert ok(await tenant.get("/v1/tools")) == before


async def test_edits_at_once_are_all_kept(tenant):
    listed = [f"tool_{number}" for number in range(8)]
    await tenant.register(*map(tenant.tool, listed))
    await asyncio.gather(*(tenant.patch(f"/v1/tools/{n}", json={"domain": n}) for n in listed))
    assert [tool["domain"] for tool in ok(await tenant.get("/v1/tools"))["tools"]] == listed


async def test_only_the_tenants_backend_sees_its_tools(tether, tenant):
    await tenant.register(tenant.tool())
    stranger = await tether.tenant()
    assert (await stranger.patch("/v1/tools/get_order", json={})).status_code == 404
    for guest in (tenant.visitor(), tenant.customer()):
        assert (await guest.get("/v1/tools/get_order")).status_code == 403


async def test_opening_a_rest_tool_that_binds_nothing_draws_a_warning(tenant):
    await tenant.register(tenant.tool(rest={"method": "GET"}, audience=["staff"]))

    async def warnings(**edit):
        return " ".join(ok(await tenant.patch("/v1/tools/get_order", json=edit))["warnings"])

    assert await warnings() == ""
    assert "open to customers and binds nothing" in await warnings(audience=["customer"])
    assert await warnings(bind={"order_id": "owner.id"}) == ""
    assert "never offered to a visitor" in await warnings(audience=["visitor"])
