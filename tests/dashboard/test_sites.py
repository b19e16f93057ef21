from playwright.async_api import expect

from tests.browser import assert_accessible
from tests.preview.conftest import Site
from tests.product import ok


async def test_a_site_shows_its_pages_and_each_start_whatever_was_read_last(desk, tenant, host):
    site = Site(tenant, host)
    site.page("/", "Home")
    site.page("/help/", "Help", "/help/returns")
    site.page("/help/returns", "Returns take thirty days")
    for start in ("/help/", "/help"):
        await site.crawl(start)
    ok(await tenant.delete(f"/v1/knowledge/{(await site.documents())['/help/returns']['id']}"))
    for start in ("/", "/hlep/"):
        await site.crawl(start)

    await desk.go("knowledge")
    card = desk.card("Read a site")
    starts = card.locator(".starts > li")
    await expect(card).to_contain_text("Pages: 2")
    await expect(starts.locator("code")).to_have_text(["/", "/help", "/hlep"])
    await expect(starts.locator(".badge")).to_have_text(["Ready", "Ready", "Failed"])
    await expect(starts.get_by_role("button", name="Read now")).to_have_count(3)
    await expect(starts.locator("[lang=en]")).to_contain_text("HTTP 404")
    await assert_accessible(desk.page)

    await desk.press("Deleted pages: 1")
    await desk.dialog.get_by_role("button", name="Restore").dblclick()
    await expect(card).to_contain_text("Pages: 3")
    await expect(card).not_to_contain_text("Deleted pages")

    await desk.confirm("Remove", starts.nth(1))
    await expect(starts.locator("code")).to_have_text(["/", "/hlep"])
    assert await site.paths() == {"/"}
