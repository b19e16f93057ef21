"""A tenant's own model, which is the `other` provider."""

import asyncio
import json
import socket
from contextlib import aclosing

import pytest
from prometheus_client import REGISTRY
from starlette.responses import RedirectResponse, Response, StreamingResponse

from tests.attachments.samples import attach
from tests.peers.provider import Step, call, fail, say
from tests.product import Held, ok, refusal, server_events
from tether.llm.exchange import Request, Said
from tether.llm.provider import MOST_BODY_BYTES, Provider, ProviderError
from tether.plumbing.http import Http

QUESTION = "Where is my order 1042?"
ORDER = ("get_order", {"order_id": "1042"})
KEY = "sk-the-tenants-own-key"
HELLO = Request("mine", "", [Said("user", "Hello")], 100)


@pytest.fixture
def mine(other):
    prices = {"input": 10, "output": 50}
    return {"base_url": other.url, "api_key": KEY, "api": "chat", "model": "mine", "prices": prices}


@pytest.fixture
async def own(shop, mine):
    ok(await shop.put("/v1/model", json=mine))
    return shop


async def test_it_answers_its_tenant_alone_until_it_is_deleted(
    tether, own, provider, other, booked
):
    other.script(call(ORDER), say("Shipped."))

    async with own.stream("POST", "/v1/chat", json={"prompt": QUESTION}) as response:
        *_, (_, answer, _) = [event async for event in server_events(response)]
    deep = await own.chat(QUESTION, capabilityMode="Deep")
    ok(await own.post("/v1/translations", json={"text": "Hello", "language": "ka"}))

    assert (answer["text"], answer["meta"]["model"]) == ("Shipped.", "mine")
    assert await booked(answer) == [("mine", 0.0015, False)] * 2
    assert (deep["meta"]["model"], provider.requests) == ("mine", [])
    assert {request.headers["authorization"] for request in other.requests} == {f"Bearer {KEY}"}
    assert (await (await tether.tenant()).chat(QUESTION))["meta"]["model"] == "test-model"
    ok(await own.delete("/v1/model"))
    assert ok(await own.get("/v1/model"))["model"] is None
    assert (await own.chat(QUESTION))["meta"]["model"] == "test-model"
    entries = ok(await own.get("/v1/audit"))["entries"][:2]
    assert [(entry["event"], entry["detail"]) for entry in entries] == [
        ("model.removed", "mine @ 127.0.0.1"),
        ("model.set", "mine @ 127.0.0.1"),
    ]


async def test_it_serves_where_the_instance_has_none(modelless, mine, other):
    tenant = await modelless.tenant()
    ok(await tenant.put("/v1/model", json=mine))
    customer = tenant.customer()

    files = await attach(customer, b"Receipt 5531", "receipt.txt")
    answer = await customer.chat(QUESTION, attachments=files)

    assert answer["meta"]["model"] == "mine"
    assert "Receipt 5531" in other.requests[0].prompt
    assert ok(await tenant.get(f"/v1/conversations/{answer['session_id']}"))["has_model"]


async def test_the_key_is_nowhere_in_clear(tether, own, sql):
    answer = await own.chat(QUESTION)

    seen = [(await own.get(f"/v1/{path}")).text for path in ("model", "tenant", "audit")]
    seen.append(await sql.fetchval("select tenants::text from tenants where id = $1", own.id))
    seen.append(repr((await tether.history(f"turn-{answer['turn_id']}")).events))
    assert [text for text in seen if KEY in text] == []
    assert "api_key" not in seen[0]


async def test_the_key_is_kept_for_its_address_and_goes_to_no_other(own, provider, other):
    read = ok(await own.get("/v1/model"))
    moved = read | {"base_url": provider.url}

    assert refusal(await own.put("/v1/model", json=moved)) == (400, "api_key_required")
    assert refusal(await own.post("/v1/model/test", json=moved)) == (400, "api_key_required")
    ok(await own.put("/v1/model", json=read | {"model": "newer", "base_url": f"{other.url}/"}))
    await own.chat(QUESTION)
    assert not ok(await own.put("/v1/model", json=moved | {"api_key": ""}))["has_key"]
    await own.chat(QUESTION)

    keys = [request.headers["authorization"] for request in other.requests + provider.requests]
    assert keys == [f"Bearer {KEY}", "Bearer none"]


