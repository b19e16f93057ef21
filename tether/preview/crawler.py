"""Works through a crawl's queue, then removes the pages that the site no longer has."""

import asyncio
from collections import Counter
from datetime import timedelta
from uuid import UUID

from models.tables.base import now
from models.tables.preview import Crawl, Visit
from tether.knowledge import pages
from tether.plumbing.db import Database, Tx
from tether.plumbing.http import Http
from tether.plumbing.settings import Settings
from tether.preview import crawls, visits
from tether.preview.fetcher import Fetcher, NoRobots

AT_ONCE = 4
LONGEST_CRAWL = timedelta(hours=1)
# Redirects, duplicates and dead links are not pages, but a site can make them without end.
REQUESTS_PER_PAGE = 3
SPARE_REQUESTS = 50


async def run(
    db: Database, http: Http, settings: Settings, tenant_id: UUID, crawl_id: UUID
) -> None:
    """Goes on from wherever an earlier attempt stopped."""
    async with db.tenant(tenant_id) as tx:
        if not (crawl := await crawls.hold(tx, crawl_id)):
            return None
    fetcher = Fetcher(http, settings, crawl.site)
    try:
        sitemaps, delay = await fetcher.sitemaps(crawl.url), await fetcher.delay(crawl.url)
    except NoRobots as error:
        async with db.tenant(tenant_id) as tx:
            return await crawls.finish(tx, crawl_id, failure=str(error))
    async with db.tenant(tenant_id) as tx:
        if await crawls.hold(tx, crawl_id):
            await visits.enqueue(tx, crawl, sitemaps, depth=1, is_sitemap=True)

    while True:
        async with db.tenant(tenant_id) as tx:
            batch = await _advance(tx, crawl_id, settings, 1 if delay else AT_ONCE)
        if not batch:
            return None
        await asyncio.sleep(delay)
        findings = await asyncio.gather(*map(fetcher.visit, batch))
        async with db.tenant(tenant_id) as tx:
            if await crawls.hold(tx, crawl_id):
                # In the queue's order, so that every crawl keeps the same one of two duplicates.
                for visit, (found, size) in zip(batch, findings, strict=True):
                    await visits.record(tx, crawl, visit, found, size)


async def _advance(tx: Tx, crawl_id: UUID, settings: Settings, at_once: int) -> list[Visit]:
    """The next addresses to fetch. When there are none, it concludes the crawl."""
    if not (crawl := await crawls.hold(tx, crawl_id)):
        return []
    tally = await visits.tally(tx, crawl.id)
    if not tally["queued"] and await _has_blind_spots(tx, crawl, tally):
        known = await pages.urls(tx, crawl.site, visits.start_of(crawl))
        await visits.enqueue(tx, crawl, known, depth=1)
        tally = await visits.tally(tx, crawl.id)
    limit = _limit_reached(crawl, tally, settings) if tally["queued"] else None
    if tally["queued"] and not limit:
        return await visits.upcoming(tx, crawl, min(at_once, crawl.max_pages - tally["read"]))
    if _seen(tally):
        await _prune(tx, crawl, tally, limit)
    else:
        await crawls.finish(tx, crawl.id, failure=await _why_nothing_was_read(tx, crawl))
    return []


async def _has_blind_spots(tx: Tx, crawl: Crawl, tally: Counter[str]) -> bool:
    """Whether pages may have been missed that the site still has, and so should be asked for."""
    is_partial = _seen(tally) > 1 and bool(await visits.with_outcome(tx, crawl, "failed"))
    return is_partial or _may_be_closed(tally)


def _may_be_closed(tally: Counter[str]) -> bool:
    """A site under maintenance shows one page, at every address."""
    return _seen(tally) == 1


def _seen(tally: Counter[str]) -> int:
    return tally["read"] + tally["withheld"]


def _limit_reached(crawl: Crawl, tally: Counter[str], settings: Settings) -> str | None:
    requests = tally.total() - tally["queued"]
    reached = {
        "pages": tally["read"] >= crawl.max_pages,
        "bytes": crawl.bytes_read >= settings.max_crawl_bytes,
        "requests": requests >= crawl.max_pages * REQUESTS_PER_PAGE + SPARE_REQUESTS,
        "time": now() - crawl.created_at >= LONGEST_CRAWL,
    }
    return next((limit for limit in reached if reached[limit]), None)


async def _prune(tx: Tx, crawl: Crawl, tally: Counter[str], limit: str | None) -> None:
    """Removes what it saw to be gone, and if it saw all, what no start leads to any longer."""

    async def urls(*outcomes: str) -> list[str]:
        return [visit.url for visit in await visits.with_outcome(tx, crawl, *outcomes)]

    gone = await urls("gone", "skipped")
    if not _may_be_closed(tally):
        gone += await urls("duplicate", "moved")
        if not limit:
            reached = await urls("read", "failed", "withheld")
            gone += await pages.unlink(tx, crawl.site, visits.start_of(crawl), but=reached)
    await tx.execute(
        "update crawls set status = 'indexing', repeats = true, stopped_by = $2, removed = $3"
        " where id = $1",
        crawl.id,
        limit,
        await pages.remove(tx, crawl.site, gone),
    )


async def _why_nothing_was_read(tx: Tx, crawl: Crawl) -> str:
    tried = await visits.with_outcome(tx, crawl, "failed", "gone", "skipped", "moved")
    first = " ".join(f"{visit.url}: {visit.reason}" for visit in tried if visit.depth == 0)
    return f"No page could be read. {first}"[:1_000].strip()
