"""What `make demo` opens on, with no model: the shop's widget, and its staff's dashboard."""

import pytest
from playwright.async_api import expect

from demo import launch
from demo.storefront import FOR_ANYONE, FOR_CUSTOMERS
from demo.words import translate
from tests.browser import DESKTOP, PHONE, assert_accessible
from tests.dashboard.desk import Desk
from tests.product import ADMIN_KEY, Client, eventually, ok
from tests.widget.site import Chat


@pytest.fixture
async def shop(modelless, tmp_path):
    async with launch.running(modelless.url, ADMIN_KEY, tmp_path) as running:
        yield running


@pytest.fixture
def staff(modelless, shop):
    return Client(modelless.http, {"X-Api-Key": shop.settings["TETHER_API_KEY"]})


@pytest.mark.parametrize(
    ("language", "viewport", "scheme"),
    [("en", DESKTOP, "light"), ("ka", PHONE, "dark"), ("ru", DESKTOP, "dark")],
)
async def test_the_whole_walk(shop, staff, open_page, language, viewport, scheme):
    async def is_indexed():
        documents = ok(await staff.get("/v1/knowledge"))["documents"]
        return all(document["status"] == "ready" for document in documents)

    await eventually(is_indexed)
    url = f"{shop.links['Shop']}/?language={language}"
    chat = Chat(await open_page(url, viewport=viewport, color_scheme=scheme))
    page = chat.page
    track, cancel, refund, policy, goods, person = (
        translate(question, language) for question in FOR_CUSTOMERS + FOR_ANYONE
    )
    await page.get_by_role("main").get_by_role("button", name=track).click()
    await expect(chat.answers.last).to_contain_text(translate("Shipped", language).lower())

    cancelled, mug = translate("Cancelled", language).lower(), translate("Clay mug", language)
    await chat.say(cancel)
    await chat.card.locator(".confirm").click()
    await expect(page.locator("#orders li:has(.cancelled)")).to_contain_text("1043")
    await expect(chat.thread.locator(".event li").last).to_contain_text(cancelled)

    await chat.say(refund)
    await expect(chat.card).to_contain_text("1038")
    await chat.card.locator(".confirm").click()
    await expect(chat.card.get_by_role("button")).to_have_count(0)
    desk = Desk(await open_page(shop.links["Dashboard"], viewport=viewport))
    await desk.follow("Actions to approve")
    await expect(desk.main.locator(".action")).to_contain_text('"order_id": "1038"')
    await expect(desk.main.locator(".action")).to_contain_text("facts.total > 100")
    await desk.press("Approve")
    await expect(page.locator("#orders li:has(.refunded)")).to_contain_text("1038")
    await expect(page.locator(".action.succeeded")).to_have_count(2)

    await chat.say(policy)
    await expect(chat.answers.nth(3)).to_contain_text("19:00")
    await chat.say(goods)
    await expect(chat.answers.nth(4)).to_contain_text(mug)

    await chat.say(person)
    await expect(chat.answers).to_have_count(6)
    await desk.page.get_by_role("link", name="Inbox").click()
    await desk.follow("Awaits a reply")
    await desk.submit({"Write a reply": "Here to help."})
    await expect(chat.thread.locator(".staff")).to_contain_text("Here to help.")
    await assert_accessible(page)
    await chat.say("1044")
    await expect(desk.main.locator(".message.user").last).to_contain_text("1044")

    await desk.press("Release to the assistant")
    await expect(desk.main.get_by_role("button", name="Take over")).to_be_visible()
    await chat.say(goods)
    await expect(chat.answers.nth(6)).to_contain_text(mug)


async def test_signing_out_hides_the_conversation_until_signing_in_again(shop, staff, open_page):
    chat = Chat(await open_page(shop.links["Shop"]))
    await chat.launcher.click()
    for said, button, orders, shown in (
        ("Hello", "Sign out", "Sign in to see", []),
        ("Hi", "Sign in", "1042", ["Hello"]),
    ):
        await chat.say(said)
        await expect(chat.answers).to_have_count(1)
        await chat.page.get_by_role("button", name=button).click()
        await expect(chat.page.locator("#orders")).to_contain_text(orders)
        await expect(chat.thread).to_be_visible()
        await expect(chat.prompts).to_have_text(shown)
    conversations = ok(await staff.get("/v1/conversations"))["conversations"]
    assert [each["owner"]["kind"] for each in conversations] == ["visitor", "customer"]
