from urllib.parse import quote

import pytest
from pydantic import SecretStr
from starlette.responses import JSONResponse, RedirectResponse

from tests.peers.host import played_host
from tests.product import ok, refusal

SECRET = "s3cret-marker"
BEARER = {"type": "bearer", "token": SECRET}
ORDER = {"order_id": "1042"}


def store(tenant, url, credential=BEARER):
    return tenant.put("/v1/credentials", json={"url": url, "credential": credential})


@pytest.fixture(autouse=True)
async def rest_tool(tenant, host):
    await tenant.register(tenant.tool(url=host.url("/api/order"), rest={"method": "GET"}))
    host.on("/api/order", {"status": "shipped"})


@pytest.mark.parametrize(
    ("credential", "header", "value"),
    [
        (BEARER, "authorization", f"Bearer {SECRET}"),
        ({"type": "header", "name": "X-Key", "value": SECRET}, "x-key", SECRET),
        (
            {"type": "basic", "username": "ana", "password": SECRET},
            "authorization",
            "Basic YW5hOnMzY3JldC1tYXJrZXI=",
        ),
    ],
)
async def test_a_credential_reaches_the_host_alone(
    tenant, host, invoke, sql, credential, header, value
):
    stored = await store(tenant, host.url(), credential)
    host.on("/api/order", lambda request: JSONResponse({"bad": request.headers[header]}, 401))
    attempt = await invoke("get_order", ORDER)
    assert host.requests[0].headers[header] == value
    row = await sql.fetchrow("select * from credentials where tenant_id = $1", tenant.id)
    listings = [(await tenant.get(path)).text for path in ("/v1/credentials", "/v1/tools")]
    for text in (stored.text, attempt.text, str(dict(row)), *listings):
        assert SECRET not in text
        assert value not in text


async def test_the_closest_url_wins_and_a_lookalike_does_not_count(tenant, host, invoke):
    for path in ("", "/api/", "/api/ord"):
        ok(await store(tenant, host.url(path), {"type": "bearer", "token": f"for{path}"}))
    await invoke("get_order", ORDER)
    assert host.requests[0].headers["authorization"] == "Bearer for/api/"


async def test_a_credential_follows_neither_a_redirect_nor_an_edit_to_another_origin(
    tenant, host, invoke
):
    ok(await store(tenant, host.url(), {"type": "header", "name": "X-Key", "value": SECRET}))
    async with played_host() as other:
        host.on("/api/order", RedirectResponse(other.url("/api/order")))
        await invoke("get_order", ORDER)
        ok(await tenant.patch("/v1/tools/get_order", json={"url": other.url("/api/order")}))
        await invoke("get_order", ORDER)
    assert [request.headers.get("x-key") for request in other.requests] == [None, None]


async def test_a_credential_is_replaced_and_deleted_by_its_tenant_alone(
    tether, tenant, host, invoke
):
    stranger = await tether.tenant()
    ok(await store(stranger, host.url("/api")))
    first = ok(await store(tenant, host.url()))
    ok(await store(tenant, host.url("/"), {"type": "bearer", "token": "rotated"}))
    path = f"/v1/credentials/{first['id']}"
    assert refusal(await stranger.delete(path)) == (404, "not_found")
    await invoke("get_order", ORDER)
    ok(await tenant.delete(path))
    await invoke("get_order", ORDER)
    assert [each.headers.get("authorization") for each in host.requests] == ["Bearer rotated", None]


@pytest.mark.parametrize(
    "credential",
    [
        {"type": "bearer", "token": f"{SECRET}\r\nX: y"},
        {"type": "bearer", "token": " "},
        {"type": "header", "name": "Host", "value": SECRET},
        {"type": "basic", "username": "a:b", "password": SECRET},
        {"type": "query", "name": "a&b", "value": SECRET},
        {"type": "oauth", "client_id": "a", "client_secret": SECRET},
        {"type": "digest", "token": SECRET},
    ],
)
async def test_a_bad_credential_is_refused_without_being_quoted(tenant, host, credential):
    response = await store(tenant, host.url(), credential)
    assert refusal(response) == (400, "invalid_request")
    assert SECRET not in response.text


@pytest.mark.parametrize("key", [SecretStr("another key"), None])
async def test_without_its_encryption_key_no_call_is_made(tether, tenant, host, invoke, key):
    ok(await store(tenant, host.url()))
    settings = tether.services.settings.model_copy(update={"encryption_key": key})
    attempt = await invoke("get_order", ORDER, settings=settings)
    assert "TETHER_ENCRYPTION_KEY" in attempt.text
    assert (attempt.status, host.requests) == ("blocked", [])


@pytest.mark.parametrize("key", [f"{SECRET}/+ =", "k3y"])
async def test_a_key_in_the_query_is_no_arguments_to_set_and_is_never_shown(tenant, host, sql, key):
    stored = await store(tenant, host.url(), {"type": "query", "name": "Order_Id", "value": key})
    assert (stored.json()["header"], stored.json()["settings"]) == (None, {"name": "Order_Id"})
    page = {"next": f"/api/order?Order_Id={quote(key, safe='')}", "seen": f"Order_Id={key}"}
    host.on("/api/order", page, JSONResponse(page, 403))
    samples = [
        await tenant.post("/v1/tools/get_order/sample", json={"arguments": ORDER}) for _ in range(2)
    ]
    assert [each.query.multi_items() for each in host.requests] == [[("Order_Id", key)]] * 2
    assert all("[hidden]" in sample.text for sample in samples)
    row = await sql.fetchrow("select * from credentials where tenant_id = $1", tenant.id)
    for text in (stored.text, str(row["settings"]), *(sample.text for sample in samples)):
        assert key[:6] not in text


async def test_a_key_in_the_query_follows_a_redirect_within_its_origin_alone(tenant, host, invoke):
    ok(await store(tenant, host.url(), {"type": "query", "name": "key", "value": SECRET}))
    async with played_host() as other:
        echoed = f"/in?key={SECRET}&a=1,2&next={quote(f'/b?key={SECRET}', safe='')}"
        host.on("/api/order", RedirectResponse("/moved"))
        host.on("/moved", RedirectResponse(other.url(echoed)))
        await invoke("get_order", ORDER)
    assert [request.query["key"] for request in host.requests] == [SECRET, SECRET]
    assert [dict(request.query) for request in other.requests] == [{"a": "1,2"}]
