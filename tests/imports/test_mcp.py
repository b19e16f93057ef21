from contextlib import aclosing

import pytest
from starlette.responses import HTMLResponse, RedirectResponse, Response

from tests.imports.mcp_server import TOKEN, warehouse
from tests.product import ok, refusal
from tether.plumbing.http import Http

CREDENTIAL = {"type": "bearer", "token": TOKEN}


@pytest.fixture(params=["stateless", "with sessions"])
async def server(request):
    async with warehouse() as running:
        if request.param == "with sessions":  # As servers from before `server/discover` are.
            running.instead["server/discover"] = Response(status_code=400)
        yield running


def send(tenant, url, **fields):
    return tenant.post("/v1/tools/import/mcp", json={"url": url, "credential": CREDENTIAL} | fields)


async def test_every_page_is_imported_and_hints_only_suggest(tenant, server):
    report = ok(await send(tenant, server.url))
    assert report["added"] == ["stock_get", "reserve_stock", "export", "hang"]
    assert {(tool["kind"], *tool["audience"]) for tool in report["tools"]} == {("write", "staff")}
    [suggestion] = report["warnings"]
    assert "`stock_get`" in suggestion


async def test_importing_again_keeps_the_credential_and_what_the_tenant_said(tenant, server):
    ok(await send(tenant, server.url, read=["stock.get"]))
    server.remove_tool("hang")
    report = ok(await send(tenant, server.url, credential=None))
    assert (report["removed"], report["changed"], report["warnings"]) == (["hang"], [], [])
    assert report["tools"][0]["kind"] == "read"


async def test_a_dry_run_stores_neither_tools_nor_the_credential(tenant, server):
    assert ok(await send(tenant, server.url, dry_run=True, operations=["export"]))["added"] == [
        "export"
    ]
    assert ok(await tenant.get("/v1/tools"))["tools"] == []
    assert ok(await tenant.get("/v1/credentials"))["credentials"] == []


async def test_a_tool_with_an_unusable_schema_is_skipped(tenant, server, host):
    server._tool_manager.get_tool("export").parameters["$ref"] = host.url("/schema")
    [skipped] = ok(await send(tenant, server.url))["skipped"]
    assert (skipped["operation"], host.requests) == ("export", [])
    assert "remote" in skipped["reason"]


async def test_a_call_carries_its_key_and_its_bound_arguments(tenant, server, invoke):
    ok(await send(tenant, server.url))
    ok(await tenant.patch("/v1/tools/reserve_stock", json={"bind": {"customer_id": "owner.id"}}))
    assert (await invoke("stock_get", {"sku": "ჩაი"})).text == '{"ჩაი":3}'
    assert (await invoke("reserve_stock", {"sku": "tea", "customer_id": 8})).text == "Reserved"
    headers, params = server.calls[-1]
    assert params["arguments"] == {"sku": "tea", "customer_id": 7}
    assert headers["idempotency-key"] == "key-1"


async def test_failures_say_whether_the_tool_may_have_run(tenant, server, invoke):
    ok(await send(tenant, server.url))
    refused = await invoke("reserve_stock", {"sku": "gone"})
    assert (refused.status, "Sold out, says [hidden]" in refused.text) == ("refused", True)
    assert (await invoke("export", {})).status == "too_large"
    assert (await invoke("hang", {}, timeout=2)).status == "timeout"
    server.instead["tools/call"] = Response(status_code=429)
    limited = await invoke("export", {})
    assert (limited.is_worth_retrying, limited.is_in_doubt) == (True, False)
    server.instead["tools/call"] = Response(status_code=503)
    assert (await invoke("export", {})).is_in_doubt
    server.instead = dict.fromkeys(["server/discover", "initialize"], Response(status_code=503))
    assert (await invoke("export", {})).status == "unreachable"
    assert len(server.calls) == 5


async def test_calls_go_through_the_address_guard(tether, tenant, server, invoke):
    ok(await send(tenant, server.url))
    async with aclosing(Http(allow_private=False)) as http:
        attempt = await invoke("export", {}, http=http)
    assert (attempt.status, server.calls) == ("blocked", [])


async def test_a_wrong_credential_is_named_and_not_stored(tenant, server):
    response = await send(tenant, server.url, credential={"type": "bearer", "token": "wrong"})
    assert refusal(response) == (400, "mcp_unavailable")
    assert "`credential`" in response.json()["message"]
    assert ok(await tenant.get("/v1/credentials"))["credentials"] == []


async def test_a_redirect_to_another_origin_is_not_followed(tenant, server, host):
    host.on("/mcp", RedirectResponse(server.url))
    assert refusal(await send(tenant, host.url("/mcp"))) == (400, "mcp_unavailable")


@pytest.mark.parametrize(
    "answer", [HTMLResponse("<p>Hello"), {"ok": True}, Response(status_code=500)]
)
async def test_what_is_not_an_mcp_server_is_refused(tenant, host, answer):
    host.on("/mcp", answer)
    assert refusal(await send(tenant, host.url("/mcp"))) == (400, "mcp_unavailable")