async def test_of_two_saves_over_one_version_one_wins(own, mine):
    read = {"if_version": ok(await own.get("/v1/model"))["version"]}

    saves = await asyncio.gather(*(own.put("/v1/model", json=mine, params=read) for _ in range(4)))

    assert sorted(save.status_code for save in saves) == [200, 409, 409, 409]


async def test_a_mistake_is_named(tenant, mine):
    for changes, expected in [
        ({"prices": None}, ("unknown_price", "prices")),
        ({"prices": {"input": -1}}, ("invalid_request", "prices.input")),
        ({"prices": {"input": "1e-99999"}}, ("invalid_request", "prices.input")),
        ({"base_url": "openai.com"}, ("invalid_request", "base_url")),
        ({"base_url": f"{mine['base_url']}?key={KEY}"}, ("invalid_request", "base_url")),
        ({"api_key": f"{KEY}\r\nHost: x"}, ("invalid_request", "api_key")),
        ({"api": "messages"}, ("invalid_request", "api")),
        ({"model": " "}, ("invalid_request", "model")),
        ({"context_tokens": 5}, ("invalid_request", "context_tokens")),
    ]:
        response = await tenant.put("/v1/model", json=mine | changes)
        assert (response.json()["error"], response.json()["field"]) == expected
        assert KEY not in response.text
    assert refusal(await tenant.post("/v1/model/test")) == (409, "no_model")


async def test_its_budget_still_holds(tether, mine, provider, other):
    tenant = await tether.tenant(limits={"daily_spend_usd": 0.5})  # Enough for the instance's.
    ok(await tenant.put("/v1/model", json=mine | {"fall_back": True}))

    assert (await tenant.chat(QUESTION))["meta"]["outcome"] == "over_budget"
    assert refusal(await tenant.post("/v1/model/test")) == (409, "over_budget")
    assert provider.requests == other.requests == []


async def test_a_failure_is_the_tenants_to_hear_of_and_reaches_no_other_provider(
    own, provider, other, host, sql
):
    def alarms():
        return REGISTRY.get_sample_value("tether_model_attempts_total", {"status": "billing"})

    async def failing():
        return ok(await own.get("/v1/insights/waiting"))["failing_models"]

    host.on("/events", {})
    ok(await own.put("/v1/webhook", json={"url": host.url("/events")}))
    for role in ("admin", "agent"):
        member = {"email": f"{role}@shop.example", "role": role, "invite": False}
        ok(await own.post("/v1/staff", json=member))
    no_credit, before = fail(429, type="insufficient_quota"), alarms()
    other.script(no_credit, no_credit, no_credit, say("Paid for."), no_credit)

    sent = await asyncio.gather(own.send(QUESTION), own.send(QUESTION))
    tried = (await own.send(QUESTION, evaluation=True)).json()

    assert ([each.status_code for each in sent], provider.requests) == ([503, 503], [])
    assert tried["meta"]["explain"]["faults"][0]["kind"] == "model"
    failure = ok(await own.get("/v1/model"))["failure"]
    assert (failure["kind"], failure["http_status"], await failing()) == ("billing", 429, 1)
    await own.chat(QUESTION)
    assert await failing() == 0
    await own.send(QUESTION)
    assert len(ok(await own.get("/v1/events?type=model.failing"))["events"]) in (1, 2)  # An hour's.
    mailed = "select email from mail join staff on staff.id = member_id where mail.tenant_id = $1"
    assert [email for (email,) in await sql.fetch(mailed, own.id)] == ["admin@shop.example"]
    assert alarms() == before


async def test_it_falls_back_to_the_instances_if_the_tenant_asks(own, mine, other, booked):
    ok(await own.put("/v1/model", json=mine | {"fall_back": True}))
    other.respond = fail(401)

    answers = [await own.chat(QUESTION) for _ in range(2)]

    assert await booked(answers[0]) == [("test-model", 0.00015, False)]
    assert (answers[1]["meta"]["model"], len(other.requests)) == ("test-model", 1)
    other.respond = None
    assert ok(await own.post("/v1/model/test"))["ok"]
    assert ok(await own.get("/v1/model"))["failure"] is None
    assert (await own.chat(QUESTION))["meta"]["model"] == "mine"


