"""What a role may do beyond its routes, which `tests/access` walks."""

import asyncio

import pytest

from tests.actions.conftest import stage  # noqa: F401
from tests.product import Client, ok, refusal
from tests.staff.people import member, signed_in

FORBIDDEN = (403, "forbidden")


def give(client, member, role):
    return client.patch(f"/v1/staff/{member['id']}", json={"role": role})


async def test_a_new_role_holds_from_the_next_request(tenant):
    nino = await member(tenant, "agent")
    page, relayed = await signed_in(tenant, nino), tenant.staff(nino["user_id"])
    assert ok(await page.get("/v1/sign-in"))["permissions"] == ["chat", "oversee", "reply"]
    assert refusal(await give(page, nino, "admin")) == FORBIDDEN

    for role, status in (("admin", 200), ("approver", 403)):
        assert ok(await give(tenant, nino, role))["role"] == role
        assert [(await each.get("/v1/keys")).status_code for each in (page, relayed)] == [
            status
        ] * 2
    assert refusal(await give(tenant, nino, "owner")) == (400, "invalid_request")
    ok(await tenant.staff("not a member").get("/v1/keys"))


async def test_no_header_gives_an_agent_more(tenant):
    admin, agent = await member(tenant), await signed_in(tenant, await member(tenant, "agent"))
    named = await agent.get("/v1/keys", headers={"X-Tether-User-Id": admin["user_id"]})
    assert refusal(named) == FORBIDDEN

    as_a_customer = Client(
        agent.http, agent.headers | {"X-Tether-Customer-Token": tenant.token("7")}
    )
    for client in (agent, as_a_customer):
        assert refusal(await client.send("Hello", evaluation=True)) == FORBIDDEN
        assert list((await client.chat("Hello"))["meta"]["explain"]) == ["memory"]


async def test_an_agent_erases_what_is_their_own_alone(tenant):
    agent = await signed_in(tenant, await member(tenant, "agent"))
    await tenant.customer().chat("Reply in English")
    await agent.chat("Reply in English", "mine")

    for path in ("/v1/preferences", "/v1/preferences/reply_language"):
        assert refusal(await agent.delete(path, params={"customer_id": "7"})) == FORBIDDEN
    ok(await agent.delete("/v1/preferences"))
    ok(await agent.delete("/v1/conversations/mine"))


async def test_an_approver_decides_and_an_agent_does_not(shop, stage):  # noqa: F811
    await shop.register(shop.write_tool(approval="staff"))
    agent, approver = [await signed_in(shop, await member(shop, r)) for r in ("agent", "approver")]
    actions = await stage(shop.customer(), "1", "2")

    for action, decision in zip(actions, ("confirm", "reject"), strict=True):
        path = f"/v1/actions/{action['id']}/{decision}"
        assert refusal(await agent.post(path)) == FORBIDDEN
        ok(await approver.post(path))


@pytest.mark.parametrize("approval", ["owner", "staff"])
async def test_what_an_agent_asks_the_assistant_for_goes_to_an_approver(shop, stage, approval):  # noqa: F811
    await shop.register(shop.write_tool(approval=approval))
    agent, approver = [await signed_in(shop, await member(shop, r)) for r in ("agent", "approver")]
    [action] = await stage(agent)
    confirmation = f"/v1/actions/{action['id']}/confirm"

    assert [each["status"] for each in (await agent.chat("yes", "s"))["actions"]] == ["pending"]
    assert refusal(await agent.post(confirmation)) == FORBIDDEN
    assert (await shop.settled(ok(await approver.post(confirmation))))["status"] == "succeeded"


async def test_a_demoted_member_cannot_approve_what_they_asked_for_before(shop, stage):  # noqa: F811
    nino = await member(shop, "approver")
    page = await signed_in(shop, nino)
    [action] = await stage(page)
    ok(await give(shop, nino, "agent"))

    assert [each["status"] for each in (await page.chat("yes", "s"))["actions"]] == ["pending"]
    assert refusal(await page.post(f"/v1/actions/{action['id']}/confirm")) == FORBIDDEN


async def test_members_leave_themselves_an_admin_however_they_race(tenant):
    people = [await member(tenant) for _ in range(2)]
    pages = [await signed_in(tenant, each) for each in people]
    answers = await asyncio.gather(*map(give, pages, people, ["agent"] * 2))
    assert sorted(answer.status_code for answer in answers) == [200, 409]

    last = [answer.status_code for answer in answers].index(409)
    path = f"/v1/staff/{people[last]['id']}"
    assert refusal(await pages[last].delete(path)) == (409, "last_admin")
    ok(await tenant.delete(path))
