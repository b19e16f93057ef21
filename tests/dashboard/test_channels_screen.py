import re

import pytest
from playwright.async_api import expect

from tests.browser import PHONE, assert_accessible
from tests.peers.mail import PASSWORD, business_mail, dovecot, letter
from tests.peers.meta import APP_SECRET, TOKEN, error, played_meta
from tests.peers.provider import call
from tests.peers.telegram import played_telegram
from tests.product import eventually, ok


@pytest.fixture(autouse=True)
async def no_channel_is_left(tenant):
    yield
    for channel in ok(await tenant.get("/v1/channels"))["channels"]:
        ok(await tenant.delete(f"/v1/channels/{channel['id']}"))


async def begin(desk, platform, api_url=None):
    await desk.go("channels")
    await desk.card("Add a channel").get_by_role("link", name=platform).click()
    if api_url:
        await desk.main.get_by_text("Use another API server").click()
        await desk.field("API address").fill(api_url)


async def test_an_owner_connects_whatsapp_and_staff_see_what_did_not_arrive(desk, tenant):
    async with played_meta("whatsapp") as meta:
        await begin(desk, "WhatsApp", meta.url)
        typed = {"Phone number ID": meta.id, "Access token": f" {TOKEN} ", "App secret": "wrong"}
        await desk.is_refused(typed, "not the secret of the app")
        await expect(desk.field("App secret")).to_be_focused()
        await assert_accessible(desk.page)
        await desk.submit({"App secret": APP_SECRET})

        setting_up = desk.card("Finish setting up")
        await expect(setting_up).to_contain_text("Meta calls only public https addresses")
        await assert_accessible(desk.page)
        url, token = await setting_up.locator("pre").all_inner_texts()
        greeting = {"hub.mode": "subscribe", "hub.verify_token": token, "hub.challenge": "7"}
        assert (await tenant.http.get(url, params=greeting)).text == "7"

        meta.refusals.append(error(131047))
        ok(await meta.deliver(url, meta.written("Hello")))
        await expect(desk.card("Status")).to_contain_text("only within 24 hours")

        await desk.go("inbox")
        entry = desk.main.get_by_role("link", name="Nino")
        await expect(entry).to_contain_text("Not delivered · WhatsApp")
        await entry.click()
        await expect(desk.main.locator(".message.assistant")).to_contain_text("within 24 hours")

        meta.token = "renewed"
        await desk.go("channels")
        await desk.follow("WhatsApp · +995")
        await desk.press("Check now")
        await expect(desk.card("Status")).to_contain_text("Not working")
        await expect(desk.page.locator(".menu a", has_text="Channels")).to_contain_text("1")
        await desk.submit({"Access token": "renewed"})
        await expect(desk.card("Status").locator(".badge")).to_have_text("Working")

        await desk.confirm("Remove")
        await expect(desk.card("Add a channel")).to_be_visible()
        assert ok(await tenant.get("/v1/channels"))["channels"] == []


async def test_an_owner_connects_telegram_by_its_token_alone(desk):
    async with played_telegram() as telegram:
        bot = telegram.bot()
        await begin(desk, "Telegram", telegram.url)
        await desk.is_refused({"Bot token": f"{bot.token}x"}, "wrong or has expired")
        await desk.submit({"Bot token": bot.token})
        await expect(desk.card("Finish setting up")).to_be_visible()
        await bot.person().ask("Hello")
        await expect(desk.card("Status")).to_contain_text("Last message")


async def test_a_mailbox_is_connected_and_its_customer_approves_on_a_page(
    desk, shop, provider, host, open_page
):
    with dovecot() as server:
        async with business_mail(server) as mail:
            await begin(desk, "Email")
            servers = {"Incoming server (IMAP)": "127.0.0.1", "IMAP port": str(server.port)}
            servers |= {"Outgoing server (SMTP)": "127.0.0.1", "SMTP port": str(mail.smtp_port)}
            await desk.submit({"Email": mail.address, "Password": PASSWORD, **servers})
            await expect(desk.card("Finish setting up")).to_be_visible()

            provider.script(call(("refund_order", {"order_id": "1042"})))
            mail.receive(letter("Please refund order 1042."))

            async def mailed():
                return mail.sent

            [asking] = await eventually(mailed)
            link = re.search(r"^http\S+", asking.get_content(), re.MULTILINE)[0]
            page = await open_page(link, viewport=PHONE, color_scheme="dark")
            await assert_accessible(page)
            await page.get_by_role("button", name="Confirm").dblclick()
            await expect(page.get_by_role("heading")).to_contain_text("Done")
            assert len(host.requests_to("/refund_order")) == 1
