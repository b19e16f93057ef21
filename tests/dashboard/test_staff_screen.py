from playwright.async_api import expect

from tests.browser import assert_accessible
from tests.dashboard.desk import Desk
from tests.product import ok


async def test_a_member_is_invited_promoted_and_removed(desk, tenant, open_page):
    await tenant.customer().chat("Hello", "s")
    await desk.go("staff")
    await desk.submit({"Email": "nino@shop.example", "Name": "Nino"})
    nino = Desk(await open_page(await desk.dialog.locator("pre").inner_text()))
    await assert_accessible(desk.page)
    await desk.press("Close", desk.dialog)

    menu = nino.page.locator(".sidebar .menu a")
    await expect(menu).to_have_text(["Overview", "Inbox", "Turns"])
    await nino.go("keys")
    await expect(nino.main).to_contain_text("Only an admin can open this screen.")

    # The last admin cannot step down, and a promotion needs no new sign-in.
    await desk.press("Change role", desk.row("Admin"))
    await desk.field("Role").select_option("agent")
    await desk.press("Change role", desk.dialog)
    await expect(desk.dialog).to_contain_text("This is the last admin.")
    await desk.press("Close", desk.dialog)
    await desk.press("Change role", desk.row("Nino"))
    await desk.field("Role").select_option("approver")
    await desk.press("Change role", desk.dialog)
    await expect(desk.row("Nino")).to_contain_text("Approver")
    await nino.go("inbox")
    await expect(menu).to_have_text(["Overview", "Inbox", "Approvals", "Turns"])

    # She is removed with a conversation open, and its next message does not reach her.
    await nino.go(f"inbox/{ok(await tenant.get('/v1/conversations/s'))['id']}")
    await expect(nino.main.get_by_role("log")).to_contain_text("Hello")
    await desk.confirm("Remove", desk.row("Nino"))
    await expect(desk.row("Nino")).to_have_count(0)
    ok(await tenant.post("/v1/conversations/s/messages", json={"text": "Not for Nino."}))
    await expect(nino.dialog).to_contain_text("Sign in again")
    assert "Not for Nino." not in await nino.page.content()

    await desk.go("audit")
    for event, said in (
        ("Member removed", "Approver"),
        ("Role changed", "Agent → Approver"),
        ("Member added", "Agent"),
    ):
        await expect(desk.row(event).first).to_contain_text(f"Nino (nino@shop.example){said}")
