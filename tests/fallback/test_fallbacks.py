"""The operator's fallbacks: `spare` over Chat Completions, then the free and small `last`."""

import asyncio
import json
from contextlib import aclosing

import pytest
from prometheus_client import REGISTRY

from tests.attachments.samples import attach, photo
from tests.peers.provider import break_stream, call, fail, refuse, say
from tests.product import Held, ok, server_events
from tests.workflows.test_shape import events_of, steps
from tether.llm.exchange import Request, Said
from tether.llm.prices import Prices
from tether.llm.provider import Provider
from tether.plumbing.errors import Misconfigured
from tether.spend import health
from tether.turns.loop import model

QUESTION = "Where is my order 1042?"
ORDER = ("get_order", {"order_id": "1042"})
NO_CREDIT = fail(429, type="insufficient_quota")


def fallbacks(url):
    spare = {"api": "chat", "api_key": "spare-key", "prices": {"input": 10, "output": 50}}
    last = {"prices": {"last": {"input": 0}}, "context_tokens": 4_000}
    return [{"base_url": url, "model": "spare"} | spare, {"base_url": url, "model": "last"} | last]


@pytest.fixture(scope="module")
async def tether(stack, played_other):
    main = {"model_api_key": "main-key", "model_sees_photos": True, "response_threading": True}
    async with stack.run(fallback_models=fallbacks(played_other.url), **main) as product:
        yield product


@pytest.fixture(autouse=True)
def afresh(tether, monkeypatch):
    monkeypatch.setattr(model, "CHEAP_FAILURE_SHARE", 0.3)  # A crowded machine fails slowly.
    tether.services.metered.health._skipped_until.clear()


@pytest.mark.parametrize(
    ("failure", "attempts"),
    [(fail(503), 3), (NO_CREDIT, 1), (fail(401), 1), (fail(429, retry_after=20), 1)],
    ids=["down", "out of credit", "key refused", "told to wait"],
)
async def test_a_fallback_answers_at_its_own_price_and_the_main_model_is_then_skipped(
    shop, provider, other, booked, caplog, failure, attempts
):
    provider.respond = failure
    before = REGISTRY.get_sample_value("tether_fallback_replies_total")

    answers = [await shop.chat(QUESTION) for _ in range(2)]

    assert [answer["meta"]["model"] for answer in answers] == ["spare", "spare"]
    assert len(provider.requests) == attempts
    assert await booked(answers[0]) == [("spare", 0.0015, False)]
    assert other.requests[0].headers["authorization"] == "Bearer spare-key"
    assert REGISTRY.get_sample_value("tether_fallback_replies_total") == before + 2
    [error] = [record.message for record in caplog.records if record.levelname == "ERROR"]
    assert error.startswith("The provider of test-model (the main model)")


