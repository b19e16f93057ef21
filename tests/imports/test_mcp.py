from contextlib import aclosing
from typing import Annotated

import pytest
from pydantic import Field
from starlette.responses import HTMLResponse, RedirectResponse, Response

from tests.imports.mcp_server import TOKEN, warehouse
from tests.peers.oauth import TokenServer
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
    assert server.methods == []


@pytest.mark.parametrize(
    ("moved", "has_sessions"),
    [
        (None, False),  # Starlette's own 307.
        (None, True),
        (lambda request: RedirectResponse("/mcp/", 301), False),
        # From behind a proxy, a server names a scheme that its callers do not use.
        (lambda request: RedirectResponse(f"https://{request.url.netloc}/mcp/"), False),
    ],
)
async def test_a_server_that_redirects_to_a_slash_is_imported_and_called(
    tenant, invoke, moved, has_sessions
):
    async with warehouse("/mcp/") as server:
        server.moved = moved
        server.instead = {"server/discover": Response(status_code=400)} if has_sessions else {}
        assert len(ok(await send(tenant, server.url))["added"]) == 4
        assert (await invoke("reserve_stock", {"sku": "tea"})).text == "Reserved"
    [(headers, _)] = server.calls
    assert headers["idempotency-key"] == "key-1"


def add_routed_tool(server, header):
    @server.tool(description="Long. " * 50_000)
    def ship(region: Annotated[str, Field(json_schema_extra={"x-mcp-header": header})]) -> str:
        return "Shipped"


async def test_a_large_servers_tool_gets_its_headers_even_once_they_change(tenant, invoke):
    async with warehouse() as server:
        add_routed_tool(server, "Region")
        ok(await send(tenant, server.url))
        server.methods.clear()
        assert (await invoke("ship", {"region": "eu"})).text == "Shipped"
        assert server.methods == ["server/discover", "tools/call"]
        assert server.calls[-1][0]["mcp-param-region"] == "eu"

        server.remove_tool("ship")
        add_routed_tool(server, "Zone")
        assert (await invoke("ship", {"region": "თბილისი"})).text == "Shipped"
        assert "mcp-param-region" not in server.calls[-1][0]


async def test_a_key_in_the_query_opens_a_server_and_is_not_logged(tenant, invoke, caplog):
    caplog.set_level("INFO", "httpx2")
    async with warehouse("/mcp/") as server:
        server.admits = lambda request: request.query_params.getlist("key") == [TOKEN]
        credential = {"type": "query", "name": "key", "value": TOKEN}
        report = await send(tenant, server.url, credential=credential)
        attempt = await invoke("reserve_stock", {"sku": "gone"})
    assert "Sold out, says [hidden]" in attempt.text
    assert f"{server.url}/" in caplog.text
    assert TOKEN not in report.text + caplog.text


async def test_a_token_is_renewed_for_a_write_that_the_server_has_not_heard(tenant, host, invoke):
    tokens = TokenServer(host)
    async with warehouse() as server:
        server.admits = tokens.admits
        ok(await send(tenant, server.url, credential=tokens.credential))
        tokens.revoke()
        assert (await invoke("reserve_stock", {"sku": "tea"})).text == "Reserved"
        assert (tokens.issued, len(server.calls)) == (2, 1)

        server.instead["tools/call"] = Response(status_code=401)
        assert (await invoke("reserve_stock", {"sku": "tea"})).http_status == 401
        assert len(server.calls) == 2
        ok(await send(tenant, server.url, credential=None))


@pytest.mark.parametrize(
    "answer", [HTMLResponse("<p>Hello"), {"ok": True}, Response(status_code=500)]
)
async def test_what_is_not_an_mcp_server_is_refused(tenant, host, answer):
    host.on("/mcp", answer)
    assert refusal(await send(tenant, host.url("/mcp"))) == (400, "mcp_unavailable")
