from playwright.async_api import expect

from tests.browser import assert_accessible
from tests.product import ok

RULE = "Never promise a date. <b>ნურასდროს</b>"


async def read(tenant, path=""):
    return ok(await tenant.get(f"/v1/instructions{path}"))


async def test_a_draft_is_tried_and_then_published_once(desk, tenant, provider):
    await tenant.register(tenant.tool())
    await desk.go("instructions")
    await desk.field("Instructions").fill(RULE)
    await desk.press("Try in the playground")
    await expect(desk.field("Follow the draft instructions")).to_be_checked()
    await desk.submit({"Write a message": "Where is my order 1042?"})
    await desk.follow("Inspect")
    await expect(desk.main.locator("dt:text-is('Instructions version') + dd")).to_have_text("Draft")
    assert RULE in provider.requests[-1].instructions
    assert (await read(tenant))["version"] == 0

    await desk.go("instructions")
    await desk.field("Instructions").fill(f"{RULE} Be brief.")
    await desk.page.get_by_role("button", name="Publish").dblclick()
    await expect(desk.main.get_by_role("status")).to_have_text("Version 1 is in use")
    await desk.press("Publish")

    await expect(desk.field("Instructions")).to_have_value(f"{RULE} Be brief.")
    await desk.go("audit")
    await expect(desk.row("Instructions published")).to_have_count(1)
    await expect(desk.row("Draft of the instructions saved")).to_have_count(1)
    assert ((await read(tenant))["version"], (await read(tenant, "/draft"))["text"]) == (1, None)


async def test_typed_text_outlasts_leaving_a_refusal_and_a_cut_network(desk, tenant):
    async def lose_the_answer(route):
        response = await route.fetch()
        await (route.abort() if route.request.method == "PUT" else route.fulfill(response=response))

    await desk.go("instructions")
    box = desk.field("Instructions")
    await box.fill("🙂" + "x" * 32_000)
    await expect(desk.main).to_contain_text("32,001 of 32,000 characters")
    await expect(desk.page.get_by_role("button", name="Publish")).to_be_disabled()
    await assert_accessible(desk.page)
    await box.fill(RULE)
    await desk.go("turns")
    await desk.page.reload()
    await desk.page.get_by_role("link", name="Instructions").click()
    await expect(box).to_have_value(RULE)

    refusal = {"status": 400, "json": {"message": "Not now."}}
    await desk.page.route(
        "**/instructions/draft?*", lambda route: route.fulfill(**refusal), times=1
    )
    await desk.press("Save the draft")
    await expect(desk.refusal).to_have_text("Not now.")
    await desk.page.context.set_offline(True)
    await desk.press("Publish")
    await expect(desk.refusal).to_contain_text("cannot be reached")
    await desk.page.context.set_offline(False)
    await desk.page.route("**/v1/instructions?*", lose_the_answer)
    async with desk.page.expect_event("requestfailed"):
        await desk.press("Publish")
    await expect(desk.refusal).to_contain_text("cannot be reached")
    await expect(box).to_have_value(RULE)
    await desk.press("Publish")

    await expect(desk.main.get_by_role("status")).to_have_text("Version 1 is in use")
    assert (await read(tenant))["text"] == RULE
    await desk.page.unroute_all(behavior="ignoreErrors")


async def test_restoring_keeps_the_draft_until_it_is_discarded(desk, tenant):
    for text in (RULE, "Be brief."):
        ok(await tenant.put("/v1/instructions", json={"text": text}))
    await desk.go("instructions")
    await desk.field("Instructions").fill("Be kind.")
    await desk.press("Save the draft")
    await expect(desk.main).to_contain_text("Draft, not published")

    await desk.press("Version 1")
    await expect(desk.dialog.locator("pre")).to_have_text(RULE)
    await desk.dialog.get_by_role("button", name="Restore").dblclick()
    await expect(desk.main).to_contain_text("Version 3 is in use")
    await expect(desk.field("Instructions")).to_have_value("Be kind.")
    await desk.confirm("Discard the draft")

    await expect(desk.field("Instructions")).to_have_value(RULE)
    assert ((await read(tenant))["version"], (await read(tenant, "/draft"))["text"]) == (3, None)
