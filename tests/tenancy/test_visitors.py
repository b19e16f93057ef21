"""No visitor, nor all of them together, can drain a tenant."""

import asyncio
from collections import Counter
from datetime import date
from decimal import Decimal

import httpx2
import pytest

from models.tables.tenancy import Tenant
from tests.peers.provider import say
from tests.product import Client, ok, refusal
from tether.plumbing.settings import Settings
from tether.tenancy import clients, keys, share
from tether.tenancy.plans import limits_of

QUESTION = "Where is my order 1042?"
QUICK = {"Prefer": "respond-async"}


@pytest.fixture
def limited(tether, provider):
    async def limited(**limits):
        tenant = await tether.tenant("starter", limits=limits)
        await tenant.register(tenant.tool())
        return tenant

    return limited


def behind_a_proxy(tenant, address):
    """Loopback is a trusted proxy."""
    return Client(tenant.http, tenant.visitor().headers | {"X-Forwarded-For": address})


async def outcomes(client, turns):
    answers = await asyncio.gather(*(client.chat(QUESTION) for _ in range(turns)))
    return Counter(answer["meta"]["outcome"] for answer in answers)


async def today(tenant):
    return ok(await tenant.get("/v1/usage"))["visitors"][0]


async def told(tenant, type):
    events = ok(await tenant.get("/v1/events", params={"type": type}))["events"]
    return [ok(await tenant.get(f"/v1/events/{each['id']}"))["data"] for each in events]


async def test_an_address_is_limited_across_sessions_and_api_processes(limited, start, host):
    tenant, other_api = await limited(address_turns_per_minute=4), await start(with_worker=False)
    ok(await tenant.put("/v1/webhook", json={"url": host.url("/hook")}))
    pages = [tenant.visitor(), Client(other_api.http, tenant.visitor().headers)]
    sessions = [(await pages[0].chat("Hello"))["session_id"] for _ in range(3)]
    last = await pages[0].chat("Hello", sessions[0])

    responses = await asyncio.gather(
        *(page.send("Hello", session) for page in pages for session in [*sessions, None])
    )

    assert last["meta"]["outcome"] == "greeting"
    assert {refusal(response) for response in responses} == {(429, "rate_limited")}
    assert (await today(tenant))["refused_by_address"] == 8
    refused = await pages[0].send("Сколько стоит доставка?")
    wait = refused.headers["retry-after"]
    assert refused.json()["notice"].endswith(f"Повторите через {wait} сек.")
    assert await told(tenant, "visitors.limited") == [{"by": "address"}]
    ok(await tenant.delete("/v1/webhook"))
    await tenant.customer(key="publishable").chat("Hello")
    await tenant.chat("Hello", sessions[0])  # The backend relays many visitors from one address.
    await behind_a_proxy(tenant, "192.0.2.7").chat("Hello")


async def test_a_days_limit_holds_at_once_and_outlasts_the_minute(limited, sql):
    tenant = await limited(address_turns_per_day=2)
    pages = [behind_a_proxy(tenant, f"2001:db8:0:1::{number}") for number in range(6)]

    responses = await asyncio.gather(*(page.send("Hello") for page in pages))

    assert Counter(response.status_code for response in responses) == {200: 2, 429: 4}
    later = "update rate_windows set ends_at = ends_at - $2::text::interval where tenant_id = $1"
    await sql.execute(later, tenant.id, "1 hour")
    refused = await pages[0].send("Hello")
    assert refusal(refused) == (429, "daily_limit")
    assert 22 * 3600 < int(refused.headers["retry-after"]) <= 23 * 3600

    session = next(each.json()["session_id"] for each in responses if each.is_success)
    ok(await tenant.post(f"/v1/conversations/{session}/handoff"))
    await pages[0].chat("Are you there?", session)
    await sql.execute(later, tenant.id, "1 day")
    await pages[0].chat("Hello")


async def test_only_a_trusted_proxy_names_the_client(tether, limited):
    tenant = await limited(address_turns_per_day=1)
    await behind_a_proxy(tenant, "192.0.2.1").chat("Hello")
    assert (await behind_a_proxy(tenant, "192.0.2.2, 192.0.2.1").send("Hello")).status_code == 429

    untrusted = httpx2.AsyncHTTPTransport(local_address="127.0.0.2")
    async with httpx2.AsyncClient(base_url=tether.url, transport=untrusted) as http:
        page = Client(http, tenant.visitor().headers)
        for claimed, status in ("192.0.2.3", 200), ("192.0.2.4", 429):
            response = await page.send("Hello", headers={"X-Forwarded-For": claimed})
            assert response.status_code == status


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("2001:db8:0:1::1", "2001:DB8:0:1:ffff::2", True),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", False),
        ("::ffff:192.0.2.1", "192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        ("64:ff9b::192.0.2.1", "64:ff9b::192.0.2.2", False),
        ("fe80::1%eth0", "fe80::2%eth1", True),
        ("made up", "made up again", True),
    ],
)
def test_which_addresses_are_one_client(one, other, is_same):
    assert (clients.network_of(one) == clients.network_of(other)) == is_same


