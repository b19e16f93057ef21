"""Each form is refused once, for the server's reason, and then mended."""

from playwright.async_api import expect
from starlette.responses import HTMLResponse, Response

from tests.browser import assert_accessible
from tests.imports.documents import SHOP, encoded
from tests.imports.mcp_server import TOKEN, warehouse
from tests.product import ok


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


async def test_tools_are_imported_then_opened_to_customers(desk, tenant, host):
    await desk.go("tools")
    await desk.press("Import OpenAPI")
    await desk.field("OpenAPI document").set_input_files(file("shop.json", encoded(SHOP)))
    await desk.is_refused({"Base URL": "ftp://127.0.0.1"}, "http")
    await desk.submit({"Base URL": host.url()})
    await expect(desk.dialog).to_contain_text("listOrders")
    assert ok(await tenant.get("/v1/tools"))["tools"] == []
    await assert_accessible(desk.page)
    await desk.press("Import")

    await desk.follow("listOrders")
    await desk.field("Customers").check()
    await desk.field("customer_id").check()
    await desk.is_refused({"Domain": "x" * 200}, "Shorten this to 100 characters")
    await desk.submit({"Domain": "history"})
    await expect(desk.toast).to_contain_text("Saved")
    tool = ok(await tenant.get("/v1/tools/listOrders"))
    assert (tool["audience"], tool["bind"]) == (["customer", "staff"], {"customer_id": "owner.id"})
    await desk.confirm("Delete")
    await expect(desk.main.locator("tbody tr")).to_have_count(2)

    await desk.press("Import OpenAPI")
    await desk.field("OpenAPI document").set_input_files(file("shop.json", encoded(SHOP)))
    await desk.submit({"Base URL": host.url()})
    await desk.field("listOrders").check()
    await desk.press("Import")
    await expect(desk.toast).to_contain_text("Tools added: 1, changed: 0, removed: 0")
    await expect(desk.row("listOrders")).to_be_visible()

    async with warehouse() as server:
        await desk.press("Import from MCP")
        await desk.is_refused({"Server URL": server.url}, "Check the credential")
        await desk.field("Authentication").select_option("bearer")
        await desk.submit({"Token": TOKEN})
        await desk.press("Import")
        await expect(desk.row("reserve_stock")).to_contain_text("Writes")

    await desk.press("Add a credential")
    await desk.submit({"For URLs under": host.url("/api"), "Token": "t"})
    await expect(desk.card("Credentials")).to_contain_text(host.url("/api"))
    await desk.press("Add a section")
    await desk.is_refused({"Name": "offers", "URL": "offers"}, "Write a full address")
    await desk.submit({"URL": host.url("/offers")})
    await expect(desk.row("offers")).to_contain_text("Staff")


async def test_knowledge_comes_from_a_file_and_from_a_site(desk, host):
    await desk.go("knowledge")
    await desk.press("Upload a file")
    await desk.field("File").set_input_files(file("returns.exe", b"\0\1"))
    await desk.submit({"Title": "Returns"})
    await expect(desk.row("Returns")).to_contain_text("The file is not text")
    await desk.press("Replace")
    await desk.field("File").set_input_files(file("returns.md", b"Within 30 days."))
    await desk.press("Upload")
    await expect(desk.row("Returns")).to_contain_text("Ready")
    await desk.confirm("Delete", desk.row("Returns"))
    await expect(desk.card("Documents")).to_contain_text("No documents yet")

    host.on("/", HTMLResponse("<title>Hours</title><p>We are open from ten to seven.</p>"))
    await desk.is_refused({"Address": "ftp://127.0.0.1"}, "http")
    await desk.submit({"Address": host.url("/")})
    await expect(desk.card("Read a site")).to_contain_text("Pages read: 1")
    await expect(desk.row("Hours")).to_contain_text("Ready")


async def test_a_suggestion_joins_the_pack_and_a_version_is_restored(desk, tenant):
    ok(await tenant.put("/v1/domain-pack", json={"lexicon": {"orders": ["parcel"]}}))
    suggested = {"tea": ["oolong"], "orders": ["waybill"]}
    ok(await tenant.post("/v1/domain-pack/suggestions", json={"lexicon": suggested}))
    await desk.go("repository")
    await desk.press("Accept")
    await expect(desk.toast).to_contain_text("Domains added to the pack: 1")
    await desk.follow("Accepted")
    await expect(desk.main.locator(".chips")).to_have_text(["oolong"])
    await desk.go("pack")
    await expect(desk.field("Keywords tea")).to_have_value("oolong")
    await desk.is_refused({"Tone": "Warm. " * 1000}, "Shorten this to 4,000 characters")

    await desk.press("Version 1")
    await desk.press("Restore")

    await expect(desk.field("Keywords tea")).to_have_count(0)
    pack = ok(await tenant.get("/v1/domain-pack"))
    assert (pack["version"], pack["lexicon"]) == (3, {"orders": ["parcel"]})

    await desk.press("Before version 1")
    await desk.press("Restore")
    await expect(desk.field("Keywords orders")).to_have_count(0)
    assert ok(await tenant.get("/v1/domain-pack"))["lexicon"] == {}


async def test_a_key_and_a_webhook_leave_their_marks_in_the_audit(desk, tether, tenant, host):
    await desk.go("keys")
    await desk.press("New key")
    await desk.press("Create")
    key = await desk.dialog.locator("pre").inner_text()
    await desk.press("Close")
    ok(await tether.http.get("/v1/tenant", headers={"X-Api-Key": key}))
    await desk.confirm("Revoke", desk.row(key[-4:]))
    await expect(desk.row(key[-4:])).to_contain_text("Revoked")
    assert (await tether.http.get("/v1/tenant", headers={"X-Api-Key": key})).status_code == 401

    host.on("/events", {})
    await desk.go("webhook")
    await desk.is_refused({"URL": "events"}, "http")
    await desk.submit({"URL": host.url("/events")})
    await expect(desk.toast).to_contain_text("Saved")
    await tenant.customer().chat("I want to talk to a person")
    await expect(desk.row("conversation.handoff")).to_contain_text("Delivered")

    await desk.go("audit")
    for event in ("Key revoked", "Webhook set"):
        await expect(desk.row(event)).to_contain_text("@shop.example")


async def test_a_failing_webhook_is_flagged_until_a_test_event_gets_through(desk, tenant, host):
    host.on("/events", Response(status_code=500))
    ok(await tenant.put("/v1/webhook", json={"url": host.url("/events")}))
    flag = desk.page.get_by_role("link", name="Webhook").locator(".count")
    await desk.go("webhook")

    await desk.press("Send a test event")
    await expect(desk.main.get_by_role("status")).to_contain_text("an error (HTTP 500)")
    await expect(desk.refusal).to_contain_text("has taken no event since")
    await expect(flag).to_be_visible()

    host.on("/events", {})
    await desk.press("Send a test event")
    await expect(desk.main.get_by_role("status")).to_contain_text("took the test event")
    await expect(desk.refusal.or_(flag)).to_have_count(0)
