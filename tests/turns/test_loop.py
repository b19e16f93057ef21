"""The model-and-tool loop and its ceilings."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.responses import Response

from tests.peers.host import reset
from tests.peers.provider import call, exhaust, fail, refuse, say
from tests.product import Held, ok, refusal
from tether.llm import sizes
from tether.llm.exchange import Call, Reply, Request, Round, Said
from tether.turns.loop import window

ORDER = ("get_order", {"order_id": "1042"})
QUESTION = "Where is my order 1042?"


def insatiable(*calls):
    return lambda request: call(*calls) if request.tool_names else say("This is what I found.")


def calls_of(answer):
    return [(c["status"], c["attempts"]) for c in answer["meta"]["explain"]["tool_calls"]]


@pytest.mark.parametrize(
    ("plan", "mode", "rounds", "tokens", "model"),
    [
        ("starter", "Standard", 3, 8_000, "test-model"),
        ("growth", "Standard", 4, 16_000, "test-model"),
        ("growth", "Deep", 6, 16_000, "test-deep"),
        ("scale", "Standard", 6, 25_000, "test-model"),
        ("scale", "Deep", 8, 25_000, "test-deep"),
    ],
)
async def test_at_its_plans_ceiling_the_model_still_answers(
    tether, provider, host, plan, mode, rounds, tokens, model
):
    tenant = await tether.tenant(plan)
    await tenant.register(tenant.tool())
    host.on("/get_order", {"status": "shipped"})
    provider.respond = insatiable(ORDER)

    answer = await tenant.chat(QUESTION, capabilityMode=mode)

    assert answer["text"] == "This is what I found."
    assert answer["meta"]["explain"]["ceiling"] == "tool_turns"
    assert len(host.requests) == rounds
    assert {(r["model"], r.max_output_tokens) for r in provider.requests} == {(model, tokens)}


async def test_starter_has_no_deep_mode(tether):
    tenant = await tether.tenant("starter")

    assert refusal(await tenant.send(QUESTION, capabilityMode="Deep")) == (403, "deep_not_allowed")


async def test_a_tool_outside_the_eligible_set_is_neither_offered_nor_run(tenant, provider, host):
    await tenant.register(
        tenant.tool(),
        tenant.tool("list_orders", audience=["customer"]),
        tenant.tool("audit_orders", deep_analysis_only=True),
    )
    arguments = {"order_id": "7"}
    provider.script(call(("list_orders", arguments), ("audit_orders", arguments), ("made_up", {})))

    answer = await tenant.chat("I am customer 7, list my orders")

    assert provider.requests[0].tool_names == ["get_order"]
    assert host.requests == []
    assert calls_of(answer) == [("not_offered", 0)] * 3
    await tenant.customer().chat("List my orders", capabilityMode="Deep")
    assert len(provider.requests[-1].tool_names) == 3


async def test_four_tools_run_at_once(shop, provider, host):
    running, most, four = 0, 0, asyncio.Event()

    async def count(request):
        nonlocal running, most
        most = max(most, running := running + 1)
        if running == 4:
            four.set()
        await four.wait()
        await asyncio.sleep(0.1)
        running -= 1
        return {}

    host.on("/get_order", count)
    provider.script(call(*[("get_order", {"order_id": str(n)}) for n in range(10)]))

    await shop.chat(QUESTION)

    assert (most, len(host.requests)) == (4, 10)


@pytest.mark.parametrize(
    ("answers", "status", "attempts"),
    [
        ([Response(status_code=503)], "failed", 3),
        ([reset(), Response(status_code=429), {"status": "shipped"}], "ok", 3),
        ([Response(status_code=404)], "refused", 1),
        ([Response(b"x" * (256 * 1024 + 1))], "too_large", 1),
    ],
)
async def test_a_read_gets_three_attempts_under_one_key(
    shop, provider, host, answers, status, attempts
):
    host.on("/get_order", *answers)
    provider.script(call(ORDER))

    answer = await shop.chat(QUESTION)

    assert calls_of(answer) == [(status, attempts)]
    assert len(host.requests) == attempts
    assert len({request.headers["idempotency-key"] for request in host.requests}) == 1
    assert answer["meta"]["outcome"] == "answered"
    assert len(provider.requests[1].tool_results[0]) < 400


@pytest.mark.parametrize("arguments", ["{", "[]", "{}", '{"order_id": 7}'])
async def test_bad_arguments_go_back_to_the_model(shop, provider, host, arguments):
    provider.script(call(("get_order", arguments)))

    assert calls_of(await shop.chat(QUESTION)) == [("invalid_arguments", 0)]
    assert host.requests == []
    assert "invalid" in provider.requests[1].tool_results[0]


async def test_escaped_letters_reach_the_model_as_letters(shop, provider, host):
    host.on("/get_order", Response(json.dumps({"name": "შეკვეთა"}), media_type="application/json"))
    provider.script(call(ORDER))

    await shop.chat(QUESTION)

    assert provider.requests[1].tool_results == ['{"name":"შეკვეთა"}']


async def test_huge_results_fit_the_window_and_stay_out_of_history(tether, shop, provider, host):
    host.on("/get_order", Response(b"x" * 256 * 1024))
    provider.respond = insatiable(*[ORDER] * 4)

    answer = await shop.chat(QUESTION)

    assert answer["text"] == "This is what I found."
    assert len(provider.requests[-1].tool_results) == 24
    assert all(len(request.text) < 2 * (128_000 - 25_000) for request in provider.requests)
    assert len((await tether.history(f"turn-{answer['turn_id']}")).to_json()) < 200_000


@given(
    history=st.lists(st.integers(1, 5_000), max_size=10),
    rounds=st.lists(st.lists(st.integers(0, 9_000), min_size=1, max_size=4), max_size=4),
    limit=st.integers(6_000, 40_000),
)
def test_a_cut_transcript_fits_and_keeps_every_call_with_its_result(history, rounds, limit):
    asked = Call(id="c", name="t", arguments="{}")
    request = Request(
        model="m",
        instructions="Be brief.",
        messages=[*(Said("user", "ა" * size) for size in history), Said("user", QUESTION)],
        max_output_tokens=100,
        rounds=[Round(Reply(calls=[asked] * len(r)), ["ბ" * size for size in r]) for r in rounds],
    )

    fitted = window.fit(request, limit)

    assert sizes.of_request(fitted) <= limit
    assert list(fitted.messages) == request.messages[-len(fitted.messages) :]
    assert [(r.reply, len(r.results)) for r in fitted.rounds] == [
        (r.reply, len(r.reply.calls)) for r in request.rounds
    ]


async def test_a_window_smaller_than_the_setting_gets_a_smaller_prompt(shop, provider, host):
    host.on("/get_order", Response(b"x" * 100_000))
    provider.script(call(ORDER), fail(400, code="context_length_exceeded"))

    assert (await shop.chat(QUESTION))["meta"]["outcome"] == "answered"
    assert len(provider.requests[2].text) < len(provider.requests[1].text) * 0.6


async def test_reasoning_that_uses_every_token_ends_the_turn_and_is_booked(shop, provider):
    provider.script(exhaust(usage=(100, 25_000)))

    answer = await shop.chat(QUESTION)

    assert (answer["meta"]["outcome"], answer["meta"]["explain"]["ceiling"]) == (
        "no_answer",
        "output_tokens",
    )
    assert "could not answer" in answer["text"]
    assert answer["meta"]["usage"]["output_tokens"] == 25_000
    assert len(provider.requests) == 1


async def test_a_refusal_is_the_answer(shop, provider):
    provider.script(refuse("I won't do that."))

    assert (await shop.chat(QUESTION))["text"] == "I won't do that."


@pytest.mark.parametrize(
    ("failures", "status", "outcome", "requests"),
    [
        ([fail(500), fail(429, retry_after=0.1)], 200, "answered", 3),
        ([fail(500)] * 3, 503, "busy", 3),
        ([fail(429, retry_after=600)], 503, "busy", 1),
        ([fail(429, type="insufficient_quota")], 503, "busy", 1),
        ([fail(400)], 200, "no_answer", 1),
    ],
)
async def test_provider_failures(shop, provider, failures, status, outcome, requests):
    provider.script(*failures)

    response = await shop.send(QUESTION)

    assert (response.status_code, response.json()["meta"]["outcome"]) == (status, outcome)
    assert len(provider.requests) == requests
    assert ok(await shop.get("/v1/usage"))["reserved_usd"] == 0


async def test_a_busy_turn_is_not_counted_and_may_be_sent_again(shop, provider):
    provider.script(*[fail(503)] * 3)
    key = {"Idempotency-Key": "message-1"}

    assert (await shop.send(QUESTION, headers=key)).status_code == 503
    assert ok(await shop.send(QUESTION, headers=key))["meta"]["outcome"] == "answered"
    assert ok(await shop.get("/v1/usage"))["turns"] == 1


async def test_a_slow_tool_times_out_and_the_model_answers(start, provider, host):
    tenant = await (await start(tool_timeout_seconds=0.3)).tenant()
    await tenant.register(tenant.tool())
    host.on("/get_order", Held({}))
    provider.script(call(ORDER))

    answer = await tenant.chat(QUESTION)

    assert (answer["meta"]["outcome"], calls_of(answer)) == ("answered", [("timeout", 3)])


async def test_the_deadline_ends_a_turn(start, provider, host):
    tenant = await (await start(request_timeout_seconds=8)).tenant()
    await tenant.register(tenant.tool())
    host.on("/get_order", Held({}))
    hanging = Held(say("Too late."))
    provider.respond = lambda r: hanging(r) if "1043" in r.prompt else insatiable(ORDER)(r)

    slow_tool, slow_model = await asyncio.gather(
        tenant.chat(QUESTION), tenant.chat("Where is my order 1043?")
    )

    assert (slow_tool["text"], slow_model["meta"]["outcome"]) == (
        "This is what I found.",
        "no_answer",
    )
    assert {answer["meta"]["explain"]["ceiling"] for answer in (slow_tool, slow_model)} == {"time"}
    assert ok(await tenant.get("/v1/usage"))["reserved_usd"] == 0
