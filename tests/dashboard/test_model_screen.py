from playwright.async_api import expect

from tests.peers.provider import call, fail
from tests.product import ok


async def test_a_model_is_tested_saved_seen_to_fail_and_removed(desk, tenant, provider):
    await desk.go("model")
    typed = {"API address": provider.url, "Key": "sk-mine", "Model's name": "mine"}
    for label, text in typed.items():
        await desk.field(label).fill(text)
    await desk.press("Test it")
    await expect(desk.refusal).to_contain_text("knows no price")

    for label in ("Input price", "Output price"):
        await desk.field(label).fill("0.5")
    provider.script(call(("get_order", {"order_id": "1042"})))
    await desk.press("Test it")
    await expect(desk.main).to_contain_text("called the tool")
    assert ok(await tenant.get("/v1/model"))["model"] is None

    await desk.main.get_by_role("button", name="Save").dblclick()
    await expect(desk.main).to_contain_text("A key is stored")
    await expect(desk.field("Key")).to_have_value("")
    await desk.field("API address").fill(f"{provider.url}/elsewhere")
    await desk.press("Save")
    await expect(desk.refusal).to_contain_text("never sent to a new address")

    provider.script(fail(401))
    await tenant.send("Where is my order 1042?")
    await desk.page.reload()
    await expect(desk.refusal).to_contain_text("The key was refused")
    await expect(desk.page.get_by_role("link", name="Model").locator(".count")).to_have_text("1")
    await desk.press("Test it")
    await expect(desk.main).to_contain_text("mine answers for you")
    assert provider.requests[-1].headers["authorization"] == "Bearer sk-mine"

    await desk.confirm("Remove")
    await expect(desk.field("API address")).to_have_value("")
