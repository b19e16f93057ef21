"""Whole turns on providers that are not quite OpenAI."""

import pytest

from tests.peers import vendors
from tests.peers.provider import call, say
from tests.product import server_events

QUESTION = "Where is my order 1042?"


@pytest.fixture(scope="module")
async def small(stack):
    async with stack.run(model_api="chat", model_context_tokens=8_192) as product:
        yield product


async def test_a_small_window_and_thoughts_in_the_text_still_give_a_clean_answer(
    small, provider, host
):
    tenant = await small.tenant()
    await tenant.register(tenant.tool())
    host.on("/get_order", {"status": "shipped", "history": ["packed"] * 5_000})
    provider.vendor = vendors.Vllm()
    provider.script(call(("get_order", {"order_id": "1042"})), say("It has shipped.", pace=0.02))

    async with tenant.stream("POST", "/v1/chat", json={"prompt": QUESTION}) as response:
        events = [event async for event in server_events(response)]

    assert events[-1][1]["text"] == "It has shipped."
    assert vendors.THOUGHT not in str(events) and "think>" not in str(events)
    assert [request.max_output_tokens for request in provider.requests] == [2_048, 2_048]


async def test_a_block_under_the_providers_policy_is_final(shop, provider):
    provider.script(vendors.OpenAI.against_policy)
    assert (await shop.chat(QUESTION))["meta"]["outcome"] == "no_answer"
    assert len(provider.requests) == 1


async def test_a_tool_whose_schema_providers_refuse_is_offered_and_checked_as_written(
    tenant, provider, host
):
    either = [{"required": ["order_id"]}, {"required": ["emails"]}]
    properties = {"order_id": {"type": "string"}, "emails": {"type": "array"}}
    await tenant.register(tenant.tool(parameters={"properties": properties, "anyOf": either}))
    host.on("/get_order", {"status": "shipped"})
    provider.script(call(("get_order", {}), ("get_order", {"order_id": "1042"})))

    calls = (await tenant.chat(QUESTION))["meta"]["explain"]["tool_calls"]

    assert [each["status"] for each in calls] == ["invalid_arguments", "ok"]
