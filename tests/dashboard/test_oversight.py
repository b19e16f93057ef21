"""What staff are shown of the assistant's own judgement."""

from playwright.async_api import expect
from starlette.responses import JSONResponse

from tests.browser import assert_accessible
from tests.peers.provider import call, say
from tests.product import ok

INVENTED = say("See https://post.example/77 for parcel ZX99120.")


async def test_a_flagged_turn_is_found_and_explained(desk, tenant, provider):
    await tenant.register(tenant.tool())
    await tenant.customer().chat("Where is my order 7?")
    provider.script(INVENTED, INVENTED, INVENTED, INVENTED)
    await tenant.customer().chat("Where is my order 1042?")
    await desk.go("turns")
    await expect(desk.row("Where is")).to_have_count(2)

    await desk.field("Flagged only").click()

    await expect(desk.row("Where is")).to_have_count(1)
    await expect(desk.row("1042")).to_contain_text("Flagged")
    await desk.follow("1042")
    await expect(desk.card("Answer check")).to_contain_text("ZX99120")
    await expect(desk.card("Answer check").get_by_role("link")).to_have_count(0)
    await assert_accessible(desk.page)
    await desk.go("playground")
    await desk.submit({"Write a message": "Where is my order 1042?"})
    await expect(desk.card("Answer check")).to_contain_text("https://post.example/77")


async def test_a_handoff_gives_its_reason_and_its_tool_has_no_page(desk, tenant, provider):
    await tenant.register(tenant.tool())
    provider.script(call(("tether_hand_off", {"reason": "Charged <b>twice</b>."})))
    await tenant.customer().chat("I was charged twice for my order", "s")

    await desk.go(f"inbox/{ok(await tenant.get('/v1/conversations/s'))['id']}")

    await expect(desk.main.locator(".handoff")).to_contain_text("Charged <b>twice</b>.")
    await assert_accessible(desk.page)
    await desk.follow("Inspect")
    await expect(desk.card("Tool calls")).to_contain_text("tether_hand_off")
    await expect(desk.card("Tool calls").get_by_role("link")).to_have_count(0)


async def test_actions_have_numbers_one_set_of_buttons_and_a_reason(desk, tenant, provider, host):
    await tenant.register(tenant.write_tool(approval="staff"))
    host.on("/refund_order", JSONResponse({"message": "It has shipped."}, 409))
    refunds = call(*(("refund_order", {"order_id": order}) for order in ("11", "22")))
    provider.script(refunds, say("Staff decide."), say("It is our rule."))
    await tenant.customer().chat("Refund orders 11 and 22", "s")
    answer = await tenant.customer().chat("why?", "s")

    await desk.go(f"inbox/{answer['actions'][0]['conversation_id']}")

    cards = desk.main.locator(".action")
    await expect(cards.locator("strong")).to_contain_text(["1. Refund", "2. Refund"] * 2)
    await expect(cards.get_by_role("button", name="Approve")).to_have_count(2)
    await desk.press("Approve")
    await expect(cards.last).to_contain_text("Reason: It has shipped.")
    await expect(desk.toast.locator(".bad")).to_contain_text("did not do this")


async def test_the_scope_is_chosen_on_the_packs_form(desk, tenant):
    await desk.go("pack")
    await expect(desk.field("Scope")).to_have_value("open")
    await desk.field("Scope").select_option("strict")
    await desk.press("Save")
    await expect(desk.toast).to_contain_text("Saved as version 1")

    assert ok(await tenant.get("/v1/domain-pack"))["prompts"]["scope"] == "strict"


async def test_the_owner_sees_that_visitors_were_turned_away(desk, tenant):
    limits = {"address_turns_per_day": 1, "visitor_daily_turns": 0}
    ok(await tenant.patch("/v1/tenant", json={"limits": limits}))
    await tenant.register(tenant.tool())
    for _ in range(3):
        await tenant.visitor().send("Where is my order 7?")
    await desk.page.reload()

    await expect(desk.main).to_contain_text("Too many from one address: 2.")
    await expect(desk.main).to_contain_text("The visitors' share was used up: 1.")
