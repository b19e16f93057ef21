from tests.product import ok, refusal


async def test_the_secret_key_that_names_a_member_has_their_role(tenant, email):
    ok(await tenant.post("/v1/staff", json={"email": email, "userId": "ana", "role": "agent"}))

    ok(await tenant.staff("ana").get("/v1/staff"))
    assert refusal(await tenant.staff("ana").get("/v1/keys")) == (403, "forbidden")
    ok(await tenant.staff("not a member").get("/v1/keys"))
