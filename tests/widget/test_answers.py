from playwright.async_api import expect

from tests.browser import PHONE, assert_accessible
from tests.peers.provider import break_stream, call, say
from tests.product import eventually, ok
from tests.widget.site import QUESTION, held

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
EVERY_BLOCK = """Delivery is **quick**.

1. Order
2. Wait

| City | Days |
|---|---|
| Tbilisi | 1 |

```sh
track --order 1042 --with-a-very-long-flag-that-does-not-fit-on-any-phone
```

[Track it](https://shop.example/track)
"""


async def add_document(tenant, **document):
    path = "/v1/knowledge/" + ok(await tenant.post("/v1/knowledge", json=document))["id"]

    async def is_ready():
        return ok(await tenant.get(path))["status"] == "ready"

    await eventually(is_ready)


async def test_it_says_what_it_is_doing_and_then_streams(site, provider, host):
    think, provider.respond = held(call(("get_order", {"order_id": "1042"})))
    look_up, handler = held({"status": "shipped"})
    host.on("/get_order", handler)
    chat = await site.visit()
    await chat.say()
    await expect(chat.thread).to_contain_text("Thinking…")
    think.set()
    await expect(chat.thread).to_contain_text("Looking it up…")
    await expect(chat.announced).to_have_text("Looking it up…")

    provider.script(say("It has **shipped** and is on its way to you.", pace=0.12))
    look_up.set()
    await chat.draft.get_by_text("It has shipped").wait_for()
    await expect(chat.answers).to_have_text(["It has shipped and is on its way to you."])
    await expect(chat.announced).to_have_text("It has shipped and is on its way to you.")
    await expect(chat.prompts).to_have_text([QUESTION])


async def test_a_retried_answer_takes_back_its_draft(site, provider):
    provider.script(break_stream("It was lost"))
    finish, provider.respond = held(say("It has shipped."))
    chat = await site.visit()
    await chat.say()

    async def is_retried():
        return len(provider.requests) == 2

    await eventually(is_retried)
    await expect(chat.thread).to_contain_text("Thinking…")
    await expect(chat.thread).not_to_contain_text("lost")
    finish.set()
    await expect(chat.answers).to_have_text(["It has shipped."])


async def test_every_block_and_the_sources_fit_a_phone_and_survive_a_reload(site, tenant, provider):
    text = "Delivery takes one day in Tbilisi. Track order 1042 at https://shop.example/track"
    await add_document(tenant, title="Delivery", text=text, url="https://shop.example/delivery")
    provider.script(say(EVERY_BLOCK))
    chat = await site.visit({"viewport": PHONE, "color_scheme": "dark"})
    await chat.say("How long does delivery take in Tbilisi?")
    await expect(chat.answers).to_have_count(1)
    await chat.page.reload()
    await chat.launcher.click()

    await expect(chat.answers.locator("ol li")).to_have_text(["Order", "Wait"])
    await expect(chat.answers.get_by_role("columnheader")).to_have_text(["City", "Days"])
    await expect(chat.answers.get_by_role("cell")).to_have_text(["Tbilisi", "1"])
    await expect(chat.answers.locator("code")).to_contain_text("track --order 1042")
    link = chat.answers.get_by_role("link", name="Track it")
    await expect(link).to_have_attribute("href", "https://shop.example/track")
    source = chat.thread.get_by_role("list", name="Sources").get_by_role("link", name="Delivery")
    await expect(source).to_have_attribute("href", "https://shop.example/delivery")
    assert await chat.panel.bounding_box() == {"x": 0, "y": 0} | PHONE
    assert await chat.thread.evaluate("thread => thread.scrollWidth === thread.clientWidth")
    await assert_accessible(chat.page)


async def test_a_long_answer_opens_at_its_start_and_has_headings(site, provider):
    sections = (f"## Part {part}\n\n{'Delivery is quick. ' * 12}" for part in "ABCDEFGH")
    chat = await site.visit({"viewport": PHONE})
    await chat.say("Hello")
    await expect(chat.answers).to_have_count(1)
    provider.script(say("\n\n".join([*sections, "That is all."])))
    await chat.say()
    first, last = chat.answers.get_by_role("heading").first, chat.answers.get_by_text("is all.")
    await expect(first).to_be_in_viewport()
    await expect(first).to_have_css("font-weight", "700")
    await expect(last).not_to_be_in_viewport()
    await chat.page.reload()
    await chat.launcher.click()
    await expect(first).to_be_in_viewport()

    for _ in range(3):  # Reading on, while something redraws the thread.
        await chat.thread.evaluate("thread => thread.scrollBy(0, 25)")
        await chat.field.press("a")
    await expect(last).not_to_be_in_viewport()

    await chat.press("Go to the latest message")
    await expect(last).to_be_in_viewport()
    await site.reply("I can add to that.\n" + "Really.\n" * 60 + "www.shop.example")
    await expect(chat.thread.locator(".staff .author")).to_be_in_viewport()
    await expect(chat.thread.get_by_role("link")).not_to_be_in_viewport()


async def test_addresses_in_a_reply_are_links_to_just_what_they_say(site):
    chat = await site.visit()
    await chat.say("Hello, see https://mine.example")
    await site.reply(
        "See https://shop.example/a?b=1&c=ჩაი, (www.shop.example/b) or"
        " https://shop.example/Mug_(clay). Write to help@shop.example! Not javascript:alert(1)"
    )
    expected = {
        "https://shop.example/a?b=1&c=ჩაი": "",
        "www.shop.example/b": "https://",
        "https://shop.example/Mug_(clay)": "",
        "help@shop.example": "mailto:",
    }
    links = chat.thread.get_by_role("link")
    await expect(links).to_have_text([*expected])
    for link, (words, scheme) in zip(await links.all(), expected.items(), strict=True):
        await expect(link).to_have_attribute("href", scheme + words)


async def test_markup_stays_text_wherever_it_comes_from(site, tenant, provider):
    await tenant.register(tenant.tool("cancel_order", kind="write"))
    await add_document(tenant, title=MARKUP, text="You can cancel an order until it ships.")
    provider.script(
        call(("cancel_order", {"order_id": f"{MARKUP}\u202e"})),
        say(f"{MARKUP} [here](javascript:alert(1))"),
    )
    chat = await site.visit(title=MARKUP, greeting=MARKUP, suggestions=f"Cancel order {MARKUP}")
    await expect(chat.thread.locator(".greeting")).to_have_text(MARKUP)
    await chat.press(f"Cancel order {MARKUP}")
    await expect(chat.card.locator("dd")).to_have_text(MARKUP + "\\u{202e}")
    ok(await tenant.post(f"{await site.path()}/messages", json={"text": MARKUP}))

    for part in ("h2", ".user", ".assistant .bubble", ".sources", ".staff"):
        await expect(chat.panel.locator(part)).to_contain_text(MARKUP)
    await expect(chat.panel.locator("img, b, a")).to_have_count(0)


async def test_markup_in_a_tools_result_stays_text(site, start, host):
    site.tether = await start(model_base_url=None)
    site.tenant = await site.tether.tenant()
    await site.tenant.register(site.tenant.tool(direct=["status"]))
    host.on("/get_order", {"status": MARKUP})
    chat = await site.visit()
    await chat.say("Get order 1042")
    await expect(chat.answers).to_contain_text(MARKUP)
    await expect(chat.panel.locator("img, b")).to_have_count(0)
