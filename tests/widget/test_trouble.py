"""Whatever goes wrong, the person is told, and what they typed is kept."""

import json
import time

from playwright.async_api import expect

from tests.peers.provider import DEFAULT_ANSWER, call, say
from tests.product import eventually, ok
from tests.widget.site import QUESTION, held


async def test_messages_written_offline_leave_in_order_when_the_network_is_back(site):
    chat = await site.visit()
    await chat.page.context.set_offline(True)
    await chat.say()
    await chat.say("And order 1043?")
    await expect(chat.trouble).to_contain_text("You are offline")
    await expect(chat.thread.get_by_text("Waiting to send")).to_have_count(2)
    await chat.page.context.set_offline(False)
    await expect(chat.answers).to_have_count(2)
    await expect(chat.trouble).to_have_count(0)
    assert await site.prompts() == [QUESTION, "And order 1043?"]


async def test_a_message_whose_response_was_lost_is_sent_after_a_reload_and_arrives_once(site):
    async def lose_the_response(route):
        await route.fetch()
        await route.abort()

    chat = await site.visit()
    await chat.page.route("**/v1/chat", lose_the_response)
    await chat.say()
    await expect(chat.trouble).to_contain_text("Reconnecting")
    await chat.field.fill("Half a thou")
    await chat.page.unroute_all(behavior="ignoreErrors")
    await chat.page.reload()
    await expect(chat.answers).to_have_text([DEFAULT_ANSWER])
    await expect(chat.field).to_have_value("Half a thou")
    assert len(await site.conversations()) == 1
    assert await site.prompts() == [QUESTION]


async def test_an_answer_that_arrives_before_its_message_is_repeated_shows_once(site, provider):
    async def lose_the_response(route):
        await route.fetch()
        await expect(chat.card).to_be_visible()  # By the conversation's own stream.
        await route.abort()

    await site.tenant.register(site.tenant.write_tool("cancel_order"))
    chat = await site.visit()
    await chat.say("Hello")
    await expect(chat.answers).to_have_count(1)
    provider.script(call(("cancel_order", {"order_id": "1044"})), say("I can cancel it."))
    await chat.page.route("**/v1/chat", lose_the_response, times=1)
    await chat.say("Cancel order 1044")
    await eventually(
        lambda: chat.page.evaluate("!Object.keys(localStorage).join().match('outbox')")
    )
    await expect(chat.thread.locator(".assistant")).to_have_count(2)
    await expect(chat.prompts).to_have_text(["Hello", "Cancel order 1044"])
    await expect(chat.thread.get_by_role("button", name="Confirm")).to_have_count(1)


async def test_what_the_first_release_stored_still_opens(site, tenant):
    session = (await tenant.visitor().chat(QUESTION))["session_id"]
    chat = await site.visit()
    prefix = f"tether:{tenant.keys['publishable_key']}"
    unsent = {"key": "1111111111-2222222222", "text": "And order 1043?", "at": time.time() * 1000}
    stored = {"session": session, "seen": 2, "outbox": [unsent], "draft": "Half a thou"}
    for name, value in stored.items():
        entry = [f"{prefix}:{name}:visitor", json.dumps(value)]
        await chat.page.evaluate("entry => localStorage.setItem(...entry)", entry)
    await chat.page.reload()
    await expect(chat.answers).to_have_count(2)
    await expect(chat.field).to_have_value("Half a thou")
    assert await site.prompts() == [QUESTION, "And order 1043?"]
    await chat.press("New conversation")
    await chat.choose(DEFAULT_ANSWER)
    await expect(chat.prompts).to_have_count(2)


