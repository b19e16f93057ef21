import json

from playwright.async_api import expect
from starlette.responses import Response

from tests.browser import assert_accessible
from tests.dashboard.desk import Desk
from tests.peers.provider import call, say
from tests.product import ok, refusal

QUESTION = {"Write a message": "Where is my order 1042?"}


async def test_the_thread_and_the_speaker_outlast_an_inspection(desk, shop, host, provider):
    async def ask(answer):
        provider.script(call(("get_order", {"order_id": "1042"})), say(answer))
        await desk.submit(QUESTION)
        await expect(desk.main.get_by_role("log")).to_contain_text(answer)
        request = host.requests[-1].json
        return request["owner"], request["session_id"]

    await desk.go("playground")
    for speaker in ("customer", "visitor"):
        await desk.field("Speak as this customer").fill("7")
        await desk.field("Speak as").select_option(speaker)
        first = await ask("It has shipped.")
        await desk.follow("Inspect")
        await expect(desk.main).to_contain_text("Turn inspector")
        await desk.page.go_back()

        await expect(desk.main.get_by_role("log")).to_contain_text("It has shipped.")
        await expect(desk.field("Speak as")).to_have_value(speaker)
        assert await ask("It is on its way.") == first
        assert first[0]["kind"] == speaker


async def test_only_the_tenants_own_evaluation_may_speak_as_a_visitor(tenant):
    unmarked = await tenant.staff().send("Hello", asVisitor=True)
    a_customers = await tenant.customer().send("Hello", asVisitor=True, evaluation=True)

    assert refusal(unmarked) == refusal(a_customers) == (403, "forbidden")


async def test_a_wrong_credential_and_a_failed_section_are_explained(desk, shop, host, provider):
    host.on("/get_order", Response(status_code=401))
    section = {"name": "offers", "url": host.url("/offers")}
    ok(await shop.put("/v1/context-sections", json={"sections": [section]}))
    provider.script(call(("get_order", {"order_id": "1042"})), say("I could not look."))
    await desk.go("playground")

    await desk.submit(QUESTION)

    await expect(desk.main.locator(".note")).to_contain_text(
        [
            "offers was left out. Your system found nothing",
            "get_order failed. Your system did not let Tether in (HTTP 401). Check the credential",
        ]
    )
    await assert_accessible(desk.page)


async def test_a_missing_model_and_a_mistyped_field_are_explained(modelless, host, open_page):
    tenant = await modelless.tenant()
    await tenant.register(tenant.tool(direct=["staus"]))
    host.on("/get_order", {"status": "shipped", "eta": "today"})
    desk = await Desk.signed_in(tenant, open_page)
    await desk.go("playground")

    await desk.submit({"Write a message": "Get order 1042"})

    await expect(desk.main.locator(".note")).to_contain_text(
        ["No model is connected", "show staus, which its result lacks. It has: status, eta."]
    )
    await desk.main.get_by_role("link", name="Mend it").last.click()
    await desk.field("Sample order_id").fill("1042")
    await desk.press("Fetch a sample result")
    await expect(desk.main).to_contain_text("The sample has no such field: staus")
    await desk.field("Fields to show without a model").fill("")
    await desk.press("status")
    await desk.press("Save")
    await expect(desk.toast).to_contain_text("Saved")
    assert "shipped" in (await tenant.chat("Get order 1042"))["text"]


async def test_the_last_answers_choices_are_buttons_that_send_their_message(desk, shop, sql):
    log = desk.main.get_by_role("log")
    await desk.go("playground")
    await desk.submit({"Write a message": "Hello"})
    await expect(log).to_contain_text("Inspect")
    choices = {"type": "choices", "options": [{"label": "That is all", "message": "Thank you"}]}
    await sql.execute(
        "update turns set answer = jsonb_insert(answer::jsonb, '{blocks,1}', $2)"
        " where tenant_id = $1",
        shop.id,
        json.dumps(choices),
    )
    await desk.page.reload()

    await log.get_by_role("button", name="That is all").dblclick()

    await expect(log.locator(".user")).to_have_text(["Hello", "Thank you"])
    await expect(log.get_by_role("button")).to_have_count(0)
