"""A write as a part of the conversation: replies, changes of mind, failures and next steps."""

import asyncio
import re

import pytest
from starlette.responses import JSONResponse

from tests.peers.provider import call, say
from tests.product import Held, eventually, ok

AWAITS = say("That awaits approval.")
GO_ON = ("tether_continue", {"next": "Book the replacement."})


def refund(order, **more):
    return "refund_order", {"order_id": order, **more}


def withdraw_what_is_pending(request):
    [action_id] = re.findall(r"action_id ([\w-]+)", request.instructions)
    return call(("tether_withdraw_action", {"action_id": action_id}))


@pytest.fixture
def customer(shop):
    return shop.customer()


async def statuses(customer):
    actions = ok(await customer.get("/v1/actions"))["actions"][::-1]
    return [(action["arguments"]["order_id"], action["status"]) for action in actions]


async def propose(customer, provider, prompt, *calls, **fields):
    provider.script(call(*calls), AWAITS)
    return await customer.chat(prompt, "s", **fields)


async def test_a_question_goes_to_the_model_and_a_yes_still_answers(customer, provider):
    [action] = (await propose(customer, provider, "Refund order 1042", refund("1042")))["actions"]

    assert (await customer.chat("why?", "s"))["meta"]["outcome"] == "answered"
    assert (await customer.chat("Yes, refund it", "s"))["meta"]["outcome"] == "action_decided"

    assert (await customer.settled(action))["status"] == "succeeded"


async def test_several_are_numbered_and_run_in_order(customer, provider, host):
    host.on("/refund_order", first := Held({}), {})
    answer = await propose(customer, provider, "Refund 11 and 22", refund("11"), refund("22"))
    assert "1. Refund order (order id: 11)\n\n2. Refund order (order id: 22)" in answer["text"]

    await customer.chat("both", "s")
    await first.reached.wait()
    await asyncio.sleep(0.5)
    assert len(host.requests) == 1
    first.release()

    await customer.settled(answer["actions"][1])
    assert [request.json["arguments"]["order_id"] for request in host.requests] == ["11", "22"]


@pytest.mark.parametrize(
    ("replies", "are_run"),
    [
        (["only the first"], [True, False]),
        (["2", "no"], [False, True]),
        (["1", "1", "yes"], [True] * 2),
    ],
)
async def test_a_number_picks_one(customer, provider, replies, are_run):
    answer = await propose(customer, provider, "Refund 11 and 22", refund("11"), refund("22"))

    for reply in replies:
        await customer.chat(reply, "s")

    ended = [(await customer.settled(action))["status"] for action in answer["actions"]]
    assert ended == ["succeeded" if is_run else "rejected" for is_run in are_run]


@pytest.mark.parametrize(
    ("prompt", "second", "first_status"),
    [
        ("No, I meant order 1043", refund("1043"), "rejected"),
        ("Refund only 20 of order 1042", refund("1042", amount=20), "rejected"),
        ("Also refund order 1043", refund("1043"), "pending"),
    ],
)
async def test_a_proposal_that_replaces_another_ends_it(
    customer, provider, prompt, second, first_status
):
    await propose(customer, provider, "Refund order 1042", refund("1042"))

    answer = await propose(customer, provider, prompt, second)

    assert [status for _, status in await statuses(customer)] == [first_status, "pending"]
    assert ("Withdrawn" in answer["text"]) == (first_status == "rejected")


async def test_the_model_withdraws_only_this_conversations_action(shop, customer, provider):
    [action] = (await propose(customer, provider, "Refund order 1042", refund("1042")))["actions"]
    provider.script(call(("tether_withdraw_action", {"action_id": action["id"]})))
    await shop.customer("8").chat("Withdraw that refund of the order")
    assert await statuses(customer) == [("1042", "pending")]

    provider.script(withdraw_what_is_pending, say("Glad it turned up."))
    answer = await customer.chat("The parcel has just turned up after all", "s")

    assert [each["status"] for each in answer["actions"]] == ["rejected"]
    assert (await customer.post(f"/v1/actions/{action['id']}/confirm")).status_code == 409


@pytest.mark.parametrize(
    "body",
    [
        {"message": "It has shipped."},
        {"detail": "It has shipped."},
        {"error": "It has\nshipped."},
        {"error": {"message": "It has shipped.", "trace": "x" * 900}},
    ],
)
async def test_a_failed_write_gives_the_hosts_reason(customer, provider, host, body):
    host.on("/refund_order", JSONResponse(body, 409))
    [action] = (await propose(customer, provider, "Refund 1042", refund("1042"), GO_ON))["actions"]

    await customer.chat("yes", "s")

    assert (await customer.settled(action))["reason"] == "It has shipped."
    said = ok(await customer.get("/v1/conversations/s"))["messages"][-1]["text"]
    assert said.endswith("The reason: It has shipped.")
    await customer.chat("What now with my order?", "s")
    assert 'failed, because "It has shipped."' in provider.requests[-1].instructions
    assert len(provider.requests) == 3


async def test_the_model_goes_on_once_its_actions_have_run_but_not_for_ever(
    shop, customer, provider
):
    orders = iter(range(1, 9))
    provider.respond = lambda r: (
        AWAITS if r.tool_results else call(refund(str(next(orders))), GO_ON)
    )
    await customer.chat("Верните деньги за заказ и оформите новый", "s")

    async def pending():
        return ok(await customer.get("/v1/actions?status=pending"))["actions"]

    for _ in range(4):
        [action] = await eventually(pending)
        ok(await customer.post(f"/v1/actions/{action['id']}/confirm"))
        await customer.settled(action)

    assert "Book the replacement." in provider.requests[2].prompt
    assert "Reply in Russian" in provider.requests[2].instructions
    assert "no more turns" in provider.requests[-1].tool_results[1]
    assert ok(await shop.get("/v1/usage"))["turns"] == 4
    roles = [each["role"] for each in ok(await customer.get("/v1/conversations/s"))["messages"]]
    assert roles == ["user", *["assistant", "event"] * 4]


async def test_an_evaluation_plays_out_approvals_and_withdrawals(customer, provider, host):
    async def status_after(prompt):
        [action] = (await customer.chat(prompt, "s", evaluation=True))["actions"]
        return action["status"]

    await propose(customer, provider, "Refund order 1042", refund("1042"), evaluation=True)
    assert await status_after("yes, please") == "executing"
    await propose(customer, provider, "Refund order 1043", refund("1043"), evaluation=True)
    provider.script(withdraw_what_is_pending)
    assert await status_after("The parcel has just turned up after all") == "rejected"

    assert (await statuses(customer), host.requests) == ([], [])
