"""A key that anyone can read is held to the tenant's origins and to a rate."""

import asyncio
from collections import Counter

import pytest

from tests.product import ok, refusal


@pytest.mark.parametrize(
    ("allowed", "origin", "status"),
    [
        (["HTTPS://Shop.Example:443/"], "https://shop.example", 200),
        (["https://მაღაზია.example"], "https://" + "მაღაზია.example".encode("idna").decode(), 200),
        (["*"], "https://any.example", 200),
        ([], "https://shop.example", 403),
        (["https://shop.example"], "http://shop.example", 403),
        (["https://shop.example"], "https://shop.example:8443", 403),
        (["https://shop.example"], "https://shop.example.other.example", 403),
        (["https://shop.example"], "null", 403),
    ],
)
async def test_a_page_must_be_on_an_allowed_origin(tenant, allowed, origin, status):
    ok(await tenant.patch("/v1/tenant", json={"allowed_origins": allowed}))
    response = await tenant.visitor().get("/v1/conversations", headers={"Origin": origin})
    assert response.status_code == status
    assert "access-control-allow-credentials" not in response.headers


async def test_it_cannot_speak_as_staff(tenant):
    response = await tenant.visitor().send("Hello", headers={"X-Tether-User-Id": "agent-1"})
    assert refusal(response) == (403, "secret_key_required")


async def test_the_rate_holds_across_api_processes_and_ends_with_its_minute(start, sql):
    limited = {"publishable_requests_per_minute": 5, "with_worker": False}
    apis = [await start(**limited), await start(**limited)]
    tenant, other = await apis[0].tenant(), await apis[0].tenant()
    headers = tenant.visitor().headers

    responses = await asyncio.gather(
        *(api.http.get("/v1/conversations", headers=headers) for api in apis * 6)
    )

    assert Counter(response.status_code for response in responses) == {200: 5, 429: 7}
    assert all(int(r.headers["retry-after"]) > 0 for r in responses if r.status_code == 429)
    ok(await tenant.get("/v1/conversations"))
    ok(await other.visitor().get("/v1/conversations"))
    await sql.execute("update rate_windows set ends_at = now() where tenant_id = $1", tenant.id)
    ok(await tenant.visitor().get("/v1/conversations"))
