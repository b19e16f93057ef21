from playwright.async_api import expect

from tests.attachments.samples import attach, photo, voice_note
from tests.browser import assert_accessible
from tests.dashboard.desk import Desk
from tests.peers.provider import say


async def test_staff_see_hear_and_save_what_was_sent(start, provider, open_page):
    tenant = await (await start(transcription_model="whisper-1")).tenant()
    customer = tenant.customer()
    await customer.chat("I want to talk to a person", "s")
    provider.script_transcriptions(say("The cup came broken"))
    sent = (photo((800, 600)), "cup.jpg"), (voice_note(), "voice"), (b"Order 1042", "<b>.txt")
    files = [file for each in sent for file in await attach(customer, *each)]
    await customer.chat("", "s", attachments=files)
    desk = await Desk.signed_in(tenant, open_page)
    page, log = desk.page, desk.page.get_by_role("log")

    await desk.go("inbox")
    await desk.follow("The cup came broken")

    await expect(log).to_contain_text("The cup came broken")
    await expect(log.get_by_alt_text("cup.jpg")).to_have_js_property("naturalWidth", 800)
    await page.wait_for_function("() => document.querySelector('audio').readyState > 0")
    async with page.expect_download() as saving:
        await desk.follow("<b>.txt")
    assert (await saving.value).suggested_filename == "_b_.txt"
    await assert_accessible(page)
