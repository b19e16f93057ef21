from playwright.async_api import expect

from tests.browser import assert_accessible
from tests.dashboard.desk import Desk
from tests.product import Client, ok
from tests.staff.conftest import email, inbox, mailing  # noqa: F401
from tests.staff.people import link_for, member


async def test_a_mailed_link_signs_in_once(mailing, inbox, email, open_page):  # noqa: F811
    tenant = await mailing.tenant()
    ok(await tenant.put("/v1/domain-pack", json={"language": "ka"}))
    ok(await tenant.post("/v1/staff", json={"email": email, "invite": False}))
    desk = Desk(await open_page(f"{mailing.url}/dashboard/"))
    await desk.submit({"Email": email})
    await expect(desk.main).to_contain_text("a link is on its way")
    [mail] = await inbox.read(email)

    await desk.page.goto(mail["link"])
    await expect(desk.main.locator("h1")).to_have_text("მიმოხილვა")
    assert desk.page.url == f"{mailing.url}/dashboard#/"
    assert await desk.page.evaluate("document.cookie") == ""

    await desk.press("English")
    await desk.press("Sign out")
    await expect(desk.field("Email")).to_be_visible()
    await desk.page.goto(mail["link"])
    await expect(desk.refusal).to_contain_text("link")


async def test_a_mailed_link_keeps_its_target_through_sign_in(mailing, inbox, email, open_page):  # noqa: F811
    tenant = await mailing.tenant()
    ok(await tenant.post("/v1/staff", json={"email": email, "invite": False}))
    await tenant.customer().chat("I want to talk to a person")
    [notice] = await inbox.read(email)
    asking = Desk(await open_page(notice["link"]))
    await asking.submit({"Email": email})
    [link] = {mail["link"] for mail in await inbox.read(email, 2)} - {notice["link"]}

    elsewhere = Desk(await open_page(link))
    await expect(elsewhere.main.get_by_role("log")).to_contain_text("talk to a person")
    assert elsewhere.page.url == notice["link"]

    await asking.page.goto(link)  # Used, so the next link must lead there too.
    await expect(asking.refusal).to_contain_text("expired or was used")
    assert asking.page.url == notice["link"]


async def test_the_secret_key_leads_a_new_tenant_through_its_checklist(tether, tenant, open_page):
    desk = Desk(await open_page(f"{tether.url}/dashboard"))
    await desk.is_refused({"Email": "owner@shop.example"}, "This Tether sends no mail")
    await desk.page.get_by_text("Use the secret key").click()
    await desk.is_refused({"Secret key": tenant.keys["publishable_key"]}, "not a secret key")
    await assert_accessible(desk.page)
    await desk.submit({"Secret key": tenant.keys["secret_key"]})
    checklist = desk.card("Set up your assistant")
    await expect(checklist).to_contain_text("0 of 5 done")
    await assert_accessible(desk.page)

    await desk.follow("Add your staff")
    await desk.submit({"Email": "owner@shop.example"})
    await desk.press("Close", desk.dialog)  # With no mail, it gives their link.
    await expect(desk.row("owner@shop.example")).to_contain_text("Admin")
    await desk.is_refused({"Email": "owner@shop.example", "Name": "Owner"}, "already")
    await desk.go("overview")
    await desk.follow("Put it on your site")
    await desk.is_refused({"Allowed origins": "shop.example/cart"}, "origin")
    await desk.submit({"Allowed origins": "https://shop.example"})
    await desk.press("Fill in a new key")
    await expect(desk.main.locator("pre")).to_contain_text('data-key="tpk_')
    await desk.go("overview")
    await expect(checklist).to_contain_text("2 of 5 done")

    await tenant.register(tenant.tool())
    ok(await tenant.post("/v1/knowledge", json={"title": "Hours", "text": "Ten to seven."}))
    await tenant.chat("Hello")
    await desk.go("inbox")
    await desk.go("overview")
    await expect(desk.card("Outcomes")).to_contain_text("Greeting")
    await expect(checklist).to_have_count(0)