async def test_an_address_cannot_be_found_without_the_instances_key(tether, tenant, sql):
    def stored_under(settings):
        subject = keys.digest(f"daily visitors:{clients.pseudonym('192.0.2.9', settings)}")
        query = "select count(*) from rate_windows where tenant_id = $1 and subject = $2"
        return sql.fetchval(query, tenant.id, subject)

    await behind_a_proxy(tenant, "192.0.2.9").chat("Hello")

    assert await stored_under(tether.services.settings) == 1
    assert await stored_under(Settings(_env_file=None, encryption_key="a guess")) == 0


async def test_the_days_turns_hold_at_once_and_leave_the_rest_to_others(limited, sql):
    tenant = await limited(monthly_turns=20)

    assert await outcomes(tenant.visitor(), 6) == {"answered": 2, "over_quota": 4}

    assert ok(await tenant.get("/v1/usage"))["turns"] == 2
    assert (await today(tenant)).items() >= {"turns": 2, "refused_by_share": 4}.items()
    assert "лимит для гостей" in (await tenant.visitor().chat("Где мой заказ 1042?"))["text"]
    assert (await tenant.visitor().chat("I want to talk to a person"))["meta"][
        "outcome"
    ] == "handoff"
    assert await outcomes(tenant.customer(), 1) == {"answered": 1}
    await sql.execute("update visitor_days set day = day - 1 where tenant_id = $1", tenant.id)
    assert await outcomes(tenant.visitor(), 1) == {"answered": 1}


async def test_the_share_of_the_budget_holds_at_once(limited, provider, host):
    tenant = await limited(daily_spend_usd=0.2, visitor_share_percent=50)
    ok(await tenant.put("/v1/webhook", json={"url": host.url("/hook")}))
    provider.respond = lambda request: say("Shipped.", usage=(200, 8_000), delay=0.1)

    assert await outcomes(tenant.visitor(), 6) == {"answered": 2, "over_budget": 4}

    assert (await today(tenant)).items() >= {"turns": 2, "refused_by_share": 4}.items()
    assert await told(tenant, "budget.threshold") == [
        {"period": "day", "percent": 100, "spend_usd": 0.0804, "limit_usd": 0.1, "of": "visitors"}
    ]
    ok(await tenant.delete("/v1/webhook"))
    assert await outcomes(tenant.staff(), 1) == {"answered": 1}


async def test_relayed_visitors_share_once_there_is_somebody_to_keep_room_for(limited):
    tenant = await limited(monthly_turns=10)

    assert await outcomes(tenant, 2) == {"answered": 2}
    await tenant.customer().chat("Hello")
    assert await outcomes(tenant, 2) == {"answered": 1, "over_quota": 1}


async def test_a_tenant_divides_its_own_plan(limited):
    tenant = await limited()

    ok(await tenant.patch("/v1/tenant", json={"limits": {"visitorDailyTurns": 0}}))
    assert await outcomes(tenant, 1) == {"over_quota": 1}
    changed = ok(await tenant.patch("/v1/tenant", json={"limits": {"visitor_daily_turns": None}}))
    assert changed["limits"]["visitor_daily_turns"] == 500


async def test_visitors_cannot_fill_the_room_for_open_turns(start):
    idle = await start(with_worker=False, max_open_turns_per_tenant=5)
    tenant = await idle.tenant()

    statuses = [(await tenant.visitor().send("Hello", None, QUICK)).status_code for _ in range(5)]

    assert statuses == [202, 202, 202, 202, 503]
    assert (await tenant.customer().send("Hello", None, QUICK)).status_code == 202
    ok(await idle.admin.delete(f"/v1/admin/tenants/{tenant.id}"))


@pytest.mark.parametrize(("day", "turns"), [(1, 4_000), (16, 4_500), (30, 4_967)])
def test_what_is_kept_of_the_month_shrinks_with_the_days_that_are_left(day, turns):
    limits = limits_of(Tenant(plan="starter", limits={}))

    narrowed = share.narrowed(limits, date(2026, 6, day))

    assert (narrowed.monthly_turns, narrowed.daily_spend_usd) == (turns, 20)
    assert narrowed.monthly_spend_usd == pytest.approx(Decimal(turns) / 50, abs=Decimal("0.01"))
    whole = limits.model_copy(update={"visitor_share_percent": 100})
    assert share.narrowed(whole, date(2026, 6, day)) == whole
