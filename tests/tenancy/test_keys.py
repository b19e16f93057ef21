import asyncio

from tests.product import Client, ok, refusal


async def key_id(tenant, kind):
    return next(
        key["id"] for key in ok(await tenant.get("/v1/keys"))["keys"] if key["kind"] == kind
    )


async def test_keys_are_shown_once_and_stored_hashed(tenant, sql):
    listed = await tenant.get("/v1/keys")
    stored = str(await sql.fetch("select * from keys where tenant_id = $1", tenant.id))
    assert {key["kind"] for key in ok(listed)["keys"]} == {"secret", "publishable", "ci"}
    for kind in ("secret", "publishable", "ci"):
        assert tenant.keys[f"{kind}_key"] not in listed.text + stored


async def test_rotation_replaces_a_key_at_once(tenant):
    new = ok(await tenant.post(f"/v1/keys/{await key_id(tenant, 'secret')}/rotate"))
    assert refusal(await tenant.get("/v1/usage")) == (401, "invalid_key")
    assert ok(await Client(tenant.http, {"X-Api-Key": new["key"]}).get("/v1/usage"))["turns"] == 0


async def test_a_rotated_key_can_be_given_time_and_then_cut_short(tenant):
    old = await key_id(tenant, "secret")
    ok(await tenant.post(f"/v1/keys/{old}/rotate", json={"graceSeconds": 600}))
    ok(await tenant.delete(f"/v1/keys/{old}"))
    assert refusal(await tenant.get("/v1/usage")) == (401, "invalid_key")


async def test_two_revocations_at_once_leave_one_secret_key(tenant, sql):
    first = await key_id(tenant, "secret")
    second = ok(await tenant.post("/v1/keys", json={"kind": "secret"}))["id"]
    await asyncio.gather(*(tenant.delete(f"/v1/keys/{key}") for key in (first, second)))
    live = (
        "select count(*) from keys where tenant_id = $1 and kind = 'secret' and revoked_at is null"
    )
    assert await sql.fetchval(live, tenant.id) == 1


async def test_another_tenants_key_cannot_be_revoked(tether, tenant):
    other = await tether.tenant()
    response = await other.delete(f"/v1/keys/{await key_id(tenant, 'ci')}")
    assert refusal(response) == (404, "unknown_key")


async def test_the_audit_trail_pages_newest_first(tenant):
    ok(await tenant.staff("agent-2").delete(f"/v1/keys/{await key_id(tenant, 'ci')}"))
    first = ok(await tenant.get("/v1/audit", params={"limit": 2}))
    rest = ok(await tenant.get("/v1/audit", params={"cursor": first["next_cursor"]}))
    entries = first["entries"] + rest["entries"]
    assert [e["event"] for e in entries] == ["key.revoked", *["key.created"] * 3, "tenant.created"]
    assert entries[0]["actor"] == "staff:agent-2"
    assert rest["next_cursor"] is None
