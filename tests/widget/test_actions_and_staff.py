from playwright.async_api import expect

from tests.browser import PHONE, assert_accessible
from tests.peers.provider import call, say
from tests.product import ok
from tests.widget.site import held


async def staged(site, provider):
    await site.tenant.register(site.tenant.tool("cancel_order", kind="write"))
    provider.script(call(("cancel_order", {"order_id": "1043"})), say("I can cancel it."))
    chat = await site.visit()
    await chat.say("Cancel order 1043")
    await expect(chat.card).to_contain_text("Needs your confirmation")
    return chat


async def test_a_visitor_confirms_and_watches_the_action_through(site, provider, host):
    finish, handler = held({"status": "cancelled"})
    host.on("/cancel_order", handler)
    chat = await staged(site, provider)
    await assert_accessible(chat.page)
    await chat.card.get_by_role("button", name="Confirm").dblclick()
    await expect(chat.card.get_by_role("status")).to_have_text("In progress…")
    await expect(chat.card).to_be_focused()
    finish.set()
    await expect(chat.card.get_by_role("status")).to_have_text("Done")
    await expect(chat.card.get_by_role("button")).to_have_count(0)
    assert len(host.requests_to("/cancel_order")) == 1


async def test_a_decision_that_fails_says_why_and_can_be_made_again(site, tenant, provider, host):
    chat = await staged(site, provider)
    await chat.page.route("**/confirm", lambda route: route.abort(), times=1)
    await chat.press("Confirm")
    await expect(chat.card.get_by_role("alert")).to_contain_text("No connection")
    await tenant.register(tenant.tool())
    await chat.press("Confirm")
    await expect(chat.card.get_by_role("alert")).to_contain_text("can no longer be done")
    await chat.press("Reject")
    await expect(chat.card.get_by_role("status")).to_have_text("Rejected")
    assert not host.requests_to("/cancel_order")


async def test_staff_replies_arrive_live_and_are_counted_while_it_is_closed(site, tenant):
    chat = await site.visit()
    await chat.say("I want to talk to a person")
    await expect(chat.panel.locator(".header")).to_contain_text("A person will reply here")
    await chat.say("It is about my parcel")
    await expect(chat.prompts).to_have_count(2)
    path = await site.path()
    ok(await tenant.post(f"{path}/messages", json={"text": "I am here."}))
    await expect(chat.thread.locator(".staff")).to_contain_text("Our team")
    await expect(chat.announced).to_have_text("I am here.")

    await chat.press("Close chat")
    ok(await tenant.post(f"{path}/messages", json={"text": "Found it."}))
    await expect(chat.launcher).to_have_accessible_name("Open chat. New messages: 1")
    await chat.launcher.click()
    await expect(chat.thread).to_contain_text("Found it.")
    await expect(chat.launcher).to_have_accessible_name("Close chat")

    ok(await tenant.post(f"{path}/release"))
    await expect(chat.panel.locator(".header")).to_contain_text("AI assistant")
    await expect(chat.answers).to_have_count(1)


async def test_a_long_conversation_is_read_back_without_losing_ones_place(site, tenant):
    chat = await site.visit()
    await chat.say("Hello")
    await expect(chat.answers).to_have_count(1)
    path = f"{await site.path()}/messages"
    await chat.page.goto("about:blank")
    for number in range(52):
        ok(await tenant.post(path, json={"text": f"Note {number}."}))
    await chat.page.go_back()
    await expect(chat.thread.get_by_text("Note 51.")).to_be_in_viewport()

    await chat.press("Earlier messages")
    await expect(chat.prompts).to_have_text(["Hello"])
    ok(await tenant.post(path, json={"text": "The last."}))
    await expect(chat.thread.locator(".staff")).to_have_count(53)
    await expect(chat.thread.get_by_text("Note 2.")).to_be_in_viewport()
    await chat.press("Go to the latest message")
    await expect(chat.thread.get_by_text("The last.")).to_be_in_viewport()


async def test_several_actions_are_numbered_and_only_the_latest_card_has_buttons(site, provider):
    await site.tenant.register(site.tenant.tool("cancel_order", kind="write"))
    site.host.on("/cancel_order", {})
    provider.script(call(*(("cancel_order", {"order_id": n}) for n in ("11", "22"))), say("Both?"))
    chat = await site.visit({"viewport": PHONE})
    cards = chat.thread.locator(".action")
    await chat.say("Cancel orders 11 and 22")
    await expect(cards.locator("h3")).to_have_text(["1. Cancel order", "2. Cancel order"])

    await chat.say("1")

    statuses = ["Done", "Shown again below", "Done", "Needs your confirmation"]
    await expect(cards.locator(".status")).to_have_text(statuses)
    await expect(cards.get_by_role("button")).to_have_count(2)
    await assert_accessible(chat.page)
    await chat.card.get_by_role("button", name="Reject").click()
    await expect(cards.locator(".status")).to_have_text(["Done", "Rejected"] * 2)


async def test_the_assistant_is_seen_to_go_on_after_an_action(site, provider, host):
    await site.tenant.register(site.tenant.tool("cancel_order", kind="write"))
    host.on("/cancel_order", {})
    go_on, next_step = held(say("Which colour would you like instead?"))
    provider.script(
        call(("cancel_order", {"order_id": "1043"}), ("tether_continue", {"next": "Replace it."})),
        say("I can cancel it."),
        next_step,
    )
    chat = await site.visit()
    await chat.say("Cancel order 1043 and order another")
    await chat.press("Confirm")
    await expect(chat.card.get_by_role("status")).to_have_text("Done")
    await expect(chat.thread.locator(".progress")).to_be_visible()

    go_on.set()

    await expect(chat.answers.last).to_have_text("Which colour would you like instead?")
    await expect(chat.announced).to_have_text("Which colour would you like instead?")
    await expect(chat.thread.locator(".progress")).to_have_count(0)
    await expect(chat.prompts).to_have_count(1)
