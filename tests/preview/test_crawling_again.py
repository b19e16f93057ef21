import asyncio

import pytest
from starlette.responses import RedirectResponse, Response

import worker
from tests.product import eventually, ok
from workflows import preview

PATHS = {"/", "/help", "/help/returns", "/tea"}
DOWN = Response(status_code=503, headers={"Retry-After": "0"})


def publish(site):
    site.page("/", "Home", "/help", "/tea")
    site.page("/help", "Help", "/help/returns")
    site.page("/help/returns", "Returns take thirty days")
    site.page("/tea", "Oolong")


@pytest.fixture
async def crawled(site):
    publish(site)
    await site.crawl()
    return site


async def test_pages_are_updated_added_and_removed(crawled, tenant):
    site, before = crawled, await crawled.documents()
    ok(await tenant.post("/v1/knowledge", json={"title": "Uploaded", "text": "By hand"}))
    site.page("/", "Home", "/help", "/jam")
    site.page("/jam", "Quince")
    site.page("/help/returns", "Returns take sixty days")

    assert (await site.crawl())["pages"]["removed"] == 1

    after = await site.documents()
    assert set(after) == {"", "/", "/help", "/help/returns", "/jam"}
    assert after["/help"]["version"] == 1
    assert after["/help/returns"]["id"] == before["/help/returns"]["id"]
    assert await site.search("returns") == ["Returns take sixty days"]
    assert await site.search("oolong") == []


@pytest.mark.parametrize(
    ("paths", "answer"),
    [(["/robots.txt"], DOWN), (PATHS, DOWN), (PATHS, Response(status_code=404))],
    ids=["robots", "503", "404"],
)
async def test_a_site_that_is_down_keeps_its_pages(crawled, host, paths, answer):
    for path in paths:
        host.on(path, answer)
    assert (await crawled.crawl())["status"] == "failed"
    assert await crawled.paths() == PATHS


async def test_a_maintenance_notice_removes_nothing(crawled, host):
    crawled.page("/closed", "Back soon")
    for path in PATHS:
        host.on(path, RedirectResponse("/closed"))
    await crawled.crawl()
    assert await crawled.paths() >= PATHS


async def test_what_lies_behind_a_failing_page_is_asked_for_directly(crawled, host):
    host.on("/help", DOWN)
    host.on("/tea", Response(status_code=410))
    crawled.page("/help/returns", "Returns take sixty days")

    assert (await crawled.crawl())["pages"]["failed"] == 1
    assert await crawled.paths() == PATHS - {"/tea"}
    assert await crawled.search("returns") == ["Returns take sixty days"]


async def test_a_crawl_cut_short_keeps_what_it_did_not_reach(crawled):
    assert (await crawled.crawl(max_pages=2))["stopped_by"] == "pages"
    assert await crawled.paths() == PATHS


async def test_another_worker_goes_on_from_where_one_stopped(site_on, host):
    product, site = await site_on(with_worker=False)
    publish(site)
    host.on("/help/returns", lambda _: asyncio.Event().wait(), site.html("Returns"))
    crawl = await site.begin()

    async def is_stuck():
        return host.requests_to("/help/returns")

    async with worker.running(product.services, product.temporal):
        await eventually(is_stuck)
        progress = ok(await site.tenant.get(f"/v1/preview/{crawl['id']}"))
    async with worker.running(product.services, product.temporal):
        await preview.resume(product.services.db, product.temporal, product.services.settings)
        assert (await site.ended(crawl))["status"] == "ready"

    assert progress["status"] == "crawling"
    assert (progress["pages"]["read"], progress["pages"]["queued"]) == (3, 1)
    assert await site.paths() == PATHS
    assert len(host.requests_to("/tea")) == 1
    history = await product.temporal.get_workflow_handle(f"preview-{crawl['id']}").fetch_history()
    assert not any(b"Oolong" in event.SerializeToString() for event in history.events)
