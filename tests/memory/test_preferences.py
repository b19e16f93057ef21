import asyncio

import pytest

from tests.product import ok, refusal
from tether.memory import preferences
from tether.memory.preference_patterns import Found
from tether.tenancy.owners import Owner

PATH = "/v1/preferences"
SEVEN = Owner("customer", "7")
BOTH = {"preferred_units": "lbs", "reply_language": "en"}


@pytest.fixture
def remember(tether, tenant):
    async def remember(owner, stated):
        found = [Found(key, value, 0.9) for key, value in stated.items()]
        async with tether.services.db.tenant(tenant.id) as tx:
            await preferences.remember(tx, owner, found, threshold=0.7)

    return remember


async def listed(client, **params):
    rows = ok(await client.get(PATH, params=params))["preferences"]
    return {row["key"]: row["value"] for row in rows}


async def test_an_update_overwrites(tenant, remember):
    await remember(SEVEN, {"preferred_units": "kg"})
    await remember(SEVEN, {"preferred_units": "lbs"})
    [row] = ok(await tenant.customer("7").get(PATH))["preferences"]
    assert row.pop("updated_at")
    assert row == {"key": "preferred_units", "value": "lbs", "confidence": 0.9}


async def test_concurrent_writers_keep_to_the_cap_and_spare_the_language(tenant, remember):
    await remember(SEVEN, BOTH)
    batches = [{f"key_{batch}_{n}": "x" for n in range(5)} for batch in range(8)]
    await asyncio.gather(*(remember(SEVEN, batch) for batch in batches))
    kept = await listed(tenant.customer("7"))
    assert len(kept) == preferences.MAX_PER_OWNER
    assert kept.keys() & BOTH.keys() == {"reply_language"}


async def test_an_owner_deletes_one_or_all_of_their_own(tenant, remember):
    for owner in (SEVEN, Owner("customer", "8"), Owner("staff", "7")):
        await remember(owner, BOTH)
    customer = tenant.customer("7", key="publishable")
    ok(await customer.delete(f"{PATH}/reply_language"))
    assert await listed(customer) == {"preferred_units": "lbs"}
    assert refusal(await customer.delete(f"{PATH}/reply_language")) == (404, "unknown_preference")
    ok(await customer.delete(PATH))
    assert await listed(customer) == {}
    assert await listed(tenant.customer("8")) == await listed(tenant.staff("7")) == BOTH


async def test_the_business_names_a_customer_and_the_audit_trail_does_not(tenant, remember):
    await remember(Owner("customer", "telegram:42/a"), BOTH)
    await remember(Owner("staff", "nino"), BOTH)
    assert await listed(tenant, customer_id="telegram:42/a") == BOTH
    ok(await tenant.staff("nino").delete(PATH, params={"customerId": "telegram:42/a"}))
    assert await listed(tenant, customer_id="telegram:42/a") == {}
    assert await listed(tenant.staff("nino")) == BOTH
    entry = ok(await tenant.get("/v1/audit"))["entries"][0]
    assert (entry["event"], entry["subject"]) == ("preferences.deleted", "customer")


async def test_nobody_else_reaches_a_customers(tether, tenant, remember):
    await remember(SEVEN, BOTH)
    for client in (tenant.visitor(), tenant.customer("8"), tenant.customer("8", "publishable")):
        for method in ("GET", "DELETE"):
            response = await client.request(method, PATH, params={"customer_id": "7"})
            assert refusal(response) == (404, "unknown_customer")
    other = await tether.tenant()
    assert await listed(other, customer_id="7") == {}
    ok(await other.delete(PATH, params={"customer_id": "7"}))
    assert await listed(tenant, customer_id="7") == BOTH


async def test_an_unclear_owner_deletes_nothing(tenant, remember):
    await remember(Owner("staff", "nino"), BOTH)
    assert refusal(await tenant.delete(PATH)) == (400, "owner_required")
    for query in ("customer=7", "customer_id="):
        response = await tenant.staff("nino").delete(f"{PATH}?{query}")
        assert refusal(response) == (400, "invalid_request")
    assert await listed(tenant.staff("nino")) == BOTH
