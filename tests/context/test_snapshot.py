"""Context sections, as a turn meets them."""

import asyncio
import json

import pytest
from standardwebhooks import Webhook
from starlette.responses import Response

from tests.product import EVERYONE, ok
from tether.context import snapshot

QUESTION = "Where is my order 1042?"


async def register(tenant, *names, **fields):
    sections = [
        {"name": name, "url": tenant.host.url(f"/{name}"), "audience": EVERYONE} | fields
        for name in names
    ]
    await tenant.register(tenant.tool())
    ok(await tenant.put("/v1/context-sections", json={"sections": sections}))


def whose(request):
    return {"for": "<{kind} {id}>".format(**request.json["owner"])}


@pytest.fixture
async def tenant(start, provider, host):
    """With time enough for a section on a busy machine."""
    return await (await start(context_timeout_seconds=30)).tenant()


async def test_a_section_is_fetched_like_a_read_tool_and_grounds_the_turn(tenant, host, provider):
    await register(tenant, "account")
    escaped = Response(json.dumps({"tier": "ოქრო"}), media_type="application/json")
    host.on("/account", Response(status_code=503), escaped)

    answer = await tenant.customer("7").chat(QUESTION)

    first, second = host.requests_to("/account")
    assert Webhook(tenant.keys["signing_secret"]).verify(second.body, dict(second.headers)) == {
        "tool": "account",
        "arguments": {},
        "owner": {"kind": "customer", "id": "7"},
        "session_id": answer["session_id"],
        "turn_id": answer["turn_id"],
    }
    assert first.headers["idempotency-key"] == second.headers["idempotency-key"]
    assert "ოქრო" in provider.requests[-1].text


async def test_a_section_is_cached_for_its_owner_alone(tenant, host, provider):
    await register(tenant, "account")
    host.on("/account", whose)
    owners = {
        "<customer 7>": tenant.customer("7"),
        "<customer 8>": tenant.customer("8"),
        "<staff 7>": tenant.staff("7"),
    }
    for name in [*owners, *owners]:
        await owners[name].chat(QUESTION)
        assert [other for other in owners if other in provider.requests[-1].text] == [name]
    assert len(host.requests_to("/account")) == 3

    for _ in range(2):
        answer = await tenant.visitor().chat(QUESTION)
        assert f"<visitor {answer['session_id']}>" in provider.requests[-1].text


async def test_a_section_is_asked_for_again_once_expired_or_replaced(
    tenant, host, provider, sql, tether
):
    await register(tenant, "stock")
    host.on("/stock", {"left": "first"}, {"left": "second"}, {"left": "third"})
    expire = (
        "update context_cache set expires_at = expires_at - interval '61 s' where tenant_id = $1"
    )

    await tenant.customer().chat(QUESTION)
    await sql.execute(expire, tenant.id)
    await tenant.customer().chat(QUESTION)
    await register(tenant, "stock")
    await tenant.customer().chat(QUESTION)

    for request, word in zip(provider.requests, ("first", "second", "third"), strict=True):
        assert f'"left":"{word}"' in request.text

    await sql.execute(expire, tenant.id)
    async with tether.services.db.system() as tx:
        await snapshot.sweep(tx)
    assert not await sql.fetch("select from context_cache where tenant_id = $1", tenant.id)


async def test_context_is_skipped_where_it_is_not_wanted(tenant, host):
    await register(tenant, "account", audience=["staff"])
    staff = tenant.staff()

    await tenant.customer().chat(QUESTION)
    await staff.chat(QUESTION, includeContext=False)
    await staff.chat("Hello!")
    navigation = await staff.chat("Where do I find the orders page?")

    assert navigation["meta"]["explain"]["route"]["intent"] == "navigation"
    assert host.requests == []


async def test_slow_and_failing_sections_are_left_out(start, host, provider):
    tenant = await (await start(context_timeout_seconds=3)).tenant()
    await register(tenant, "slow", "broken", "refused", "long")
    host.on("/slow", lambda _: asyncio.Event().wait())
    host.on("/broken", Response("Traceback", 500))
    host.on("/refused", Response("Traceback", 403))
    host.on("/long", Response("Saffron " * 5_000))

    answer = await tenant.customer().chat(QUESTION)

    assert answer["meta"]["outcome"] == "answered"
    assert "Traceback" not in provider.requests[-1].text
    assert provider.requests[-1].text.count("Saffron") == 2_000
    assert (len(host.requests_to("/broken")), len(host.requests_to("/refused"))) == (3, 1)


async def test_a_slow_section_leaves_the_turn_time_to_answer(start, host):
    tenant = await (await start(context_timeout_seconds=20, request_timeout_seconds=8)).tenant()
    await register(tenant, "slow")
    host.on("/slow", lambda _: asyncio.Event().wait())

    meta = (await tenant.customer().chat(QUESTION))["meta"]

    assert (meta["outcome"], meta["explain"]["ceiling"]) == ("answered", None)


async def test_four_sections_are_fetched_at_once(tenant, host):
    names = [f"s{n}" for n in range(8)]
    await register(tenant, *names)
    together, open_requests, most = asyncio.Barrier(4), set(), 0

    async def answer(request):
        nonlocal most
        open_requests.add(request.path)
        await together.wait()
        await asyncio.sleep(0.05)
        most = max(most, len(open_requests))
        open_requests.remove(request.path)
        return {}

    for name in names:
        host.on(f"/{name}", answer)
    await tenant.customer().chat(QUESTION)
    assert (most, len(host.requests)) == (4, 8)


async def test_content_reaches_neither_the_wal_nor_history(tenant, host, provider, sql, tether):
    await register(tenant, "account")
    host.on("/account", {"note": "zebracontent"})

    answer = await tenant.customer().chat(f"{QUESTION} zebraprompt")
    await sql.execute("set synchronous_commit = on; analyze context_cache")

    assert "zebracontent" in provider.requests[-1].text
    in_wal = (
        "select from pg_ls_waldir()"
        " where position($1 in pg_read_binary_file('pg_wal/' || name)) > 0"
    )
    assert await sql.fetch(in_wal, b"zebraprompt")
    assert not await sql.fetch(in_wal, b"zebracontent")
    history = await tether.temporal.get_workflow_handle(f"turn-{answer['turn_id']}").fetch_history()
    assert not any(b"zebra" in event.SerializeToString() for event in history.events)