async def test_one_turn_finds_out_that_a_skipped_model_is_back(shop, provider, other, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(health, "SKIPPED_SECONDS", 0)
        provider.script(NO_CREDIT, held := Held(say("Back.")))
        await shop.chat(QUESTION)

    finding_out = await shop.send_async(QUESTION)
    await held.reached.wait()
    meanwhile = await shop.chat(QUESTION)
    held.release()
    answers = [meanwhile, await shop.answer(finding_out), await shop.chat(QUESTION)]

    assert [answer["meta"]["model"] for answer in answers] == ["spare", "test-model", "test-model"]


async def test_with_every_model_down_it_answers_without_one_and_skips_none(tenant, provider, other):
    await tenant.register(tenant.tool(direct=["status"]))
    tenant.host.on("/get_order", {"status": "shipped"})
    provider.script(NO_CREDIT)
    other.respond = fail(401)

    meta = (await tenant.chat(QUESTION))["meta"]

    assert (meta["outcome"], meta["model"]) == ("direct", None)
    assert [request["model"] for request in other.requests] == ["spare", "last"]
    assert other.requests[1].headers["authorization"] == "Bearer none"
    assert (await tenant.chat(QUESTION))["meta"]["model"] == "test-model"


@pytest.mark.parametrize("step", [refuse(), fail(400, code="content_policy_violation")])
async def test_a_refusal_is_final(shop, provider, other, step):
    provider.script(step)

    await shop.chat(QUESTION)

    assert (len(provider.requests), other.requests) == (1, [])


async def test_a_tool_loop_changes_hands_twice_and_no_provider_sees_anothers_own(
    tether, shop, provider, other, host
):
    provider.script(call(ORDER), NO_CREDIT)
    other.script(call(("get_order", {"order_id": "7"})), fail(401), call(ORDER), say("Shipped."))

    answer = await shop.chat(QUESTION)

    assert (answer["text"], answer["meta"]["model"]) == ("Shipped.", "last")
    assert answer["response_id"] is None
    assert len(answer["meta"]["explain"]["tool_calls"]) == 3
    assert [name for _, name in steps(await events_of(tether, answer)) if ", round" in name] == [
        "Model test-model, round 1",
        "Model test-model, round 2",
        "Fallback model spare, round 2",
        "Fallback model spare, round 3",
        "Fallback model last, round 3",
        "Fallback model last, round 4",
    ]
    mains = [entry for entry in provider.requests[1].entries if "id" in entry]
    private = [entry.get("encrypted_content") or entry["call_id"] for entry in mains]
    assert len(private) == 2
    assert not [each for each in private if each in json.dumps(other.requests)]
    assert [len(request.tool_results) for request in other.requests] == [1, 2, 2, 3]
    kinds = [entry.get("type") for entry in other.requests[-1].entries]
    assert (kinds.count("reasoning"), other.requests[-1]["store"]) == (1, False)  # Its own.


async def test_a_streamed_draft_is_taken_back(shop, provider, other):
    provider.script(break_stream("It is lost in"), second := Held(fail(401)))
    other.script(say("It has shipped."))
    shown = ""

    async with shop.stream("POST", "/v1/chat", json={"prompt": QUESTION}) as response:
        async for name, body, _ in server_events(response):
            shown = "" if name == "reset" else shown + body["text"] if name == "delta" else shown
            if "lost" in shown:
                second.release()

    assert (shown, body["meta"]["model"]) == ("It has shipped.", "spare")


async def test_a_hanging_model_is_given_up_with_half_of_the_time_left(
    tether, tenant, provider, other, booked, monkeypatch
):
    main, patiences = tether.services.metered.lineups.main.provider, []

    def hurried(request, *, patience, **options):
        patiences.append(patience)
        return Provider.complete(main, request, patience=patience / 100, **options)

    monkeypatch.setattr(main, "complete", hurried)
    monkeypatch.setattr(model, "CHEAP_FAILURE_SHARE", 0.05 / 100)
    provider.respond = Held(say("Too late."))

    answer = await tenant.chat(QUESTION)

    assert (answer["meta"]["model"], patiences) == ("spare", [0.5])
    assert (await booked(answer))[-1] == ("spare", 0.0015, False)


async def test_each_word_buys_a_model_half_of_the_time_that_is_then_left(
    stack, provider, monkeypatch
):
    provider.script(say("word " * 10))
    request = Request("test-model", "", [Said("user", "Hello")], 100)
    began, reschedule, limits = asyncio.get_running_loop().time(), asyncio.Timeout.reschedule, []

    def watched(timeout, when):
        if when and 5_000 <= when - began < 6_000:
            limits.append(when)
        reschedule(timeout, when)

    monkeypatch.setattr(asyncio.Timeout, "reschedule", watched)
    async with aclosing(Provider(stack.settings())) as main:
        await main.complete(request, timeout=10_000, patience=0.5, on_text=lambda _: None)

    assert len(limits) > 10
    assert limits[-1] > limits[0]


async def test_a_model_that_was_rushed_is_not_taken_for_down(shop, provider, other, monkeypatch):
    monkeypatch.setattr(model, "FAIR_CHANCE_SHARE", 1)
    provider.script(fail(429, retry_after=20))

    answers = [await shop.chat(QUESTION) for _ in range(2)]

    assert [answer["meta"]["model"] for answer in answers] == ["spare", "test-model"]


async def test_a_fallback_that_the_budget_cannot_pay_for_is_not_called(tether, provider, other):
    tenant = await tether.tenant(limits={"daily_spend_usd": 0.5})
    provider.script(NO_CREDIT)

    answer = await tenant.chat(QUESTION)

    assert answer["meta"]["model"] == "last"
    assert [request["model"] for request in other.requests] == ["last"]
    usage = ok(await tenant.get("/v1/usage"))
    assert (usage["spend_usd"], usage["reserved_usd"]) == (0, 0)


async def test_each_is_sent_what_fits_its_window_and_its_eyes(tenant, provider, other):
    customer = tenant.customer()
    await customer.chat(f"{QUESTION} {'It is late. ' * 800}", "s")
    files = await attach(customer, photo()) + await attach(customer, b"Paid. " * 3000, "a.txt")
    provider.script(NO_CREDIT)
    other.script(fail(401))

    await customer.chat(QUESTION, "s", attachments=files)

    main, (spare, last) = provider.requests[-1], other.requests
    assert [len(request.photos) for request in (main, spare, last)] == [1, 0, 0]
    assert "you_cannot_open_it" in spare.prompt
    assert len(last.text) < 8_000 < len(spare.text)
    assert ("It is late" in spare.text, "text_is_cut_short" in last.prompt) == (True, True)


async def test_a_translation_falls_back_too(tenant, provider, other):
    provider.script(fail(503))
    other.script(say("გამარჯობა"))

    sent = await tenant.post("/v1/translations", json={"text": "Hello", "language": "ka"})

    assert ok(sent) == {"text": "გამარჯობა"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [({}, "fallback model stranger has no known price"), ({"model_base_url": None}, "no main")],
)
def test_a_fallback_that_cannot_serve_stops_start_up(stack, changes, message):
    given = [{"base_url": "https://models.example/v1", "model": "stranger"}]

    with pytest.raises(Misconfigured, match=message):
        Prices(stack.settings(fallback_models=given, **changes))
