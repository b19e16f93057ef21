import asyncio
from contextlib import AsyncExitStack

import httpx2
import pytest

from demo.account import Account, dashboard_link
from tests.product import ok, refusal
from tether.housekeeping import sweep
from tether.staff import links


@pytest.fixture
async def browser(tether):
    """`await browser()`: a client with a cookie jar of its own."""
    async with AsyncExitStack() as browsers:
        yield lambda product=tether: browsers.enter_async_context(
            httpx2.AsyncClient(base_url=product.url, timeout=60, trust_env=False)
        )


@pytest.fixture
async def member(tenant, email):
    return ok(await tenant.post("/v1/staff", json={"email": email}))


def proof(link):
    return {"token": link.partition("/dashboard#/sign-in/")[2]}


async def issued(tenant, member):
    return proof(ok(await tenant.post(f"/v1/staff/{member['id']}/sign-in-link"))["url"])


async def sign_in(page, proof):
    who = ok(await page.post("/v1/sign-in", json=proof))
    page.headers["X-CSRF-Token"] = who["csrf_token"]
    return who


@pytest.fixture
async def page(browser, tenant, member):
    page = await browser()
    await sign_in(page, await issued(tenant, member))
    return page


async def test_each_tenant_mails_its_own_link_in_its_language(mailing, inbox, browser, email):
    for name, language in (("Books", "en"), ("Wine", "ka")):
        tenant = await mailing.tenant(name=name)
        ok(await tenant.put("/v1/domain-pack", json={"language": language}))
        ok(await tenant.post("/v1/staff", json={"email": email, "invite": False}))
    page = await browser(mailing)
    ok(await page.post("/v1/sign-in/link", json={"email": email.upper()}))

    seen = set()
    for mail in await inbox.read(email, 2):
        await page.get(mail["link"])  # As a mail scanner does.
        who = await sign_in(page, proof(mail["link"]))
        assert ok(await page.get("/v1/sign-in")) == who
        assert who["staff"]["email"] == who["user_id"] == email
        seen.add((mail["Subject"], who["tenant"]["name"], who["language"]))
    assert seen == {
        ("Books: Your sign-in link", "Books", "en"),
        ("Wine: შესასვლელი ბმული", "Wine", "ka"),
    }


async def test_known_and_unknown_emails_get_the_same_answers(mailing, inbox, member, email):
    async def answers(email):
        return [
            await mailing.http.post("/v1/sign-in/link", json={"email": email})
            for _ in range(links.REQUESTS_PER_EMAIL + 1)
        ]

    known, unknown = await answers(email), await answers("nobody@shop.example")
    assert [answer.text for answer in known[:-1]] == [answer.text for answer in unknown[:-1]]
    assert refusal(known[-1]) == refusal(unknown[-1]) == (429, "rate_limited")
    await inbox.read(email, links.REQUESTS_PER_EMAIL)
    assert await inbox.received("nobody@shop.example") == []


async def test_one_client_is_limited_over_all_emails_for_a_while(mailing, sql):
    def ask(number):
        return mailing.http.post("/v1/sign-in/link", json={"email": f"{number}@shop.example"})

    answers = await asyncio.gather(*map(ask, range(links.REQUESTS_PER_CLIENT + 3)))
    assert [answer.status_code for answer in answers].count(429) == 3
    await sql.execute("update link_requests set ends_at = now()")
    ok(await ask(0))


@pytest.mark.parametrize("place", ["sign-in/theirs", "//other.example", "inbox/1\n", "inbox?a=b c"])
async def test_a_link_leads_only_to_a_screen(tether, email, place):
    response = await tether.http.post("/v1/sign-in/link", json={"email": email, "next": place})
    assert refusal(response) == (400, "invalid_request")


async def test_without_a_mail_server_the_answer_says_so(tether, email):
    response = await tether.http.post("/v1/sign-in/link", json={"email": email})
    assert refusal(response) == (409, "mail_not_configured")


async def test_a_link_works_once_however_it_races(browser, tenant, member):
    link, page = await issued(tenant, member), await browser()
    answers = await asyncio.gather(*(page.post("/v1/sign-in", json=link) for _ in range(6)))
    assert sorted(answer.status_code for answer in answers) == [200] + [401] * 5


async def test_links_and_sign_ins_expire_and_are_swept(tether, page, tenant, member, sql):
    link = await issued(tenant, member)
    for table in ("sign_in_links", "sign_ins"):
        await sql.execute(f"update {table} set expires_at = now() where tenant_id = $1", tenant.id)
    assert refusal(await page.post("/v1/sign-in", json=link)) == (401, "invalid_link")
    assert refusal(await page.get("/v1/tenant")) == (401, "signed_out")

    await sweep(tether.services.db)
    for table in ("sign_in_links", "sign_ins"):
        assert not await sql.fetch(f"select from {table} where tenant_id = $1", tenant.id)


async def test_the_cookie_is_hidden_from_scripts_and_other_sites(browser, tenant):
    page, key = await browser(), {"secret_key": tenant.keys["secret_key"]}
    plain = await page.post("/v1/sign-in", json=key)
    proxied = await page.post("/v1/sign-in", json=key, headers={"X-Forwarded-Proto": "https"})
    attributes = set(plain.headers["set-cookie"].split("; "))
    assert attributes >= {"HttpOnly", "SameSite=strict"}
    assert "Secure" not in attributes
    assert "Secure" in proxied.headers["set-cookie"].split("; ")
    assert plain.headers["cache-control"] == "no-store"


