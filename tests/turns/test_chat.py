"""A turn from request to answer."""

import asyncio
import json

import pytest
from standardwebhooks import Webhook

from tests.peers.provider import DEFAULT_ANSWER, call, say
from tests.product import Held, eventually, ok, refusal

ORDER = ("get_order", {"order_id": "1042"})
QUESTION = "Where is my order 1042?"


@pytest.mark.parametrize("api", ["responses", "chat"])
async def test_a_question_is_answered_from_the_hosts_endpoint(api, start, provider, host):
    tenant = await (await start(model_api=api)).tenant()
    await tenant.register(tenant.tool())
    host.on("/get_order", {"status": "shipped"})
    provider.script(call(ORDER), say("Order 1042 has **shipped**."))

    answer = await tenant.customer("7").chat(QUESTION)

    assert answer["text"] == "Order 1042 has shipped."
    assert answer["blocks"] == [{"type": "text", "text": "Order 1042 has shipped."}]
    meta = answer["meta"]
    assert (meta["outcome"], meta["model"]) == ("answered", "test-model")
    usage = ok(await tenant.get(f"/v1/turns/{answer['turn_id']}"))["meta"]["usage"]
    assert "usage" not in meta
    assert usage == {"input_tokens": 200, "output_tokens": 20, "cost_usd": 0.0003}
    assert meta["explain"]["route"]["domains"] == ["orders"]
    assert [(c["name"], c["status"]) for c in meta["explain"]["tool_calls"]] == [
        ("get_order", "ok")
    ]
    assert provider.requests[1].tool_results == ['{"status":"shipped"}']
    [request] = host.requests
    assert Webhook(tenant.keys["signing_secret"]).verify(request.body, dict(request.headers)) == {
        "tool": "get_order",
        "arguments": {"order_id": "1042"},
        "owner": {"kind": "customer", "id": "7"},
        "session_id": answer["session_id"],
        "turn_id": answer["turn_id"],
    }
    assert ok(await tenant.customer("7").get(f"/v1/turns/{answer['turn_id']}")) == answer


@pytest.mark.parametrize(
    ("prompt", "outcome", "word"),
    [
        ("Hello!", "greeting", "Hello"),
        ("გამარჯობა", "greeting", "გამარჯობა"),
        ("gamarjoba", "greeting", "gamarjoba"),
        ("Привет", "greeting", "Здравствуйте"),
        ("Who won the world cup in 1998?", "out_of_scope", "can't help"),
    ],
)
async def test_what_stops_at_the_gate_costs_nothing(shop, provider, prompt, outcome, word):
    answer = await shop.customer().chat(prompt)

    assert (answer["meta"]["outcome"], answer["meta"]["model"]) == (outcome, None)
    assert word in answer["text"]
    assert provider.requests == []
    usage = ok(await shop.get("/v1/usage"))
    assert (usage["turns"], usage["spend_usd"]) == (0, 0)


async def test_the_publishable_key_sees_neither_cost_nor_catalog(shop):
    answer = await shop.visitor().chat(QUESTION)

    assert "usage" not in answer["meta"]
    assert list(answer["meta"]["explain"]) == ["memory"]
    assert await shop.visitor().answer(answer) == answer


async def test_a_client_that_hangs_up_still_gets_its_turn_booked_once(shop, provider):
    provider.respond = held = Held(say("Shipped."))
    key = {"Idempotency-Key": "message-1"}
    sending = asyncio.create_task(shop.customer().send(QUESTION, headers=key))
    await held.reached.wait()
    sending.cancel()
    held.release()

    answer = ok(await shop.customer().send(QUESTION, headers=key))

    assert answer["text"] == "Shipped."
    assert len(provider.requests) == len(ok(await shop.get("/v1/ledger"))["entries"]) == 1


async def test_a_message_delivered_three_times_is_one_turn(shop, provider):
    customer, key = shop.customer(), {"Idempotency-Key": "message-1"}

    at_once = await asyncio.gather(*(customer.send(QUESTION, headers=key) for _ in range(2)))
    later = await customer.send(QUESTION, headers=key)

    assert ok(at_once[0]) == ok(at_once[1]) == ok(later)
    assert len(provider.requests) == ok(await shop.get("/v1/usage"))["turns"] == 1
    changed = await customer.send("Where is order 1043?", headers=key)
    assert refusal(changed) == (409, "idempotency_conflict")
    others = ok(await shop.customer("8").send(QUESTION, headers=key))
    assert others["turn_id"] != ok(later)["turn_id"]