async def test_an_answer_that_is_cut_off_or_reloaded_is_taken_up_again(site, provider):
    finish, provider.respond = held(say("It has shipped."))
    chat = await site.visit()
    await chat.say()
    await site.conversations()
    await expect(chat.thread).to_contain_text("Thinking…")
    async with chat.page.expect_request("**/v1/turns/*"):
        await chat.page.evaluate("stop()")  # Drops every open connection.
    await chat.page.reload()
    await expect(chat.thread).to_contain_text("Thinking…")
    finish.set()
    await expect(chat.answers).to_have_text(["It has shipped."])
    await expect(chat.prompts).to_have_text([QUESTION])


async def test_a_busy_tether_keeps_the_message_for_another_try(site, start, provider):
    site.tether = await start(max_open_turns_per_tenant=1)
    finish, provider.respond = held(say("It has shipped."))
    chat = await site.visit()
    await chat.say()
    await chat.say("And order 1043?")
    await expect(chat.thread.get_by_role("alert")).to_contain_text("busy")
    finish.set()
    await expect(chat.answers).to_have_count(1)
    await chat.press("Try again")
    await expect(chat.answers).to_have_count(2)
    assert await site.prompts() == [QUESTION, "And order 1043?"]


async def test_a_spent_budget_is_explained_and_the_question_can_be_asked_again(site, tether):
    path = f"/v1/admin/tenants/{site.tenant.id}"
    ok(await tether.admin.patch(path, json={"limits": {"daily_spend_usd": 0}}))
    chat = await site.visit()
    await chat.say()
    await expect(chat.thread.locator(".limited")).to_contain_text("usage limit")
    ok(await tether.admin.patch(path, json={"limits": {"daily_spend_usd": 10}}))
    await chat.press("Try again")
    await expect(chat.answers.last).to_have_text(DEFAULT_ANSWER)


async def test_a_message_that_is_too_long_goes_back_to_be_edited(site):
    chat = await site.visit()
    await chat.say("order " * 3000 + "1042")
    await expect(chat.thread.get_by_role("alert")).to_contain_text("too long")
    await chat.press("Edit")
    await expect(chat.field).to_have_value("order " * 3000 + "1042")
    await expect(chat.prompts).to_have_count(0)


async def test_a_page_that_is_not_allowed_tells_its_developer_why(site, tenant):
    chat = await site.visit()
    ok(await tenant.patch("/v1/tenant", json={"allowed_origins": []}))
    async with chat.page.expect_console_message(lambda logged: "allowed_origins" in logged.text):
        await chat.say()
    await expect(chat.thread.get_by_role("alert")).to_have_text("Chat is not available right now.")
    await expect(chat.prompts).to_have_text([QUESTION])


async def test_it_works_where_storage_is_blocked(site):
    chat = await site.visit()
    await chat.page.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('Blocked') } })"
    )
    await chat.page.reload()
    await chat.say()
    await expect(chat.answers).to_have_text([DEFAULT_ANSWER])


async def test_a_limited_message_is_told_how_long_in_its_language_and_keeps_its_place(site, tenant):
    async def limit(**limits):
        ok(await tenant.patch("/v1/tenant", json={"limits": limits}))

    await limit(address_turns_per_day=1)
    chat = await site.visit(language="ru")
    alerts = chat.thread.get_by_role("alert")
    await chat.page.clock.install()
    said = [QUESTION, "რა ღირს მიტანა?", "1042", "And order 1043?"]
    for text in said[:3]:
        await chat.say(text)
    await expect(alerts).to_contain_text(["მოგვწერეთ 24 საათში.", "напишите через 24 ч."])

    await limit(address_turns_per_day=9)
    await chat.say(said[3])
    await expect(chat.answers).to_have_count(2)
    in_order = [said[0], DEFAULT_ANSWER, *said[1:], DEFAULT_ANSWER]
    await expect(chat.thread.locator(".bubble")).to_have_text(in_order)
    await chat.page.reload()
    await expect(chat.thread.locator(".bubble")).to_have_text(in_order)
    await chat.page.clock.fast_forward("24:00:01")
    await expect(alerts).to_have_text(["Не отправлено."] * 2)
