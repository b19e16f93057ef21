import asyncio

import pytest

from tests.peers.provider import call, say
from tests.product import Held, eventually, ok, refusal, server_events
from tether.turns.account import commit

QUESTION = "Where is my order 1042?"


@pytest.mark.parametrize(
    ("prompt", "word"),
    [
        ("I want to talk to a human", "team"),
        ("ოპერატორთან დამაკავშირეთ", "გუნდს"),
        ("operatortan damakavshiret", "gunds"),
        ("Позовите оператора", "команде"),
    ],
)
async def test_asking_for_a_person_hands_off(shop, provider, prompt, word):
    answer = await shop.customer().chat(prompt, "s")

    assert (answer["meta"]["outcome"], provider.requests) == ("handoff", [])
    assert word in answer["text"]
    waiting = ok(await shop.get("/v1/conversations", params={"status": "handed_off"}))
    assert [each["session_id"] for each in waiting["conversations"]] == ["s"]
    assert ok(await shop.get("/v1/conversations", params={"status": "open"}))["conversations"] == []


@pytest.mark.parametrize(
    ("burst", "outcome"),
    [
        (["operator", QUESTION], "handoff"),
        (["где мой заказ", "оператор", "срочно"], "handoff"),
        (["operatori", "sad aris chemi shekveta"], "handoff"),
        (["hi", f"{QUESTION}\nNino Beridze\nManager"], "answered"),
    ],
)
async def test_a_burst_does_not_drown_a_call_for_a_person(start, provider, burst, outcome):
    tenant = await (await start(burst_seconds=2)).tenant()
    await tenant.register(tenant.tool())
    customer = tenant.customer()

    accepted = [await customer.send_async(text, "s") for text in burst]

    assert (await customer.answer(accepted[-1]))["meta"]["outcome"] == outcome
    assert len(provider.requests) == (outcome == "answered")


async def test_taking_over_drops_the_draft_and_what_it_staged(shop, provider):
    ok(await shop.put("/v1/domain-pack", json={"handoffMessage": "We will reply today."}))
    provider.script(call(("refund_order", {"order_id": "1042"})))
    provider.respond = held = Held(say("A draft."))
    asking = asyncio.create_task(shop.customer().chat("Refund order 1042", "s"))
    await held.reached.wait()

    ok(await shop.staff().post("/v1/conversations/s/handoff"))
    held.release()

    answer = await asking
    assert (answer["meta"]["outcome"], answer["text"]) == ("handoff", "We will reply today.")
    assert answer["actions"] == ok(await shop.get("/v1/actions"))["actions"] == []
    assert (await shop.customer().chat(QUESTION, "s"))["meta"]["outcome"] == "handoff"
    assert len(provider.requests) == 2
    said = [m["text"] for m in ok(await shop.get("/v1/conversations/s"))["messages"]]
    assert said == ["Refund order 1042", "We will reply today.", QUESTION]


async def test_a_message_that_a_release_overtakes_is_promised_no_person(shop, monkeypatch):
    customer, staff, close = shop.customer(), shop.staff(), commit.close
    await customer.chat("I want to talk to a human", "s")

    async def release_first(*arguments):
        ok(await staff.post("/v1/conversations/s/release"))
        return await close(*arguments)

    monkeypatch.setattr(commit, "close", release_first)

    assert (await customer.chat("1044", "s"))["text"] == ""
    assert ok(await staff.get("/v1/conversations/s"))["messages"][-1]["text"] == "1044"


async def test_after_release_the_assistant_answers_and_knows_what_staff_said(shop, provider):
    customer, staff = shop.customer(), shop.staff("agent@shop.example")
    await customer.chat("I want to talk to a human", "s")
    ok(await staff.post("/v1/conversations/s/messages", json={"text": "It ships on Friday."}))
    assert (await customer.chat("Thank you", "s"))["text"] == ""
    assert refusal(await customer.post("/v1/conversations/s/release")) == (403, "staff_only")

    assert ok(await staff.post("/v1/conversations/s/release"))["status"] == "open"

    assert (await customer.chat("When is my order delivered?", "s"))["meta"][
        "outcome"
    ] == "answered"
    assert "It ships on Friday." in provider.requests[0].text
    assert "agent@" not in (await customer.get("/v1/conversations/s")).text
    trail = [(e["actor"], e["event"]) for e in ok(await shop.get("/v1/audit"))["entries"][:2]]
    assert trail == [
        ("staff:agent@shop.example", "conversation.released"),
        ("customer", "conversation.handoff"),
    ]


async def test_a_staff_reply_arrives_live(shop):
    session = (await shop.visitor().chat("I want to talk to a human"))["session_id"]
    path = f"/v1/conversations/{session}"

    async with shop.visitor().stream("GET", path) as response:
        events = server_events(response)
        assert (await anext(events))[1]["status"] == "handed_off"
        ok(await shop.staff().post(f"{path}/messages", json={"text": "<b>Hello</b>"}))
        last = (await anext(events))[1]["messages"][-1]

    assert (last["role"], last["blocks"]) == ("staff", [{"type": "text", "text": "<b>Hello</b>"}])


async def test_the_webhook_hears_of_everything_that_a_bridge_needs(shop, provider, host):
    path = f"/hook/{shop.id}"
    host.on(path, {})
    ok(await shop.put("/v1/webhook", json={"url": host.url(path)}))
    provider.script(call(("refund_order", {"order_id": "1042"})))
    customer = shop.customer()

    [action] = (await customer.chat("Refund order 1042", "s"))["actions"]
    await customer.chat("yes", "s")
    await customer.settled(action)
    await customer.chat("I want to talk to a human", "s")
    ok(await shop.staff().post("/v1/conversations/s/messages", json={"text": "Hello"}))

    async def all_delivered():
        return len(host.requests_to(path)) >= 9

    await eventually(all_delivered)
    events = [request.json for request in host.requests_to(path)]
    assert sorted(event["type"] for event in events) == [
        "action.finished",
        "action.staged",
        "conversation.handoff",
        *["conversation.message"] * 3,
        *["turn.completed"] * 3,
    ]
    assert {event["data"]["session_id"] for event in events} == {"s"}
