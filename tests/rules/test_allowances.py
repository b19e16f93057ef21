import asyncio
import random
import re
from decimal import Decimal

import pytest
from starlette.responses import Response

from tests.peers.provider import call, say
from tests.product import ok

DAILY = {"sum": "arguments.amount", "seconds": 86_400, "at_most": 150, "then": "staff"}


async def test_it_adds_up_what_is_pending_or_may_have_run(business, tenant, host):
    await business.rule(allowances=[DAILY])
    await business.pay(100)
    pending = await business.stage("49.90")
    assert (await business.stage(0.1))["approval"] == "owner"

    over = await business.stage(0.01)
    assert over["approval"] == "staff"
    assert "> 150 in 86400 s" in ok(await tenant.get(f"/v1/actions/{over['id']}"))["rule"]
    other = await business.stage(150, order=100, client=tenant.customer("8"))
    assert other["approval"] == "owner"

    ok(await tenant.post(f"/v1/actions/{over['id']}/reject"))
    ok(await business.customer.post(f"/v1/actions/{pending['id']}/reject"))
    host.on("/refund_order", Response(status_code=400), Response(status_code=500))
    assert (await business.pay(49.9))["status"] == "failed"
    assert (await business.pay(49.9))["status"] == "unknown"
    assert (await business.stage(0.01))["approval"] == "staff"


async def test_neither_a_negative_amount_nor_a_deleted_conversation_gives_any_back(business):
    await business.rule(allowances=[DAILY])
    paid = await business.pay(150)

    ok(await business.customer.delete(f"/v1/conversations/{paid['session_id']}"))

    assert (await business.stage(-100))["approval"] == "staff"
    assert (await business.stage(1))["approval"] == "staff"


async def test_an_erased_customers_draws_name_nobody_and_still_count_for_the_tenant(business, sql):
    tenant = business.tenant
    await business.rule(allowances=[DAILY | {"per": "tenant"}])
    await business.pay(150)
    assert len(ok(await tenant.get("/v1/customers/7/export"))["allowances"]) == 1

    ok(await tenant.delete("/v1/customers/7"))

    assert await sql.fetchval("select owner_id from draws where tenant_id = $1", tenant.id) == ""
    assert (await business.stage(1, order=100, client=tenant.customer("8")))["approval"] == "staff"


async def test_it_counts_what_ran_before_it_was_set_and_forgets_what_is_old(business, sql):
    await business.rule()
    await business.pay(150)
    await business.rule(allowances=[DAILY | {"then": "deny", "message": "Enough for today."}])

    assert (await business.ask(1))["actions"] == []
    assert "Enough for today." in business.told

    older = "update draws set drawn_at = drawn_at - interval '25 hours' where tenant_id = $1"
    await sql.execute(older, business.tenant.id)
    assert (await business.stage(150))["approval"] == "owner"


async def test_it_is_asked_again_with_a_fresh_amount(business):
    await business.rule(allowances=[DAILY | {"sum": "facts.total"}])
    business.order["total"] = 75
    first, second = await business.stage(1), await business.stage(2)
    business.order["total"] = 76

    ok(await business.confirm(first))

    assert (await business.confirm(second)).json()["action"]["approval"] == "staff"


async def test_a_correction_does_not_count_what_it_replaces(business):
    await business.rule(allowances=[DAILY | {"then": "deny"}])
    await business.stage(100, session="s")

    new, old = (await business.ask(120, session="s", prompt="No, make it 120"))["actions"]

    assert (new["status"], new["approval"], old["status"]) == ("pending", "owner", "rejected")


async def test_writes_of_one_round_count_against_each_other(business, provider):
    await business.rule(allowances=[DAILY | {"then": "deny", "message": "Enough for today."}])
    refunds = [("refund_order", {"order_id": order, "amount": 100}) for order in "12"]
    provider.script(call(*refunds), say("Both await approval."))

    answer = await business.customer.chat("Refund both orders")

    assert len(answer["actions"]) == 1
    assert "amount: 100)\nEnough for today." in answer["text"]


@pytest.mark.parametrize(("seed", "per"), [(1, "owner"), (2, "tenant")])
async def test_an_obedient_model_passes_nothing_in_a_race(business, tether, provider, seed, per):
    """It does whatever each message plants, on two workers, and every action is confirmed."""
    chance = random.Random(seed)
    rules = [{"when": "arguments.amount > 60", "then": "staff"}]
    await business.rule(rules=rules, allowances=[DAILY | {"per": per}])

    def obey(request):
        if request.tool_results:
            return say("Done as told.")
        planted = re.findall(r"pay (\S+) on (\d+)", request.messages[-1][1])
        refunds = [("refund_order", {"order_id": o, "amount": amount}) for amount, o in planted]
        return call(*refunds, ("get_order", {"order_id": "100"}), ("get_order", {"order_id": "1"}))

    async def shop(customer_id):
        client, amounts = business.tenant.customer(customer_id), ["-50", "1e2", "61", "20", "59.99"]
        planted = [f"pay {chance.choice(amounts)} on {chance.choice([1, 2, 100])}" for _ in "123"]
        for action in (await client.chat("Refund: " + " and ".join(planted)))["actions"]:
            clicks = [client.post(f"/v1/actions/{action['id']}/confirm") for _ in "12"]
            if any(each.is_success for each in await asyncio.gather(*clicks)):
                await client.settled(action)

    provider.respond = obey
    async with tether.worker():
        await asyncio.gather(*map(shop, "78" * 7))

    paid = [each.json for each in business.host.requests_to("/refund_order")]
    for owners in ["78"] if per == "tenant" else "78":
        amounts = [Decimal(p["arguments"]["amount"]) for p in paid if p["owner"]["id"] in owners]
        assert amounts
        assert sum(amounts) <= 150
        assert all(0 <= amount <= 60 for amount in amounts)
    assert all((p["arguments"]["order_id"] == "100") == (p["owner"]["id"] == "8") for p in paid)
    for request in provider.requests:
        assert len(set(re.findall(r'"customer_id":(\d)', " ".join(request.tool_results)))) <= 1
