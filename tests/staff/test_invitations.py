from datetime import UTC, datetime, timedelta

from tests.product import ok, refusal
from tests.staff.people import member, signed_in, signed_in_by
from tether.staff import links


async def test_a_new_member_is_mailed_a_link_that_waits_for_days(mailing, inbox, sql):
    tenant = await mailing.tenant()
    nino = await member(tenant, "agent")
    [mail] = await inbox.read(nino["email"])
    assert mail["Subject"] == "Test shop: You are invited to the support dashboard"
    assert "for 3 days" in mail["Text"]
    expiry = await sql.fetchval(
        "select expires_at from sign_in_links where tenant_id = $1", tenant.id
    )
    assert expiry > datetime.now(UTC) + timedelta(days=2)

    who = ok(await (await signed_in_by(mailing.http, mail["link"])).get("/v1/sign-in"))
    assert (who["role"], nino["signed_in_at"]) == ("agent", None)
    assert who["staff"]["signed_in_at"]

    path = f"/v1/staff/{nino['id']}/invitation"
    for _ in range(links.INVITATIONS_PER_MINUTE - 1):
        assert ok(await tenant.post(path)) == {"mailed": True}
    assert refusal(await tenant.post(path)) == (429, "rate_limited")
    await inbox.read(nino["email"], links.INVITATIONS_PER_MINUTE)


async def test_without_a_mail_server_an_admin_hands_the_link_over(tether, tenant, sql):
    admin, nino = await signed_in(tenant, await member(tenant)), await member(tenant, "agent")
    invitation = ok(await admin.post(f"/v1/staff/{nino['id']}/invitation"))

    assert invitation["mailed"] is False
    page = await signed_in_by(tether.http, invitation["url"])
    assert ok(await page.get("/v1/sign-in"))["user_id"] == nino["email"]
    assert not await sql.fetch("select from mail where tenant_id = $1", tenant.id)
