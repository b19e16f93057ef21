import asyncio
from contextlib import aclosing
from datetime import timedelta

import pytest
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from tests.peers.oauth import CLIENT_SECRET, TokenServer
from tests.product import ok, refusal
from tether.plumbing.http import Http

ORDER = {"order_id": "1042"}


@pytest.fixture
async def tokens(tenant, host):
    server = TokenServer(host)

    def order(request):
        seen = {"seen": request.headers["authorization"]}
        return JSONResponse(seen, 200 if server.admits(request) else 401)

    host.on("/order", order)
    write = {"url": host.url("/order"), "kind": "write", "rest": {"method": "POST"}}
    await tenant.register(
        tenant.tool(url=host.url("/order"), rest={"method": "GET"}),
        tenant.tool("refund", **write),
        tenant.tool("cancel", idempotent=True, **write),
    )
    return server


@pytest.fixture
def store(tenant, host, tokens):
    def store(**changes):
        stored = {"url": host.url(), "credential": tokens.credential | changes}
        return tenant.put("/v1/credentials", json=stored)

    return store


@pytest.fixture
def change(sql, tenant):
    return lambda to: sql.execute(f"update credentials set {to} where tenant_id = $1", tenant.id)


@pytest.mark.parametrize("takes_basic", [True, False])
async def test_one_token_serves_many_calls_and_no_secret_is_shown(
    tenant, host, invoke, sql, tokens, store, takes_basic
):
    tokens.takes_basic = takes_basic
    stored = await store(scope="orders refunds", audience="shop")
    attempts = [await invoke("get_order", ORDER) for _ in range(2)]
    assert [each.text for each in attempts] == ['{"seen":"Bearer [hidden]"}'] * 2
    assert tokens.issued == 1
    assert b"scope=orders+refunds&audience=shop" in host.requests_to("/token")[-1].body
    row = await sql.fetchrow("select * from credentials where tenant_id = $1", tenant.id)
    assert "marker" not in stored.text + (await tenant.get("/v1/credentials")).text + str(dict(row))


@pytest.mark.parametrize("end", ["expired", "revoked"])
async def test_racing_calls_renew_a_token_once(invoke, tokens, store, change, end):
    ok(await store())
    tokens.revoke()
    if end == "expired":
        await change("token_until = now()")
    attempts = await asyncio.gather(*(invoke("get_order", ORDER) for _ in range(10)))
    assert ({each.status for each in attempts}, tokens.issued) == ({"ok"}, 2)


@pytest.mark.parametrize(("name", "status", "sent"), [("refund", 401, 1), ("cancel", 200, 2)])
async def test_after_a_401_only_an_idempotent_write_is_sent_again(
    host, invoke, tokens, store, name, status, sent
):
    ok(await store())
    tokens.revoke()
    assert (await invoke(name, ORDER)).http_status == status
    assert len(host.requests_to("/order")) == sent
    assert ((await invoke(name, ORDER)).status, tokens.issued) == ("ok", 2)


async def test_a_host_that_takes_no_token_is_asked_twice_at_most(host, invoke, store):
    ok(await store())
    host.on("/order", Response(status_code=401))
    assert (await invoke("get_order", ORDER)).http_status == 401
    assert len(host.requests_to("/order")) == 2


async def test_without_a_token_a_write_is_not_sent_and_not_in_doubt(
    host, invoke, tokens, store, change
):
    ok(await store())
    await change("token_until = now(), renewing_until = now()")  # Its last renewer died.
    refused = JSONResponse({"error": CLIENT_SECRET}, 401)
    host.on("/token", Response(status_code=503), refused, refused, tokens.answer)
    attempts = [await invoke("refund", ORDER) for _ in range(3)]
    assert [each.status for each in attempts] == ["unreachable", "blocked", "ok"]
    assert (len(host.requests_to("/order")), CLIENT_SECRET in str(attempts)) == (1, False)


async def test_a_slow_token_does_not_land_in_the_credential_that_replaced_its_own(
    host, invoke, tokens, store, change
):
    asked, release = asyncio.Event(), asyncio.Event()

    async def slow(request):
        asked.set()
        await release.wait()
        return {"access_token": "of-the-old-client"}

    ok(await store())
    await change("token_until = now()")
    host.on("/token", slow, tokens.answer)
    early = asyncio.create_task(invoke("refund", ORDER))
    await asked.wait()
    ok(await store())
    release.set()
    await early
    assert ((await invoke("refund", ORDER)).status, tokens.issued) == ("ok", 2)


@pytest.mark.parametrize(("expires_in", "seconds"), [("3600", 3540), (20, 10), (None, 540)])
async def test_a_token_is_given_up_before_it_expires(tenant, host, sql, store, expires_in, seconds):
    host.on("/token", {"access_token": "t", "expires_in": expires_in})
    before = await sql.fetchval("select now()")
    ok(await store())
    until, after = await sql.fetchrow(
        "select token_until, now() from credentials where tenant_id = $1", tenant.id
    )
    assert before <= until - timedelta(seconds=seconds) <= after


async def test_a_client_that_gets_no_token_is_refused_by_the_field_at_fault(
    tenant, host, tokens, store
):
    cases = [
        (tokens.answer, "client_secret"),
        (JSONResponse({"error": "invalid_scope"}, 400), "scope"),
        (HTMLResponse("<p>Sign in"), "token_url"),
        ({"access_token": "a\r\nb: c"}, "token_url"),
        (RedirectResponse("/elsewhere"), "token_url"),
        (Response(status_code=503), "token_url"),
    ]
    for answer, field in cases:
        host.on("/token", answer)
        response = await store(client_secret="wrong-marker")
        assert refusal(response) == (400, "no_token")
        assert (response.json()["field"], "marker" in response.text) == (
            f"credential.{field}",
            False,
        )
    assert refusal(await store(token_url="token")) == (400, "invalid_url")
    assert ok(await tenant.get("/v1/credentials"))["credentials"] == []
    assert host.requests_to("/elsewhere") == []


async def test_a_token_is_fetched_through_the_address_guard(invoke, host, store, change):
    ok(await store())
    await change("token_until = now()")
    async with aclosing(Http(allow_private=False)) as http:
        attempt = await invoke("get_order", ORDER, http=http)
    assert (attempt.status, len(host.requests)) == ("blocked", 1)
