"""A credential that the document suggests, and a webhook that has turned itself off."""

from playwright.async_api import expect
from starlette.responses import Response

from tests.browser import assert_accessible
from tests.dashboard.test_setting_up import file
from tests.imports.documents import SHOP, behind_oauth, encoded
from tests.peers.oauth import CLIENT_ID, CLIENT_SECRET, TokenServer
from tests.product import ok


async def test_an_import_asks_for_the_client_that_its_document_describes(desk, tenant, host):
    TokenServer(host)
    await desk.go("tools")
    await desk.press("Import OpenAPI")
    document = file("shop.json", encoded(behind_oauth(SHOP)))
    await desk.field("OpenAPI document").set_input_files(document)
    await desk.submit({"Base URL": host.url()})
    await expect(desk.field("Token URL")).to_have_value(host.url("/token"))
    await expect(desk.field("Scopes")).to_have_value("orders")
    await desk.is_refused({"Client ID": CLIENT_ID, "Client secret": "wrong"}, "invalid_client")
    await expect(desk.field("Client secret")).to_be_focused()
    await assert_accessible(desk.page)
    assert ok(await tenant.get("/v1/tools"))["tools"] == []
    await desk.submit({"Client secret": CLIENT_SECRET})
    await expect(desk.row("listOrders")).to_be_visible()

    await desk.press("Replace", desk.row("OAuth client credentials"))
    await expect(desk.field("Scopes")).to_have_value("orders")
    await desk.field("Authentication").select_option("query")
    await desk.is_refused({"Name": "a&b", "Value": "k"}, "such as api_key")
    await desk.submit({"Name": "api_key"})
    await expect(desk.row("Key in the query")).to_contain_text("api_key")


async def test_a_webhook_that_is_gone_says_why_and_is_turned_on_again(desk, tenant, host):
    host.on("/gone", Response(status_code=410), {})
    ok(await tenant.put("/v1/webhook", json={"url": host.url("/gone")}))
    await desk.go("webhook")
    await desk.press("Send a test event")
    await expect(desk.refusal).to_contain_text("410 Gone")
    await expect(desk.main.get_by_role("status")).to_contain_text("HTTP 410")

    await desk.page.get_by_role("button", name="Turn it on again").dblclick()
    await expect(desk.refusal).to_have_count(0)
    await expect(desk.main.get_by_role("status")).to_be_empty()
    assert ok(await tenant.get("/v1/webhook"))["disabled_at"] is None