async def test_a_lapsed_sign_in_is_renewed_without_losing_what_was_typed(desk, tenant):
    await desk.go("pack")
    await desk.page.context.clear_cookies()
    await desk.submit({"Tone": "Warm"})
    await desk.dialog.get_by_text("Use the secret key").click()
    await desk.submit({"Secret key": tenant.keys["secret_key"]})
    await expect(desk.dialog).to_have_count(0)

    await desk.press("Save")

    await expect(desk.toast).to_contain_text("Saved as version 1")
    assert ok(await tenant.get("/v1/domain-pack"))["prompts"]["tone"] == "Warm"


async def sign_in_by_key(desk, tenant):
    await desk.page.get_by_text("Use the secret key").click()
    await desk.submit({"Secret key": tenant.keys["secret_key"]})
    await desk.page.locator(".shell").wait_for()


async def test_a_new_key_is_never_lost_or_covered(tether, tenant, open_page):
    desk = Desk(await open_page(f"{tether.url}/dashboard#/keys"))
    await sign_in_by_key(desk, tenant)
    secret_key = desk.row("for your server").filter(has_text="In use")
    await desk.press("Rotate", secret_key)
    await desk.field("The old key goes on working").select_option("0")
    await desk.dialog.get_by_role("button", name="Rotate").dblclick()
    await expect(desk.row("Revoked")).to_have_count(1)  # Read with the sign-in that goes on.
    owner = Client(tether.http, {"X-Api-Key": await desk.dialog.locator("pre").inner_text()})

    # Even if the sign-in does end now, the key stays on show until it is put away.
    keys = ok(await owner.get("/v1/keys"))["keys"]
    ok(await owner.post(f"/v1/keys/{keys[0]['id']}/rotate"))
    await desk.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(desk.main).to_contain_text("You are signed out")
    await expect(desk.dialog).to_contain_text(owner.headers["X-Api-Key"])
    await desk.press("Close", desk.dialog)
    await expect(desk.dialog).to_contain_text("Sign in again")


async def test_each_tab_follows_the_browsers_one_sign_in(tether, tenant, open_page):
    nino, other = await member(tenant, name="Nino"), await tether.tenant(name="Other shop")
    theirs = await member(other, name="Levan")
    first = Desk(await open_page(await link_for(tenant, nino)))
    await first.page.locator(".shell").wait_for()
    await first.go("pack")
    await first.field("Tone").fill("Warm")

    # The same person again, with no word from another tab: the save is simply made.
    token = (await link_for(tenant, nino)).rpartition("/")[2]
    await first.page.request.post(f"{tether.url}/v1/sign-in", data={"token": token})
    await first.press("Save")
    await expect(first.toast).to_contain_text("Saved as version 1")

    # Another tenant, likewise: what was meant for the first goes nowhere.
    await first.field("Tone").fill("Cold")
    proof = {"secret_key": other.keys["secret_key"]}

    async def sign_in_meanwhile(route):
        if route.request.method == "PUT":
            await first.page.request.post(f"{tether.url}/v1/sign-in", data=proof)
        await route.continue_()

    await first.page.route("**/v1/domain-pack*", sign_in_meanwhile)
    await first.press("Save")
    await expect(first.toast).to_contain_text("You are now signed in to Other shop")
    await expect(first.page.locator(".brand")).to_have_text("Other shop")
    assert ok(await other.get("/v1/domain-pack"))["version"] == 0

    second = Desk(await first.page.context.new_page())
    await second.page.goto(await link_for(other, theirs))
    await expect(first.page.locator(".account")).to_contain_text("Levan")
    await first.press("Sign out")
    for tab in (first, second):
        await expect(tab.main.locator("h1")).to_have_text("Sign in to Tether")