async def test_a_key_that_cannot_be_decrypted_fails_as_a_refused_one(own, provider, other, sql):
    moved = "jsonb_set(own_model, '{endpoint,base_url}', to_jsonb($2::text))"
    await sql.execute(f"update tenants set own_model = {moved} where id = $1", own.id, provider.url)

    assert (await own.send(QUESTION)).status_code == 503
    assert provider.requests == other.requests == []
    assert ok(await own.get("/v1/model"))["failure"]["kind"] == "denied"
    assert refusal(await own.post("/v1/model/test")) == (409, "credential_unreadable")


async def test_a_model_that_is_set_in_the_middle_of_a_turn_takes_it_over(shop, mine, provider):
    provider.script(held := Held(call(ORDER)))
    accepted = await shop.send_async(QUESTION)
    await held.reached.wait()

    ok(await shop.put("/v1/model", json=mine | {"api": "responses"}))
    held.release()

    assert (await shop.answer(accepted))["meta"]["model"] == "mine"


async def test_a_test_is_a_turns_request_and_saves_nothing(tenant, mine, other):
    other.script(fail(401), call(ORDER))

    refused, passed = [ok(await tenant.post("/v1/model/test", json=mine)) for _ in range(2)]

    assert (refused["ok"], refused["failure"], refused["http_status"]) == (False, "denied", 401)
    assert (passed["ok"], passed["called_tool"]) == (True, True)
    request = other.requests[0]
    assert (request.tool_names, request.max_output_tokens) == (["get_order"], 25_000)
    assert ok(await tenant.get("/v1/model"))["model"] is None
    usage = ok(await tenant.get("/v1/usage"))
    assert (usage["turns"], usage["spend_usd"] > 0) == (0, True)


async def test_usage_that_is_past_belief_is_estimated(own, other, booked):
    other.script(say("Shipped.", usage=(10**30, 1)))

    [(_, cost, estimated)] = await booked(await own.chat(QUESTION))

    assert (cost < 1, estimated) == (True, True)


@pytest.fixture
def guarded(stack):
    async def complete(url, allow_private=True, **options):
        async with aclosing(Http(allow_private)) as http:
            settings = stack.settings(model_base_url=url, model_api="chat", model_api_key=KEY)
            provider = Provider(settings, is_main=False, guard=http)
            try:
                return await provider.complete(HELLO, timeout=60, **options)
            except ProviderError as error:
                return error.kind, error.maybe_billed

    return complete


async def test_a_private_address_is_refused_when_saved_and_when_called(
    tether, tenant, mine, other, guarded, monkeypatch
):
    monkeypatch.setattr(tether.services.settings, "allow_private_hosts", False)

    assert refusal(await tenant.put("/v1/model", json=mine)) == (400, "invalid_url")
    assert refusal(await tenant.post("/v1/model/test", json=mine)) == (400, "invalid_url")
    assert await guarded(other.url, allow_private=False) == ("unavailable", False)
    assert other.requests == []


async def test_a_server_that_takes_no_connection_costs_nothing(guarded):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))

        assert await guarded(f"http://127.0.0.1:{deaf.getsockname()[1]}") == ("unavailable", False)


async def test_a_redirect_is_not_followed_and_a_flood_is_cut(guarded, provider, other):
    def endless(piece):
        async def pieces():
            while True:
                yield piece
                await asyncio.sleep(0)

        return StreamingResponse(pieces(), media_type="text/event-stream")

    event = json.dumps({"choices": [{"delta": {"content": "x" * 500_000}}]})
    other.script(
        Step(instead=RedirectResponse(f"{provider.url}/chat/completions")),
        Response(b" " * (MOST_BODY_BYTES + 1)),
        say("x" * 2_000),
        endless(f"data: {event}\n\n"),
        endless("x" * 500_000),
    )

    assert (await guarded(other.url), provider.requests) == (("rejected", False), [])
    for _ in range(4):
        assert await guarded(other.url) == ("unavailable", True)


async def test_the_operators_openai_variables_do_not_reach_it(guarded, other, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "operators-org")
    monkeypatch.setenv("OPENAI_ADMIN_KEY", "operators-admin-key")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gate: operators\nAUTHORIZATION: operators")

    await guarded(other.url)

    headers = other.requests[0].headers
    assert headers["authorization"] == f"Bearer {KEY}"
    assert not [value for value in headers.values() if "operators" in value]
