"""A click does what was aimed at, however the screen changes meanwhile."""

from playwright.async_api import expect
from starlette.responses import JSONResponse

from tests.conversations.desk import PERSON, read
from tests.peers.provider import call, say
from tests.product import ok

REFRESH = "document.dispatchEvent(new Event('visibilitychange'))"
# What the pointer would hit in the very frame in which a button first shows.
WATCH_FOR_A_BUTTON = """() => void (window.hit = new Promise((found) => {
    (function look() {
        const button = document.querySelector(".action button");
        if (!button) return requestAnimationFrame(look);
        const { x, y } = button.getBoundingClientRect();
        found(document.elementFromPoint(x + 9, y + 9).closest("button") ? "button" : "nothing");
    })();
}))"""


async def ask_for_a_refund(tenant, provider, order):
    provider.script(call(("refund_order", {"order_id": order})), say("Staff decide."))
    return await tenant.customer(order).chat(f"Refund my order {order}", order)


async def aim_at(locator):
    await locator.hover()
    box = await locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def test_approvals_keep_their_places_and_show_what_came_of_them(desk, tenant, provider, host):
    await tenant.register(tenant.write_tool(approval="staff"))
    host.on("/refund_order", JSONResponse({"message": "It has shipped."}, 409))
    await desk.go("approvals")
    cards, mouse = desk.main.locator(".action"), desk.page.mouse

    await desk.page.evaluate(WATCH_FOR_A_BUTTON)
    await ask_for_a_refund(tenant, provider, "11")
    await desk.page.evaluate(REFRESH)
    assert await desk.page.evaluate("window.hit") == "nothing"

    point = await aim_at(cards.get_by_role("button", name="Approve"))
    await ask_for_a_refund(tenant, provider, "22")
    await desk.page.evaluate(REFRESH)
    await expect(cards).to_contain_text(['"11"', '"22"'])
    second = await cards.last.bounding_box()
    await mouse.click(*point)
    await expect(cards.first).to_contain_text("Your system did not do it. Reason: It has shipped.")
    await mouse.click(*point)

    assert await cards.last.bounding_box() == second
    await expect(desk.toast.locator(".bad")).to_contain_text("It has shipped.")
    actions = ok(await tenant.get("/v1/actions"))["actions"]
    assert [action["status"] for action in actions] == ["pending", "failed"]


async def test_the_inbox_holds_still_and_a_second_click_undoes_nothing(desk, tenant, provider):
    await tenant.register(tenant.write_tool(approval="staff"))
    await ask_for_a_refund(tenant, provider, "11")
    await desk.go("inbox")
    rows, mouse = desk.main.locator(".threads li"), desk.page.mouse

    point = await aim_at(rows.first)
    await tenant.customer("22").chat(PERSON)
    await desk.page.evaluate(REFRESH)
    await expect(desk.main.get_by_role("button", name="Show new: 1")).to_be_visible()
    await mouse.click(*point)
    await expect(desk.main.locator("header h2")).to_have_text("Customer 11")

    approve = desk.main.get_by_role("button", name="Approve")
    await aim_at(approve)
    await expect(rows).to_contain_text(["Customer 22", "Customer 11"])
    place = await approve.bounding_box()
    ok(await tenant.post("/v1/conversations/11/messages", json={"text": "Wait.\n" * 40}))
    await expect(desk.main.get_by_role("button", name="To the newest")).to_be_visible()
    assert await approve.bounding_box() == place

    for name, following in (("Take over", "With staff"), ("Resolve", "Resolved")):
        point = await aim_at(desk.main.get_by_role("button", name=name, exact=True))
        await mouse.click(*point)
        await expect(desk.main.locator("header [role=status]")).to_contain_text(following)
        await mouse.click(*point)
    assert (await read(tenant, "11"))["resolved_at"]
    events = [entry["event"] for entry in ok(await tenant.get("/v1/audit"))["entries"][:3]]
    assert events == ["conversation.resolved", "conversation.released", "conversation.handoff"]
