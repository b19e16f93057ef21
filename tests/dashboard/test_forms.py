"""What every form and button shares."""

import pytest
from playwright.async_api import expect

from tests.browser import assert_accessible
from tests.dashboard.desk import Desk
from tests.product import ok

FILL = "(button) => getComputedStyle(button).backgroundColor"


async def test_a_filled_button_keeps_its_fill_under_the_pointer(desk, tenant):
    await tenant.register(tenant.tool())
    await desk.go("tools/get_order")

    async def keeps_its_fill(button):
        at_rest = await button.evaluate(FILL)
        await button.hover()
        return await button.evaluate(FILL) == at_rest

    assert await keeps_its_fill(desk.main.get_by_role("button", name="Save"))
    assert not await keeps_its_fill(desk.main.get_by_role("button", name="Try"))
    await desk.press("Delete")
    assert await keeps_its_fill(desk.dialog.get_by_role("button", name="Delete"))


async def test_the_second_click_of_a_slow_double_click_does_nothing(desk, tenant, host):
    async def click_again():
        await desk.page.mouse.down(click_count=2)
        await desk.page.mouse.up(click_count=2)

    sent = []
    desk.page.on("request", lambda request: request.method != "GET" and sent.append(request.url))
    for domain in ("tea", "coffee"):
        ok(await tenant.post("/v1/domain-pack/suggestions", json={"lexicon": {domain: ["cup"]}}))
    await desk.go("repository")
    accept = desk.main.get_by_role("button", name="Accept")
    await accept.first.click()
    await expect(accept).to_have_count(1)  # The next has come under the pointer.
    await click_again()

    await desk.go("pack")
    await desk.submit({"Tone": "Warm."})
    await expect(desk.main).to_contain_text("Version 2")
    await click_again()

    await desk.go("audit")
    assert len(sent) == 2


@pytest.mark.parametrize(
    ("language", "labels", "sentences"),
    [
        (
            "en",
            ("Add a section", "Name", "Seconds to keep it"),
            ("Fill this in", "Use up to 64 Latin letters", "Use 0 or more", "has this name"),
        ),
        (
            "ka",
            ("სექციის დამატება", "სახელი", "შენახვის ვადა წამებში"),
            ("შეავსეთ", "ლათინური ასოები", "მიუთითეთ 0 ან მეტი", "უკვე დაკავებულია"),
        ),
    ],
)
async def test_a_mistake_gets_a_plain_sentence_beside_its_field(
    tenant, host, open_page, language, labels, sentences
):
    (add, name, seconds), url = labels, host.url()
    ok(await tenant.put("/v1/domain-pack", json={"language": language}))
    ok(await tenant.put("/v1/context-sections", json={"sections": [{"name": "hours", "url": url}]}))
    desk = await Desk.signed_in(tenant, open_page)
    await desk.go("tools")
    await desk.press(add)
    mistakes = [
        (name, {"URL": url}),
        (name, {name: "opening hours"}),
        (seconds, {name: "hours", seconds: "-1"}),
        (name, {seconds: "5"}),
    ]

    for (at_fault, typed), sentence in zip(mistakes, sentences, strict=True):
        await desk.is_refused(typed, sentence)
        field = desk.field(at_fault)
        await expect(field).to_be_focused()
        await expect(field).to_have_accessible_description(await desk.refusal.inner_text())

    await assert_accessible(desk.page)
    await desk.field(name).fill("offers")
    await expect(desk.refusal).to_have_count(0)
