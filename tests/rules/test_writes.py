import asyncio

import pytest
from starlette.responses import Response

from tests.product import ok, refusal

TOO_MUCH = {"when": "arguments.amount > facts.total", "then": "deny", "message": "More than paid."}
LARGE = {"when": "arguments.amount > 100", "then": "staff"}
RISKY = {"when": "has(facts.risky)", "then": "staff"}
SUMMARY = {
    "en": "Refund {money(arguments.amount)} GEL for {facts.item}",
    "ru": "Вернуть {money(arguments.amount)} GEL за {facts.item}",
}


@pytest.fixture(params=["by its route", "by a typed yes"])
def approve(request, business):
    """Approves, and gives the action as it then is, with what the owner was told."""

    async def approve(action):
        if request.param == "by its route":
            said = (await business.confirm(action)).text
        else:
            said = (await business.customer.chat("yes", action["session_id"]))["text"]
        return ok(await business.customer.get(f"/v1/actions/{action['id']}")), said

    return approve


async def test_the_first_rule_that_holds_decides_and_the_model_hears_why(business, tenant):
    await business.rule(rules=[TOO_MUCH, LARGE])

    assert (await business.stage("100.00"))["approval"] == "owner"
    for amount, order, why in [
        (501, 1, "More than paid"),
        (5, 100, "nothing"),
        (5, 404, "nothing"),
    ]:
        assert (await business.ask(amount, order))["actions"] == []
        assert why in business.told
    assert (await business.stage("a lot"))["approval"] == "staff"
    large = await business.stage(100.01)

    assert (large["approval"], large["rule"]) == ("staff", None)
    assert refusal(await business.confirm(large)) == (403, "staff_approval_required")
    assert ok(await tenant.get(f"/v1/actions/{large['id']}"))["rule"] == LARGE["when"]
    assert LARGE["when"] in (await tenant.get("/v1/audit")).text
    ok(await tenant.post(f"/v1/actions/{large['id']}/confirm"))
    assert (await business.customer.settled(large))["status"] == "succeeded"
    assert business.paid == [100.01]


async def test_no_rule_loosens_and_a_later_denial_outranks_a_doubt(business):
    await business.rule(approval="staff", rules=[{"when": "facts.no", "then": "deny"}, TOO_MUCH])

    assert (await business.stage(1))["approval"] == "staff"
    assert (await business.ask(501))["actions"] == []


async def test_facts_reach_neither_the_model_nor_the_database(business, provider, sql):
    rule = {"when": "size(facts.cost) == 0", "then": "deny"}
    await business.rule(rules=[rule], summary={"en": "Refund at {facts.cost}"})

    action = await business.stage(5)

    assert action["summary"] == "Refund order (order id: 1, amount: 5)"
    assert "Coffee" not in str(provider.requests)
    for table in ("actions", "turns", "messages", "events", "audit", "draws", "scratch"):
        query = f"select count(*) from {table} t where tenant_id = $1 and t::text like '%marker%'"
        assert await sql.fetchval(query, business.tenant.id) == 0


async def test_a_summary_is_in_the_owners_language_and_stays_one_line(business):
    labels = {"ru": {"values": {"Coffee beans": "кофе"}}}
    await business.rule(summary=SUMMARY, labels=labels)

    answer = await business.ask(45, prompt="Верните деньги за мой заказ")
    assert answer["blocks"][-1]["title"] == "Вернуть 45.00 GEL за кофе"
    assert answer["blocks"][-1]["arguments"] == {"order_id": "1", "amount": 45}
    assert answer["text"].endswith("Вернуть 45.00 GEL за кофе")

    business.order["item"] = "tea\n\u202e{owner.id}"
    assert (await business.stage(1))["summary"] == r"Refund 1.00 GEL for tea\n\u202e{owner.id}"


async def test_a_rule_that_has_come_to_deny_ends_the_action(business, approve):
    await business.rule(rules=[TOO_MUCH])
    action = await business.stage(50)
    business.order["total"] = 49

    action, said = await approve(action)

    assert (action["status"], action["reason"], business.paid) == (
        "rejected",
        "More than paid.",
        [],
    )
    assert "More than paid." in said


async def test_a_rule_that_has_come_to_ask_for_staff_sends_it_to_them(business, approve, tenant):
    await business.rule(rules=[RISKY])
    action = await business.stage(50)
    business.order["risky"] = True

    action, _ = await approve(action)

    assert (action["status"], action["approval"], business.paid) == ("pending", "staff", [])
    [waiting] = ok(await tenant.get("/v1/actions", params={"approval": "staff"}))["actions"]
    assert waiting["rule"] == RISKY["when"]


async def test_it_is_asked_again_when_the_facts_that_it_shows_change(business, approve):
    await business.rule(summary=SUMMARY)
    action = await business.stage(50)
    business.order["item"] = "Tea"

    changed, said = await approve(action)
    assert (changed["status"], business.paid) == ("pending", [])
    assert changed["summary"] == "Refund 50.00 GEL for Tea"
    assert changed["summary"] in said
    stale = await business.confirm(action, summary=action["summary"])
    assert refusal(stale) == (409, "facts_changed")

    business.order["total"] = 499  # The summary does not show it.
    await approve(action)
    assert (await business.customer.settled(action))["status"] == "succeeded"


async def test_a_double_click_does_not_approve_what_the_first_click_changed(business):
    await business.rule(summary=SUMMARY)
    action = await business.stage(50)
    business.order["item"] = "Tea"

    clicks = [business.confirm(action, summary=action["summary"]) for _ in range(4)]

    assert {refusal(each) for each in await asyncio.gather(*clicks)} == {(409, "facts_changed")}


async def test_nothing_is_staged_or_run_while_the_lookup_fails(business, approve, host):
    await business.rule()
    action = await business.stage(50)
    host.on("/get_order", Response("secret trace", 500))

    assert (await business.ask(5))["actions"] == []
    assert business.told.startswith("Error: not staged, because the host")
    assert (await approve(action))[0]["status"] == "pending"
    assert business.paid == []

    host.on("/get_order", {"customer_id": 7})
    await approve(action)
    assert (await business.customer.settled(action))["status"] == "succeeded"


async def test_a_writes_result_keeps_its_hidden_fields_from_a_guest(business):
    await business.rule(direct=["refunded", "cost"], hide=["cost"])

    action = await business.pay(5)

    transcript = (await business.customer.get(f"/v1/conversations/{action['session_id']}")).text
    assert "refunded: ✓" in transcript
    assert "marker" not in transcript
