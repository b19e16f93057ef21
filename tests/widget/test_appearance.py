import re

from playwright.async_api import expect

from api.routes.widget import STATIC
from tests.browser import DESKTOP, PHONE, assert_accessible
from tests.product import eventually
from tests.widget.site import Chat


def configure(chat, **options):
    return chat.page.evaluate("options => TetherWidget.configure(options)", options)


async def test_it_takes_its_look_from_its_options_and_none_from_the_page(site):
    chat = await site.visit(color="gold", title="Ask us", position="left")
    title = chat.panel.get_by_role("heading", name="Ask us")
    for name, value in {
        "font-size": "16px",
        "letter-spacing": "normal",
        "direction": "ltr",
    }.items():
        await expect(title).to_have_css(name, value)
    await expect(chat.launcher).to_have_css("background-color", "rgb(255, 215, 0)")
    await expect(chat.launcher).to_have_css("color", "lch(0 0 0)")
    corner = {"x": 20, "y": DESKTOP["height"] - 76, "width": 56, "height": 56}
    assert await chat.launcher.bounding_box() == corner

    await expect(chat.panel).to_have_css("background-color", "rgb(255, 255, 255)")
    await chat.page.emulate_media(color_scheme="dark")
    await expect(chat.panel).to_have_css("background-color", "rgb(25, 27, 32)")
    await configure(chat, theme="light", color="no such colour")
    await expect(chat.panel).to_have_css("background-color", "rgb(255, 255, 255)")
    await expect(chat.launcher).to_have_css("background-color", "rgb(47, 85, 212)")


async def test_it_speaks_the_options_language_or_the_pages_or_the_browsers(site):
    chat = await site.visit({"locale": "ru-RU"}, language="de")
    await expect(chat.field).to_have_accessible_name("Сообщение")
    await chat.page.evaluate("document.documentElement.lang = 'ka-GE'")
    await expect(chat.field).to_have_accessible_name("შეტყობინება")
    await configure(chat, language="EN")
    await expect(chat.field).to_have_accessible_name("Message")


def test_every_language_has_every_word():
    languages = re.split(r"\n  \w+: {", (STATIC / "widget/words.js").read_text("utf-8"))[1:]
    english, georgian, russian = (re.findall(r"\n    (\w+):", words) for words in languages)
    assert english == georgian == russian != []


async def test_the_keyboard_alone_will_do(site, host, open_page):
    await site.publish()
    chat = Chat(await open_page(host.url("/")))
    keys = chat.page.keyboard
    await chat.launcher.wait_for()
    for key in ("Tab", "Tab", "Enter"):
        await keys.press(key)
    await chat.page.evaluate("addEventListener('keydown', () => (document.title = 'Shortcut'))")
    await keys.type("Hi")
    await keys.press("Shift+Enter")
    await keys.type("there")
    await keys.press("Enter")
    await expect(chat.answers).to_have_count(1)
    assert await site.prompts() == ["Hi\nthere"]
    await keys.press("Escape")
    await expect(chat.panel).to_be_hidden()
    await expect(chat.launcher).to_be_focused()
    await expect(chat.page).to_have_title("Shop")


async def test_it_takes_the_focus_only_when_opened_and_gives_it_back(site):
    chat = await site.visit()
    await chat.page.reload()
    await expect(chat.panel).to_be_visible()
    assert await chat.page.evaluate("document.activeElement === document.body")
    search = chat.page.get_by_label("Search")
    await search.focus()
    await chat.page.evaluate("TetherWidget.open()")
    await expect(chat.field).to_be_focused()
    await chat.page.evaluate("TetherWidget.close()")
    await expect(search).to_be_focused()


async def test_on_a_phone_the_page_behind_it_is_out_of_reach(site):
    chat = await site.visit({"viewport": PHONE}, suggestions="Hello")
    await expect(chat.thread).to_be_focused()
    await chat.page.get_by_label("Search").focus()
    await expect(chat.thread).to_be_focused()
    await assert_accessible(chat.page)
    await chat.press("Close chat")
    await expect(chat.launcher).to_be_focused()


async def test_on_a_phone_back_closes_the_chat_and_then_leaves_the_page(site):
    chat = await site.visit({"viewport": PHONE})
    page, shop = chat.page, chat.page.url
    await page.go_back()
    await expect(chat.panel).to_be_hidden()
    assert page.url == shop

    # Neither closing it by its button nor a reload leaves a step on which Back does nothing.
    for close in (lambda: chat.press("Close chat"), page.reload):
        await chat.launcher.click()
        await expect(chat.panel).to_be_visible()
        await close()
        await eventually(lambda: page.evaluate("history.state === null"))
    await page.go_back()
    assert page.url == "about:blank"
