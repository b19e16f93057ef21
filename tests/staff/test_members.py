import asyncio

import pytest

from tests.product import ok, refusal


async def test_staff_are_added_listed_and_removed(tether, tenant):
    new = {"email": " Support@Shop.Example\n", "name": "Support", "userId": "agent-1"}
    member = ok(await tenant.post("/v1/staff", json=new))
    assert (member["email"], member["user_id"]) == ("support@shop.example", "agent-1")
    assert ok(await tenant.get("/v1/staff")) == {"staff": [member], "next_cursor": None}

    path, other = f"/v1/staff/{member['id']}", await tether.tenant()
    assert refusal(await other.delete(path)) == (404, "unknown_staff")
    assert refusal(await other.post(f"{path}/sign-in-link")) == (404, "unknown_staff")
    ok(await tenant.delete(path))
    assert ok(await tenant.get("/v1/staff"))["staff"] == []
    trail = ok(await tenant.get("/v1/audit"))["entries"]
    assert [entry["event"] for entry in trail[:2]] == ["staff.removed", "staff.added"]


async def test_an_email_is_added_once_however_it_races(tenant, email):
    added = await asyncio.gather(*(tenant.post("/v1/staff", json={"email": email}) for _ in "1234"))
    assert sorted(response.status_code for response in added) == [201, 409, 409, 409]


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "support",
        "a@shop.example, b@shop.example",
        "a@shop.example\r\nBcc: b@shop.example",
        "=?utf-8?q?a=0A?=@shop.example",
        "a" * 300 + "@shop.example",
    ],
)
async def test_anything_but_one_address_is_refused(tenant, typed):
    response = await tenant.post("/v1/staff", json={"email": typed})
    assert refusal(response) == (400, "invalid_request")
    assert "`email`" in response.json()["message"]