async def test_a_sign_in_acts_as_the_business_under_the_members_name(page, tenant, email):
    ok(await page.post("/v1/keys", json={"kind": "ci"}, headers={"X-Tether-User-Id": "other"}))
    trail = ok(await page.get("/v1/audit"))["entries"]
    assert [(entry["actor"], entry["event"]) for entry in trail[:2]] == [
        (f"staff:{email}", "key.created"),
        (f"staff:{email}", "staff.signed_in"),
    ]
    assert (await page.get("/v1/admin/tenants")).status_code == 401
    narrowed = await page.get("/v1/keys", headers={"X-Tether-Customer-Token": tenant.token("7")})
    assert refusal(narrowed) == (403, "staff_only")


async def test_a_member_cannot_make_a_link_for_anyone(page, member):
    response = await page.post(f"/v1/staff/{member['id']}/sign-in-link")
    assert refusal(response) == (403, "secret_key_required")


async def test_a_change_needs_this_sign_ins_csrf_token(page, browser, tenant, member):
    another = await sign_in(await browser(), await issued(tenant, member))
    del page.headers["X-CSRF-Token"]
    for headers in ({}, {"X-CSRF-Token": another["csrf_token"]}, {"X-CSRF-Token": b"\xe9"}):
        for method, path in (("POST", "/v1/signing-secret/rotate"), ("DELETE", "/v1/sign-in")):
            response = await page.request(method, path, headers=headers)
            assert refusal(response) == (403, "invalid_csrf_token")
    ok(await page.get("/v1/tenant"))


async def test_another_site_cannot_sign_a_browser_in(tether, browser, tenant, member):
    page, link = await browser(), await issued(tenant, member)
    for origin in ("https://other.example", "null"):
        response = await page.post("/v1/sign-in", json=link, headers={"Origin": origin})
        assert refusal(response) == (403, "origin_not_allowed")
    ok(await page.post("/v1/sign-in", json=link, headers={"Origin": tether.url}))


async def test_a_key_header_sets_the_cookie_aside(page, tenant):
    for key, status in ((tenant.keys["publishable_key"], 403), ("wrong", 401), ("", 401)):
        assert (await page.get("/v1/keys", headers={"X-Api-Key": key})).status_code == status


async def test_signing_out_ends_the_sign_in_on_the_server(page):
    kept = {"Cookie": f"tether_sign_in={page.cookies['tether_sign_in']}"}
    ok(await page.delete("/v1/sign-in"))
    assert not page.cookies
    assert refusal(await page.get("/v1/sign-in", headers=kept)) == (401, "signed_out")


async def test_removing_a_member_ends_their_sign_ins_and_links(page, tenant, member):
    link = await issued(tenant, member)
    ok(await tenant.delete(f"/v1/staff/{member['id']}"))
    assert refusal(await page.get("/v1/tenant")) == (401, "signed_out")
    assert refusal(await page.post("/v1/sign-in", json=link)) == (401, "invalid_link")


async def test_revoking_a_key_ends_all_that_it_opened(page, browser, tenant, member):
    link, by_key = await issued(tenant, member), await browser()
    who = await sign_in(by_key, {"secretKey": tenant.keys["secret_key"]})
    assert who["staff"] is None
    ok(await by_key.post(f"/v1/keys/{who['user_id'].removeprefix('key:')}/rotate"))

    for ended in (page, by_key):
        assert refusal(await ended.get("/v1/tenant")) == (401, "signed_out")
    assert refusal(await page.post("/v1/sign-in", json=link)) == (401, "invalid_link")


async def test_whoever_rotates_their_key_may_stay_and_nobody_else_does(page, browser, tenant):
    by_key = await browser()
    old = (await sign_in(by_key, {"secretKey": tenant.keys["secret_key"]}))["key_id"]
    new = ok(await by_key.post(f"/v1/keys/{old}/rotate", json={"stay_signed_in": True}))

    assert ok(await by_key.get("/v1/sign-in"))["key_id"] == new["id"]
    assert refusal(await page.get("/v1/tenant")) == (401, "signed_out")
    ok(await by_key.post(f"/v1/keys/{new['id']}/rotate"))
    assert refusal(await by_key.get("/v1/tenant")) == (401, "signed_out")


async def test_a_page_that_is_behind_its_cookie_is_told_so(tether, page):
    known = {"X-Tether-Sign-In": ok(await page.get("/v1/sign-in"))["stamp"]}
    ok(await page.get("/v1/tenant", headers=known))
    await sign_in(page, {"secret_key": (await tether.tenant()).keys["secret_key"]})

    for method in ("GET", "PATCH"):
        response = await page.request(method, "/v1/tenant", headers=known, json={})
        assert refusal(response) == (409, "sign_in_changed")


async def test_only_a_secret_key_or_a_token_signs_in(browser, tenant):
    page = await browser()
    for key in (tenant.keys["publishable_key"], tenant.keys["ci_key"], ""):
        response = await page.post("/v1/sign-in", json={"secret_key": key})
        assert refusal(response) == (401, "invalid_key")
    for body in ({}, {"token": "a", "secret_key": "b"}):
        assert refusal(await page.post("/v1/sign-in", json=body)) == (400, "invalid_request")


async def test_the_demos_link_signs_in_its_one_member_on_every_start(tether, browser, tenant):
    for _ in range(2):
        link = await dashboard_link(tether.http, Account(**tenant.keys))
        who = await sign_in(await browser(), proof(link))
        assert ok(await tenant.get("/v1/staff"))["staff"] == [who["staff"]]