async def test_a_guessable_key_does_not_hand_one_visitor_anothers_session(shop):
    key = {"Idempotency-Key": "1"}
    first, second = [ok(await shop.visitor().send(QUESTION, headers=key)) for _ in range(2)]

    assert first["session_id"] != second["session_id"]


async def test_a_conversation_is_answered_in_order(shop, provider, sql):
    provider.respond = held = Held(say("First answer."))
    customer = shop.customer()
    first = asyncio.create_task(customer.chat(QUESTION, "s"))
    await held.reached.wait()
    provider.respond = None
    second = asyncio.create_task(customer.chat("And order 1043?", "s"))
    await eventually(
        lambda: sql.fetchval("select count(*) = 2 from turns where tenant_id = $1", shop.id)
    )
    held.release()
    await asyncio.gather(first, second)

    assert provider.requests[1].messages == [
        ("user", QUESTION),
        ("assistant", "First answer."),
        ("user", "And order 1043?"),
    ]
    said = ok(await customer.get("/v1/conversations/s"))["messages"]
    assert [m["text"] for m in said] == [
        QUESTION,
        "First answer.",
        "And order 1043?",
        DEFAULT_ANSWER,
    ]


async def test_an_async_turn_is_pending_until_it_is_answered(shop, provider):
    provider.respond = held = Held(say("Shipped."))
    accepted = await shop.customer().send_async(QUESTION)

    assert (await shop.customer().get(f"/v1/turns/{accepted['turn_id']}")).status_code == 202
    held.release()
    assert (await shop.customer().answer(accepted))["text"] == "Shipped."


async def test_a_burst_is_answered_once_as_a_whole(start, provider):
    tenant = await (await start(burst_seconds=3)).tenant()
    await tenant.register(tenant.tool())
    customer = tenant.customer("telegram:42")

    accepted = [
        await customer.send_async(text, "chat-42") for text in ("hi", "where is my order", "1042")
    ]
    answers = [await customer.answer(each) for each in accepted]

    assert answers[0] == answers[1] == answers[2]
    assert [request.prompt for request in provider.requests] == ["hi\nwhere is my order\n1042"]
    said = ok(await customer.get("/v1/conversations/chat-42"))["messages"]
    assert [message["role"] for message in said] == ["user", "user", "user", "assistant"]


async def test_an_evaluation_shows_arguments_and_stages_nothing(shop, provider):
    provider.script(call(ORDER, ("refund_order", {"order_id": "1042"})), say("Asked."))

    answer = await shop.customer().chat("Refund order 1042", evaluation=True)

    assert answer["meta"]["explain"]["tool_calls"][0]["arguments"] == {"order_id": "1042"}
    [action] = answer["actions"]
    confirming = await shop.customer().post(f"/v1/actions/{action['id']}/confirm")
    assert refusal(confirming) == (404, "unknown_action")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"prompt": ', 400, "JSON"),
        (b'{"prompt": "a\\u0000b"}', 400, "NUL"),
        (b'{"prompt": "\\ud800"}', 400, "surrogate"),
        (b'{"prompt": "hi", "promt": 1}', 400, "promt"),
        (b'{"prompt": " "}', 400, "empty"),
        (b'{"prompt": "hi", "capabilityMode": "Turbo"}', 400, "Deep"),
        (b'{"prompt": "hi", "sessionId": ""}', 400, "session_id"),
        (json.dumps({"prompt": "a" * 16_001}).encode(), 413, "16,000"),
        (b'{"prompt": ' + b"[" * 70 + b"]" * 70 + b"}", 400, "64"),
        (b'{"prompt": "' + b"a" * 2**21 + b'"}', 413, "limit"),
    ],
    ids=range(10),
)
async def test_bad_input_is_refused_by_its_cause_and_stores_nothing(tenant, body, status, cause):
    response = await tenant.post("/v1/chat", content=body)

    assert response.status_code == status
    assert cause in response.json()["message"]
    assert ok(await tenant.get("/v1/conversations"))["conversations"] == []


async def test_a_flood_gets_a_quick_busy_and_leaves_room_for_others(start, provider):
    product = await start(max_open_turns_per_tenant=2, with_worker=False)
    flooding, other = await product.tenant(), await product.tenant()
    accepted = [await flooding.send_async("hello") for _ in range(2)]

    turned_away = await flooding.send("გამარჯობა")

    assert (turned_away.status_code, turned_away.headers["retry-after"]) == (503, "5")
    assert turned_away.json()["meta"]["outcome"] == "busy"
    assert "დაკავებულია" in turned_away.json()["text"]
    others = await other.send_async("hello")
    async with product.worker():
        for client, each in [(other, others), *((flooding, each) for each in accepted)]:
            assert (await client.answer(each))["meta"]["outcome"] == "greeting"
