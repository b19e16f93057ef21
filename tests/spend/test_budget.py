"""A budget is never passed."""

import asyncio
from collections import Counter

import asyncpg
import pytest

from tests.peers.provider import say
from tests.product import ok
from tether.plumbing.errors import Misconfigured

QUESTION = "Where is my order 1042?"


@pytest.fixture
def limited(tether, provider):
    async def limited(**limits):
        tenant = await tether.tenant("starter", limits=limits)
        await tenant.register(tenant.tool())
        return tenant

    return limited


async def outcomes(tenant, turns):
    answers = await asyncio.gather(*(tenant.chat(QUESTION) for _ in range(turns)))
    return Counter(answer["meta"]["outcome"] for answer in answers)


@pytest.mark.parametrize("limit", ["daily_spend_usd", "monthly_spend_usd"])
async def test_twenty_turns_at_once_with_budget_for_three(limited, provider, limit):
    tenant = await limited(**{limit: 0.14})
    provider.respond = lambda request: say("Shipped.", usage=(200, 8_000), delay=0.2)

    assert await outcomes(tenant, 20) == {"answered": 3, "over_budget": 17}

    usage = ok(await tenant.get("/v1/usage"))
    assert (usage["turns"], usage["spend_usd"], usage["reserved_usd"]) == (3, 0.1206, 0)
    assert [request.max_output_tokens for request in provider.requests] == [8_000] * 3


async def test_a_turn_blocked_only_by_reservations_waits_for_them(limited):
    tenant = await limited(daily_spend_usd=0.06)

    assert await outcomes(tenant, 6) == {"answered": 6}


async def test_the_quota_holds_at_once_and_greetings_pass_it(limited):
    tenant = await limited(monthly_turns=3)

    assert await outcomes(tenant, 8) == {"answered": 3, "over_quota": 5}
    assert (await tenant.chat("Hello"))["meta"]["outcome"] == "greeting"


async def test_a_new_day_and_a_new_month_begin_afresh(limited, sql):
    tenant = await limited(monthly_turns=1)
    await tenant.chat(QUESTION)
    await sql.execute("update meters set day = day - 40 where tenant_id = $1", tenant.id)

    assert ok(await tenant.get("/v1/usage"))["spend_usd"] == 0
    assert await outcomes(tenant, 1) == {"answered": 1}


async def test_the_tenant_is_told_once_that_the_budget_has_run_out(limited, host):
    tenant = await limited(daily_spend_usd=0.01)
    ok(await tenant.put("/v1/webhook", json={"url": host.url(f"/hook/{tenant.id}")}))

    assert await outcomes(tenant, 3) == {"over_budget": 3}

    assert (
        len(ok(await tenant.get("/v1/events", params={"type": "budget.threshold"}))["events"]) == 1
    )
    ok(await tenant.delete("/v1/webhook"))


async def test_a_reservation_lost_to_a_crash_settles_as_an_estimate(tether, tenant, sql):
    await sql.execute(
        "with held as (update meters set reserved = 0.5 where tenant_id = $1)"
        " insert into reservations (id, tenant_id, purpose, model, amount, expires_at)"
        " values (gen_random_uuid(), $1, 'embedding', 'test-embedding', 0.5, now())",
        tenant.id,
    )

    await tether.reconcile()

    usage = ok(await tenant.get("/v1/usage"))
    assert (usage["spend_usd"], usage["reserved_usd"]) == (0.5, 0)
    assert ok(await tenant.get("/v1/ledger"))["entries"][0]["estimated"]


async def test_a_model_with_no_known_price_stops_start_up(start):
    with pytest.raises(Misconfigured, match="TETHER_MODEL_PRICES"):
        await start(model="house-model")


@pytest.mark.parametrize(
    "change", ["update ledger set cost = 0", "delete from ledger", "delete from audit"]
)
async def test_the_ledger_and_the_audit_trail_are_append_only(shop, sql, change):
    await shop.chat(QUESTION)

    with pytest.raises(asyncpg.RaiseError, match="append-only"):
        await sql.execute(f"{change} where tenant_id = $1", shop.id)
