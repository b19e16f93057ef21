import asyncio
from datetime import datetime, timedelta

import pytest
from starlette.responses import HTMLResponse, RedirectResponse, Response

import worker
from tests.knowledge.shelf import replace
from tests.product import eventually, ok, refusal
from tether.preview import schedule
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


async def test_a_page_stays_while_some_start_leads_to_it(crawled):
    assert (await crawled.crawl("/help"))["pages"]["removed"] == 0
    assert await crawled.paths() == PATHS

    crawled.page("/", "Home", "/jam")
    crawled.page("/jam", "Quince")
    await crawled.crawl()
    assert await crawled.paths() == {"/", "/jam", "/help", "/help/returns"}


async def test_what_the_owner_deleted_or_replaced_stays_so_until_restored(crawled, tenant, host):
    site, before = crawled, await crawled.documents()
    ok(await tenant.delete(f"/v1/knowledge/{before['/help']['id']}"))
    ok(await tenant.put(f"/v1/knowledge/{before['/tea']['id']}", json={"text": "Sencha"}))
    site.page("/", "Home", "/help", "/copy", "/tea")
    site.page("/copy", "Help")
    site.page("/tea", "Oolong, now cheaper")

    crawl = await site.crawl()

    assert await site.paths() == PATHS - {"/help"}
    assert await site.search("sencha oolong") == ["Sencha"]
    assert crawl["deleted"] == ["/help"]
    assert {"url": host.url("/tea"), "reason": "You deleted or replaced it."} in crawl["left_out"]

    site.page("/", "Home", "/help", "/tea")
    await site.crawl(restore=[host.url("/help"), host.url("/tea")])
    assert await site.paths() == PATHS
    ok(await tenant.delete(f"/v1/preview/{crawl['id']}"))
    assert await site.search("sencha oolong home") == ["Sencha"]


async def test_a_page_stays_the_sites_until_a_replacement_is_served(crawled, tenant):
    site, before = crawled, await crawled.documents()
    await replace(tenant, before["/help"], text="By hand")
    for path in ("/tea", "/help"):
        await replace(tenant, before[path], text=" ")
    after = await site.documents()
    assert [after[path]["status"] for path in ("/tea", "/help")] == ["failed", "failed"]
    assert [after[path]["site"] for path in ("/tea", "/help")] == [before["/tea"]["site"], None]
    site.page("/tea", "Sencha")

    await site.crawl()

    assert await site.search("sencha oolong") == ["Sencha"]
    assert await site.search("hand") == ["By hand"]
    assert await site.paths() == PATHS


async def test_a_site_is_read_again_when_it_is_due(crawled, tether, tenant, sql):
    db, settings = tether.services.db, tether.services.settings

    async def crawls():
        return ok(await tenant.get("/v1/preview"))["crawls"]

    async def age(days):
        query = "update crawls set finished_at = now() - $2::interval where tenant_id = $1"
        await sql.execute(query, tenant.id, timedelta(days=days))

    async def crawls_after(days):
        await age(days)
        await asyncio.gather(*(schedule.begin_due(db, settings) for _ in range(3)))
        return await crawls()

    [first] = await crawls_after(6)
    finished, due = (datetime.fromisoformat(first[at]) for at in ("finished_at", "next_read_at"))
    assert (first["every_days"], due - finished) == (7, timedelta(days=7))
    path = f"/v1/preview/{first['id']}"
    assert refusal(await tenant.patch(path, json={"every_days": 0.001})) == (400, "invalid_request")
    assert ok(await tenant.patch(path, json={"every_days": 0}))["next_read_at"] is None
    assert len(await crawls_after(100)) == 1

    ok(await tenant.patch(path, json={"everyDays": 2}))
    second, first = await crawls_after(3)
    await preview.resume(db, tether.temporal, settings)

    second = await crawled.ended(second)
    assert (second["every_days"], first["next_read_at"]) == (2, None)
    assert second["next_read_at"]

    crawled.page("/tea", "Sencha")
    await age(3)
    await tether.reconcile()
    third, _, _ = await crawls()
    await preview.resume(db, tether.temporal, settings)
    await crawled.ended(third)
    assert await crawled.search("sencha") == ["Sencha"]


async def test_a_page_has_its_warnings(site, host):
    host.on("/", HTMLResponse("<p>Tea</p><p hidden>Our margin is large.</p>"))
    await site.crawl()
    [warning] = (await site.documents())["/"]["warnings"]
    assert "hides" in warning

    host.on("/", HTMLResponse("<p>Tea</p>"))
    await site.crawl()
    page = (await site.documents())["/"]
    assert (page["warnings"], page["version"]) == ([], 1)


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
