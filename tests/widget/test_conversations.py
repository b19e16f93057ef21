"""No thread is lost: each is in the person's list, with a mark while it has news."""

from playwright.async_api import expect

from tests.browser import PHONE, assert_accessible
from tests.peers.provider import DEFAULT_ANSWER, call, say
from tests.product import eventually, ok
from tests.widget.site import PERSON, QUESTION, Chat


async def waiting_for_staff(site, **options):
    chat = await site.visit(**options)
    await chat.say(PERSON)
    await expect(chat.header).to_contain_text("A person will reply here")
    return chat


async def test_a_customer_finds_staffs_reply_after_signing_in_again_and_on_another_device(
    site, tenant, host
):
    laptop = await waiting_for_staff(site, token=tenant.token("7"))
    await laptop.press("Close chat")
    await laptop.identify(None)
    await site.reply("I am here.")
    await laptop.identify(tenant.token("7"))
    await expect(laptop.launcher).to_have_accessible_name("Open chat. New messages: 1")

    phone = Chat(await site.open_page(host.url("/"), viewport=PHONE))
    await expect(phone.launcher).to_have_accessible_name("Open chat. New messages: 1")
    await phone.launcher.click()
    await expect(phone.thread.locator(".staff")).to_contain_text("I am here.")
    await expect(laptop.launcher).to_have_accessible_name("Open chat")
    await laptop.launcher.click()
    await expect(laptop.thread.locator(".staff")).to_contain_text("I am here.")


async def test_a_visitor_who_waits_for_staff_asks_something_else_and_is_led_back(site, tenant):
    chat = await waiting_for_staff(site)
    waiting = await site.path()
    await chat.page.clock.install()
    await chat.page.reload()
    await chat.press("New conversation")
    await chat.say()
    await expect(chat.answers).to_have_text([DEFAULT_ANSWER])

    async def is_counted(count):
        await chat.page.clock.fast_forward(10_000)
        return await chat.page.get_by_role("button", name=f"New messages: {count}").count()

    await site.reply("I am here.", waiting)
    await eventually(lambda: is_counted(1))
    await chat.header.get_by_role("button", name="Your conversations").dblclick()
    await expect(chat.rows.locator(".preview")).to_have_text(["I am here.", DEFAULT_ANSWER])
    await expect(chat.rows.locator(".badge")).to_have_text(["New messages: 1"])
    await assert_accessible(chat.page)
    await chat.press("Close chat")
    await chat.launcher.click()
    await expect(chat.thread.locator(".staff")).to_contain_text("I am here.")
    await chat.choose(DEFAULT_ANSWER)
    await expect(chat.prompts).to_have_text([QUESTION])
    await expect(chat.panel.locator(".badge")).to_have_count(0)


async def test_a_visitors_thread_follows_them_when_they_sign_in_and_is_not_left_behind(
    site, tenant
):
    chat = await waiting_for_staff(site)
    await site.reply("Please sign in.")
    await chat.identify(tenant.token("7"))
    await chat.choose("Please sign in.")
    await expect(chat.trouble).to_contain_text("before you signed in")
    await chat.say("Done")
    await expect(chat.thread.locator(".unsent")).to_have_count(0)
    await expect(chat.prompts).to_have_text([PERSON, "Done"])
    assert await site.prompts() == [PERSON, "Done"]

    await chat.identify(None)
    await expect(chat.thread).to_contain_text("How can we help?")
    await expect(chat.header.get_by_role("button")).to_have_count(1)


async def test_a_new_conversation_loses_no_pending_action_and_no_unsent_message(
    site, tenant, provider, host
):
    await tenant.register(tenant.tool(), tenant.write_tool())
    host.on("/refund_order", {})
    provider.script(call(("refund_order", {"order_id": "1038"})), say("I can refund it."))
    chat = await site.visit(token=tenant.token("7"))
    await chat.say("Refund order 1038")
    await expect(chat.card).to_be_visible()
    await chat.page.context.set_offline(True)
    await chat.say("And where is order 1043?")
    await chat.press("New conversation")
    await chat.say(PERSON)
    await expect(chat.prompts).to_have_text([PERSON])
    await chat.header.get_by_role("button", name="Your conversations").click()
    await expect(chat.rows).to_contain_text(["Waiting to send"])

    await chat.page.context.set_offline(False)
    await expect(chat.rows.filter(has_text="A person will reply")).to_have_count(1)
    await chat.rows.filter(has_not_text="A person will reply").click()
    await expect(chat.prompts).to_have_text(["Refund order 1038", "And where is order 1043?"])
    await chat.press("Confirm")
    await expect(chat.card.get_by_role("status")).to_have_text("Done")
    assert len(ok(await tenant.get("/v1/conversations"))["conversations"]) == 2
