"""A site's tabs share who is signed in, and what is not sent yet."""

from playwright.async_api import expect

from tests.peers.provider import call, say
from tests.product import ok
from tests.widget.site import QUESTION


async def test_signing_out_in_one_tab_signs_out_the_other_and_signing_in_brings_it_back(
    site, tenant
):
    first = await site.visit(token=tenant.token("7"))
    await first.say()
    await expect(first.answers).to_have_count(1)
    second = await site.tab(first)
    await expect(second.prompts).to_have_text([QUESTION])

    await first.identify(None)
    await expect(second.trouble).to_have_text("You have been signed out.")
    await expect(second.prompts).to_have_count(0)
    await second.say("And order 1043?")
    await expect(second.answers).to_have_count(1)
    assert [each["owner"]["kind"] for each in await site.conversations()] == ["visitor", "customer"]

    await first.identify(tenant.token("7"))
    await expect(second.prompts).to_have_text([QUESTION])
    await first.identify(tenant.token("8"))
    await expect(second.prompts).to_have_count(0)


async def test_nothing_is_done_for_a_customer_who_signed_out_on_a_page_with_no_widget(
    site, tenant, host, provider
):
    await tenant.register(tenant.write_tool("cancel_order"))
    provider.script(call(("cancel_order", {"order_id": "1043"})), say("I can cancel it."))
    signed_in = {"token": tenant.token("7")}
    host.on("/token", signed_in)
    chat = await site.visit(token_url="/token")
    await chat.say("Cancel order 1043")

    for attempt in (lambda: chat.press("Confirm"), lambda: chat.say("yes")):
        await expect(chat.card).to_be_visible()
        host.on("/token", {"token": None})
        await attempt()
        await expect(chat.trouble).to_have_text("You have been signed out.")
        await expect(chat.card).to_have_count(0)
        host.on("/token", signed_in)
        await chat.page.evaluate("dispatchEvent(new Event('focus'))")

    await expect(chat.field).to_have_value("yes")
    assert await site.prompts() == ["Cancel order 1043"]
    [action] = ok(await tenant.get("/v1/actions"))["actions"]
    assert action["status"] == "pending"


async def test_what_several_tabs_wrote_offline_arrives_once_and_in_order_though_one_closes(site):
    tabs = [first := await site.visit(), await site.tab(first), await site.tab(first)]
    written = [f"Where is order {number}?" for number in (1042, 1043, 1044)]
    await first.page.context.set_offline(True)
    for count, (tab, text) in enumerate(zip(tabs, written, strict=True)):
        await expect(tab.prompts).to_have_count(count)
        await tab.say(text)
    await expect(first.prompts).to_have_text(written)
    await tabs.pop(1).page.close()

    await first.page.context.set_offline(False)

    for tab in tabs:
        await expect(tab.answers).to_have_count(3)
        await expect(tab.prompts).to_have_text(written)
        await expect(tab.trouble).to_have_count(0)
    assert len(await site.conversations()) == 1
    assert await site.prompts() == written
