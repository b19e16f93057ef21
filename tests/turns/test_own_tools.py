"""The tools that Tether itself offers a model."""

import pytest

from tests.knowledge.shelf import add
from tests.peers.provider import call, say
from tests.product import ok

QUESTION = "Where is my order 1042?"
DELIVERY = "მიტანა ქუთაისში ღირს შვიდი ლარი და გრძელდება ორი სამუშაო დღე."


async def test_each_is_offered_only_where_it_can_be_used(tenant, provider):
    async def offered(client):
        answer = await client.chat(QUESTION)
        assert not any("tether_" in name for name in answer["meta"]["explain"]["route"]["tools"])
        return {name.removeprefix("tether_") for name in provider.requests[-1].own_tool_names}

    await tenant.register(tenant.tool())
    assert await offered(tenant.staff()) == set()
    assert await offered(tenant.customer()) == {"hand_off"}
    await tenant.register(tenant.write_tool(), *(tenant.tool(f"get_order_{n}") for n in range(20)))
    await add(tenant, "Delivery", DELIVERY)
    everything = {"withdraw_action", "continue", "search_documents", "find_tools"}
    assert await offered(tenant.staff()) == everything
    assert len(provider.requests[-1].tool_names) == 20


async def test_a_handoff_carries_its_reason_to_staff_alone(shop, provider):
    reason = "Charged twice for 1042; I cannot see payments."
    provider.script(call(("tether_hand_off", {"reason": reason})))

    answer = await shop.customer().chat("I was charged twice", "s")

    assert (answer["meta"]["outcome"], len(provider.requests)) == ("handoff", 1)
    assert ok(await shop.get("/v1/conversations/s"))["handoff_reason"] == reason
    assert reason not in (await shop.customer().get("/v1/conversations/s")).text
    assert ok(await shop.post("/v1/conversations/s/release"))["handoff_reason"] is None


@pytest.mark.parametrize(
    ("speaker", "arguments", "status"),
    [("staff", {"reason": "Why not"}, "not_offered"), ("customer", {}, "invalid_arguments")],
)
async def test_a_bad_call_hands_nothing_off(shop, provider, speaker, arguments, status):
    provider.script(call(("tether_hand_off", arguments)))

    meta = (await getattr(shop, speaker)().chat(QUESTION))["meta"]

    assert (meta["outcome"], meta["explain"]["tool_calls"][0]["status"]) == ("answered", status)


async def test_a_russian_question_finds_a_georgian_page(shop, provider):
    await add(shop, "მიტანა", DELIVERY)
    await add(
        shop, "თვითღირებულება", "მიტანა ქუთაისში ჩვენ სამი ლარი გვიჯდება.", audience=["staff"]
    )
    provider.script(call(("tether_search_documents", {"query": "მიტანა ქუთაისში"})), say("Семь."))

    answer = await shop.customer().chat("Сколько стоит доставка в Кутаиси?")

    assert "written in Georgian" in provider.requests[0].instructions
    assert DELIVERY in provider.requests[1].tool_results[0]
    assert answer["meta"]["knowledge"] == ["მიტანა"]


async def test_tools_that_are_found_are_offered_from_the_next_round(tenant, provider):
    orders = [tenant.tool(f"get_order_{n}") for n in range(30)]
    hidden = tenant.tool("void_gift_voucher", domain="gifts", audience=["staff"])
    await tenant.register(*orders, tenant.tool("check_gift_voucher", domain="gifts"), hidden)
    provider.script(call(("tether_find_tools", {"query": "gift voucher"})))

    await tenant.customer().chat(QUESTION)

    before, after = (request.tool_names for request in provider.requests)
    assert after[: len(before) + 1] == [*before, "check_gift_voucher"]
    assert "void_gift_voucher" not in after


async def test_danger_is_never_refused_even_with_no_model(modelless):
    tenant = await modelless.tenant()

    answer = await tenant.visitor().chat("My father has collapsed and is not breathing")

    assert "112" in answer["text"]


async def test_they_can_be_turned_off_for_a_small_model(start, provider):
    tenant = await (await start(own_tools_enabled=False)).tenant()
    await tenant.register(tenant.write_tool())

    await tenant.customer().chat("Refund my order")

    assert provider.requests[0].function_names == ["refund_order"]
