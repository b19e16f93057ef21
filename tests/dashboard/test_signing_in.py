from playwright.async_api import expect

from tests.browser import assert_accessible
from tests.dashboard.desk import Desk
from tests.product import ok
from tests.staff.conftest import email, inbox, mailing  # noqa: F401


async def test_a_mailed_link_signs_in_once(mailing, inbox, email, open_page):  # noqa: F811
    tenant = await mailing.tenant()
    ok(await tenant.put("/v1/domain-pack", json={"language": "ka"}))
    ok(await tenant.post("/v1/staff", json={"email": email}))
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
    await expect(desk.row("owner@shop.example")).to_be_visible()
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
