"""Conversations that the provider keeps, where the operator has opted in."""

import pytest

from tests.peers.provider import call

QUESTION = "Where is my order 1042?"


@pytest.fixture
async def customer(start, provider):
    tenant = await (await start(response_threading=True)).tenant()
    await tenant.register(tenant.tool())
    return tenant.customer()


async def test_by_default_the_provider_keeps_nothing(shop, provider):
    assert (await shop.chat(QUESTION))["response_id"] is None
    assert provider.requests[0]["store"] is False


async def test_a_turn_sends_only_what_is_new_until_the_cap_is_passed(customer, provider):
    answers = [await customer.chat(QUESTION, "s") for _ in range(7)]

    threaded = [request.get("previous_response_id") for request in provider.requests]
    assert threaded == [None, *(answer["response_id"] for answer in answers[:5]), None]
    assert [len(request.messages) for request in provider.requests] == [1] * 6 + [11]
    assert all(request.instructions for request in provider.requests)


async def test_a_lost_thread_falls_back_to_the_stored_rows(customer, provider):
    await customer.chat(QUESTION, "s")
    provider.stored.clear()

    answer = await customer.chat(QUESTION, "s")

    assert answer["meta"]["outcome"] == "answered"
    assert len(provider.requests[-1].messages) == 3


async def test_a_thread_that_missed_a_message_is_not_used(customer, provider):
    await customer.chat(QUESTION, "s")
    await customer.chat("Thanks!", "s")
    await customer.chat(QUESTION, "s")

    assert len(provider.requests[-1].messages) == 5


async def test_a_tools_result_is_not_sent_to_a_thread_that_lacks_its_call(customer, provider):
    await customer.chat(QUESTION, "s")
    provider.script(call(("get_order", {"order_id": "1042"})))
    await customer.chat(QUESTION, "s")

    assert ["previous_response_id" in sent for sent in provider.requests] == [False, True, False]
