import pytest

from tests.product import Client, ok, refusal


async def test_a_limit_overrides_the_plan_until_it_is_set_to_null(tether):
    planned = ok(await (await tether.tenant("growth")).get("/v1/tenant"))["limits"]
    tenant = await tether.tenant("growth", limits={"monthlyTurns": 5})
    assert ok(await tenant.get("/v1/tenant"))["limits"] == planned | {
        "monthly_turns": 5,
        "visitor_daily_turns": 1,
    }

    change = {"limits": {"monthly_turns": None}}
    changed = ok(await tether.admin.patch(f"/v1/admin/tenants/{tenant.id}", json=change))
    assert changed["limits"] == planned


@pytest.mark.parametrize("change", [{"plan": "growth"}, {"limits": {"monthly_turns": 10**6}}])
async def test_a_tenant_cannot_change_what_it_pays_for(tenant, change):
    assert refusal(await tenant.patch("/v1/tenant", json=change)) == (400, "invalid_request")


@pytest.mark.parametrize(
    "fields",
    [
        {"name": ""},
        {"plan": "gold"},
        {"limits": {"monthly_turns": -1}},
        {"limits": {"turns": 1}},
        {"limits": {"visitor_share_percent": 101}},
        {"allowed_origins": ["shop.example"]},
        {"allowed_origins": ["https://shop.example/cart"]},
        {"allowed_origins": ["https://*.shop.example"]},
    ],
)
async def test_a_bad_field_is_named(tether, fields):
    response = await tether.admin.post("/v1/admin/tenants", json={"name": "Shop"} | fields)
    assert refusal(response) == (400, "invalid_request")
    assert next(iter(fields)) in response.json()["message"]


async def test_the_admin_replaces_a_lost_key(tether, tenant):
    path = f"/v1/admin/tenants/{tenant.id}/keys"
    key = ok(await tether.admin.post(path, json={"kind": "secret"}))["key"]
    found = ok(await Client(tether.http, {"X-Api-Key": key}).get("/v1/tenant"))
    assert found["id"] == str(tenant.id)


async def test_without_an_admin_key_nobody_is_the_admin(start):
    tether = await start(admin_key=None, with_worker=False)
    for key in ("", "None"):
        response = await tether.http.get("/v1/admin/tenants", headers={"X-Api-Key": key})
        assert response.status_code == 401
