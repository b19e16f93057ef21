"""An answer's links, ids and sums are checked against what the model was given."""

import pytest

from tests.peers.provider import call, fail, say
from tests.product import ok

ORDER = ("get_order", {"order_id": "1042"})
QUESTION = "Where is my order 1042?"
INVENTED = "Order 1042 is with [the courier](https://post.example/77) as parcel ZX99120."


async def flagged(shop):
    return [turn["id"] for turn in ok(await shop.get("/v1/turns?flagged=true"))["turns"]]


async def test_a_sound_answer_costs_no_further_call(shop, provider, host):
    host.on("/get_order", {"track": "https://post.example/77", "parcel": "ZX99120"})
    provider.script(call(ORDER), say(INVENTED))

    answer = await shop.chat(QUESTION)

    assert "check" not in answer["meta"]["explain"]
    assert (len(provider.requests), await flagged(shop)) == (2, [])


@pytest.mark.parametrize("api", ["responses", "chat"])
async def test_the_model_may_mend_its_answer_by_looking_it_up(start, provider, host, api):
    tenant = await (await start(model_api=api)).tenant()
    await tenant.register(tenant.tool())
    host.on("/get_order", {"parcel": "AB12345"})
    provider.script(say(INVENTED), call(ORDER), say("It is parcel AB12345."))

    answer = await tenant.chat(QUESTION)

    assert answer["text"] == "It is parcel AB12345."
    assert "ZX99120" in provider.requests[1].instructions
    check = answer["meta"]["explain"]["check"]
    assert (check["sent_back"], check["flagged"]) == (["https://post.example/77", "ZX99120"], False)
    assert await flagged(tenant) == []


@pytest.mark.parametrize("second", [say(INVENTED), fail(400)], ids=["repeats", "fails"])
async def test_after_one_chance_the_link_goes_and_staff_are_shown(shop, provider, second):
    provider.script(say(INVENTED), second)

    answer = await shop.chat(QUESTION)

    assert answer["text"] == "Order 1042 is with the courier as parcel ZX99120."
    check = answer["meta"]["explain"]["check"]
    assert (check["removed_links"], check["unknown_ids"]) == (
        ["https://post.example/77"],
        ["ZX99120"],
    )
    assert (len(provider.requests), await flagged(shop)) == (2, [answer["turn_id"]])


async def test_an_unknown_sum_only_marks_the_turn(shop, provider):
    provider.script(say("It costs $731.37."))

    answer = await shop.chat(QUESTION)

    assert answer["meta"]["explain"]["check"]["unknown_sums"] == ["731.37"]
    assert (len(provider.requests), await flagged(shop)) == (1, [answer["turn_id"]])
