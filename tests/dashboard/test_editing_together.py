"""A colleague saves while a form is open."""

from playwright.async_api import expect

from tests.product import ok

STALE = "Someone else changed this"


async def test_a_stale_save_keeps_its_text_and_undoes_nothing(desk, shop, host):
    async def collide(typed, theirs):
        await desk.is_refused(typed, STALE)
        await expect(desk.page.locator(".theirs")).to_contain_text(theirs)
        await desk.press("Add my changes to theirs")
        await expect(desk.page.locator(".theirs")).to_have_count(0)

    await desk.go("tools/get_order")
    ok(await shop.patch("/v1/tools/get_order", json={"audience": ["staff"]}))
    await collide({"Description": "Mine"}, "Audiencestaff")
    tool = ok(await shop.get("/v1/tools/get_order"))
    assert (tool["description"], tool["audience"]) == ("Mine", ["staff"])
    await expect(desk.field("Customers")).not_to_be_checked()

    await desk.go("pack")
    theirs = {"lexicon": {"tea": ["oolong"]}, "prompts": {"scope": "strict"}}
    ok(await shop.put("/v1/domain-pack", json=theirs))
    await collide({"Tone": "Warm."}, "oolong")
    pack = ok(await shop.get("/v1/domain-pack"))
    assert pack["lexicon"] == theirs["lexicon"]
    assert pack["prompts"] == {"scope": "strict", "tone": "Warm."}

    section = {"name": "offers", "url": host.url(), "audience": ["customer"]}
    ok(await shop.put("/v1/context-sections", json={"sections": [section]}))
    await desk.go("tools")
    await desk.press("Edit")
    section["audience"] = ["staff"]
    ok(await shop.put("/v1/context-sections", json={"sections": [section]}))
    await collide({"Seconds to keep it": "5"}, "staff")
    assert ok(await shop.get("/v1/context-sections"))["sections"] == [section | {"ttl_seconds": 5}]

    await desk.go("widget")
    ok(await shop.patch("/v1/tenant", json={"allowed_origins": ["https://theirs.example"]}))
    await desk.is_refused({"Allowed origins": "https://mine.example"}, STALE)
    await desk.press("Discard my changes")
    await expect(desk.field("Allowed origins")).to_have_value("https://theirs.example")


async def test_a_save_whose_answer_was_lost_is_no_conflict(desk, shop):
    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await desk.go("tools/get_order")
    await desk.page.route("**/tools/get_order?*", lose_the_answer, times=1)
    await desk.is_refused({"Description": "Mine"}, "cannot be reached")

    await desk.press("Save")

    await expect(desk.toast).to_contain_text("Saved")


async def test_a_credential_and_the_instructions_are_replaced_only_knowingly(desk, tenant, host):
    await desk.go("tools")
    await desk.press("Add a credential")
    theirs = {"url": host.url(), "credential": {"type": "header", "name": "X-Key", "value": "k"}}
    ok(await tenant.put("/v1/credentials", json=theirs))
    await desk.is_refused({"For URLs under": host.url(), "Token": "t"}, "has a credential already")
    await desk.press("Replace it with mine")
    await expect(desk.card("Credentials")).to_contain_text("authorization")

    await desk.go("instructions")
    await desk.field("Instructions").fill("Mine")
    ok(await tenant.put("/v1/instructions", json={"text": "Theirs"}))
    await desk.page.reload()
    for button in ("Save the draft", "Publish"):
        await desk.press(button)
        await expect(desk.refusal).to_contain_text(STALE)
    await expect(desk.page.locator(".theirs pre")).to_have_text("Theirs")
    await desk.press("Replace it with mine")
    await expect(desk.main).to_contain_text("Version 2 is in use")
    assert ok(await tenant.get("/v1/instructions"))["text"] == "Mine"
