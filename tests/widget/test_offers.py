from playwright.async_api import expect

from tests.browser import PHONE, assert_accessible
from tests.conversations.desk import close_for_today
from tests.peers.provider import DEFAULT_ANSWER, say
from tests.product import ok
from tests.widget.site import PERSON, held


async def stored(site, field):
    return ok(await site.tenant.get(await site.path()))[field]


async def test_an_answered_conversation_can_be_rated_and_the_rating_changed(site):
    chat = await site.visit()
    offer = chat.panel.locator(".offer")
    await expect(offer).to_have_count(0)
    await chat.say()
    await chat.press("Rate this conversation")
    await chat.page.route("**/rating", lambda route: route.abort(), times=1)
    await chat.press("2 out of 5")
    await expect(offer.get_by_role("alert")).to_contain_text("No connection")
    await chat.press("4 out of 5")
    await expect(offer.get_by_role("button", pressed=True)).to_have_accessible_name("4 out of 5")
    assert await stored(site, "rating") == {"score": 4, "comment": None}

    await offer.get_by_label("Comment").fill("Quick.")
    await assert_accessible(chat.page)
    await chat.press("Save")
    await expect(offer).to_have_text("Thank you for your rating")
    await chat.page.reload()
    await chat.press("Thank you for your rating")
    await chat.press("5 out of 5")
    await expect(offer.get_by_role("button", pressed=True)).to_have_accessible_name("5 out of 5")
    assert await stored(site, "rating") == {"score": 5, "comment": "Quick."}


async def test_out_of_hours_an_address_is_asked_for_and_once_resolved_a_rating(
    site, tenant, provider
):
    await close_for_today(tenant)
    chat = await site.visit({"viewport": PHONE, "timezone_id": "Asia/Tbilisi"})
    offer = chat.panel.locator(".offer")
    await chat.say(PERSON)
    await expect(offer).to_contain_text("1:00 PM")
    await offer.get_by_role("textbox").fill("nino@shop")
    await chat.press("Save")
    await expect(offer.get_by_role("alert")).to_contain_text("check what you entered")
    await assert_accessible(chat.page)
    await offer.get_by_role("textbox").fill("nino@shop.example")
    await chat.press("Save")
    await expect(offer).to_have_text("We will also reply to nino@shop.example")
    assert await stored(site, "email") == "nino@shop.example"

    finish, provider.respond = held(say(DEFAULT_ANSWER))
    await chat.say()
    await expect(chat.thread).to_contain_text("Thinking…")
    finish.set()
    await expect(chat.answers.last).to_have_text(DEFAULT_ANSWER)

    ok(await tenant.post(f"{await site.path()}/resolve"))
    await expect(offer).to_contain_text("How did we do?")
    await chat.press("Hide")
    await chat.page.reload()
    await chat.launcher.click()
    await expect(offer).to_have_text("Rate this conversation")
