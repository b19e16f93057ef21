from datetime import timedelta
from unittest.mock import ANY

import pytest

from models.tables.base import now
from tests.peers.provider import call, exhaust, say
from tests.product import ok, refusal

QUESTION = "Where is my order 1042?"
UNRELATED = "Who won the world cup?"


async def read(client, path, **params):
    return ok(await client.get(f"/v1/{path}", params=params))


async def test_figures_are_by_utc_day_and_only_spend_counts_evaluations(shop, sql):
    for prompt, days_ago, seconds in (
        (QUESTION, 0, 1),
        (QUESTION, 0, 2),
        ("Где мой заказ 1042?", 0, 9),
        (UNRELATED, 2, 4),
        (QUESTION, 3, 60),
    ):
        turn_id = (await shop.chat(prompt))["turn_id"]
        midnight = now().replace(hour=0, minute=0, second=0, microsecond=0)
        began = midnight - timedelta(days_ago)
        await sql.execute(
            "update turns set created_at = $2, finished_at = $3 where id = $1",
            *(turn_id, began, began + timedelta(seconds=seconds)),
        )
    await shop.chat(QUESTION, evaluation=True)

    figures = await read(shop, "insights/turns", days=3)
    spend = await read(shop, "insights/spend", days=2)

    assert (figures["turns"], figures["latency"]) == (4, {"p50_ms": 2000, "p95_ms": 9000})
    assert figures["outcomes"] == {"answered": 3, "out_of_scope": 1}
    assert figures["languages"] == {"en": 3, "ru": 1}
    assert [day["turns"] for day in figures["days"]] == [1, 0, 3]
    assert figures["days"][1]["latency"] is None
    assert [day["spend_usd"] for day in spend["days"]] == [0, pytest.approx(5 * 0.00015)]
    assert spend["spend_usd"] == (await read(shop, "usage"))["spend_usd"]


async def test_a_new_tenant_has_empty_figures_for_a_period_in_range(tenant):
    figures = await read(tenant, "insights/turns")

    assert (figures["turns"], figures["latency"], len(figures["days"])) == (0, None, 30)
    assert await read(tenant, "insights/unanswered") == {"questions": []}
    for days in (0, 367):
        assert (await tenant.get("/v1/insights/spend", params={"days": days})).is_client_error


async def test_unanswered_questions_are_grouped_the_most_asked_first(shop, provider):
    await shop.chat(UNRELATED)
    latest = await shop.chat("who won the World Cup")
    await shop.chat(UNRELATED, evaluation=True)
    await shop.chat(QUESTION)
    provider.script(call(("get_order", {"order_id": "1"})), exhaust("It is"))
    await shop.chat(QUESTION)

    questions = (await read(shop, "insights/unanswered"))["questions"]

    assert [(q["prompt"], q["reason"], q["count"], q["tool"]) for q in questions] == [
        ("who won the World Cup", "out_of_scope", 2, None),
        (QUESTION, "output_tokens", 1, "get_order"),
    ]
    assert questions[0]["turn_id"] == latest["turn_id"]


async def test_what_waits_for_staff_is_counted_until_it_expires(tenant, provider, sql):
    await tenant.register(tenant.write_tool(approval="staff"), tenant.write_tool("cancel_order"))
    order = {"order_id": "1"}
    provider.script(call(("refund_order", order), ("cancel_order", order)), say("Asked."))
    await tenant.customer().chat("Cancel and refund my order 1")
    await tenant.customer("8").chat("I want to talk to a person")
    ok(await tenant.post("/v1/domain-pack/suggestions", json={"lexicon": {"tea": ["oolong"]}}))
    counts = {
        "conversations": 1,
        "approvals": 1,
        "unknown_actions": 0,
        "suggestions": 1,
        "failing_webhooks": 0,
        "failing_channels": 0,
        "failing_models": 0,
    }
    assert await read(tenant, "insights/waiting") == counts

    await sql.execute("update actions set expires_at = now() where tenant_id = $1", tenant.id)

    assert await read(tenant, "insights/waiting") == counts | {"approvals": 0}


async def test_turns_are_paged_filtered_and_inspected(shop):
    long = f"{QUESTION} {'Please. ' * 50}".strip()
    answer = await shop.customer().chat(long)
    await shop.chat(UNRELATED)

    first = await read(shop, "turns", limit=1)
    second = await read(shop, "turns", limit=1, cursor=first["next_cursor"])
    turn = await read(shop, f"turns/{answer['turn_id']}/inspection")

    assert [each["prompt"] for each in first["turns"] + second["turns"]] == [UNRELATED, long[:300]]
    assert (await read(shop, "turns", outcome="answered"))["turns"] == second["turns"]
    assert (turn["prompt"], turn["owner"]) == (long, {"kind": "customer", "id": "7"})
    assert turn["answer"]["meta"] == answer["meta"] | {"usage": ANY}
    [charge] = turn["charges"]
    assert (charge["model"], charge["cost_usd"]) == ("test-model", turn["cost_usd"])
    assert turn["temporal_url"] is None


async def test_the_temporal_link_names_the_turns_workflow(start):
    product = await start(temporal_ui_url="http://127.0.0.1/ui/")
    tenant = await product.tenant()
    turn_id = (await tenant.chat("Hello"))["turn_id"]

    url = (await read(tenant, f"turns/{turn_id}/inspection"))["temporal_url"]

    listing, workflow_id = url.rsplit("/", 1)
    assert listing == "http://127.0.0.1/ui/namespaces/default/workflows"
    assert (await product.history(workflow_id)).events


async def test_staff_do_not_see_each_others_questions(shop):
    own, other = shop.staff("agent-1"), shop.staff("agent-2")
    turn_id = (await own.chat(UNRELATED))["turn_id"]

    for path, name in (("turns", "turns"), ("insights/unanswered", "questions")):
        assert [len((await read(who, path))[name]) for who in (own, other, shop)] == [1, 0, 1]
    assert refusal(await other.get(f"/v1/turns/{turn_id}/inspection"))[0] == 404
