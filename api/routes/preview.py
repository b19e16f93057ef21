from datetime import datetime
from typing import Literal
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel

from api.auth import MayManage
from api.context import Paged, Shared, Temporal
from models.tables.preview import Crawl
from tether.knowledge import withheld
from tether.plumbing.db import Tx
from tether.plumbing.settings import Settings
from tether.preview import crawls, schedule, sites, visits
from workflows import preview

router = APIRouter(prefix="/v1/preview", tags=["preview"])

MAX_LEFT_OUT = 100


class Pages(BaseModel):
    read: int
    queued: int
    duplicate: int
    skipped: int
    failed: int
    removed: int


class CrawlView(BaseModel):
    id: UUID
    status: Literal["crawling", "indexing", "ready", "failed"]
    reason: str | None
    url: str
    site: str
    start: str
    max_pages: int
    pages: Pages
    bytes_read: int
    stopped_by: Literal["pages", "bytes", "requests", "time"] | None
    created_at: datetime
    finished_at: datetime | None
    every_days: float
    next_read_at: datetime | None


class LeftOut(BaseModel):
    url: str
    reason: str | None


class CrawlDetail(CrawlView):
    left_out: list[LeftOut]
    deleted: list[str]


class Crawls(BaseModel):
    crawls: list[CrawlView]
    next_cursor: str | None


class SiteView(BaseModel):
    site: str
    pages: int
    every_days: float
    starts: list[CrawlView]
    deleted: list[sites.Deleted]


class Sites(BaseModel):
    sites: list[SiteView]
    next_cursor: str | None


async def _view(tx: Tx, crawl: Crawl, settings: Settings) -> CrawlView:
    tally = await visits.tally(tx, crawl.id)
    pages = Pages(
        read=tally["read"],
        queued=tally["queued"],
        duplicate=tally["duplicate"],
        skipped=tally["skipped"] + tally["gone"] + tally["withheld"],
        failed=tally["failed"],
        removed=crawl.removed,
    )
    known = vars(crawl) | vars(schedule.of(crawl, settings))
    return CrawlView(**known, start=visits.start_of(crawl), pages=pages)


async def _site_view(tx: Tx, site: sites.Site, settings: Settings) -> SiteView:
    starts = [await _view(tx, crawl, settings) for crawl in site.starts]
    return SiteView(
        site=site.name,
        pages=site.pages,
        every_days=starts[0].every_days,
        starts=starts,
        deleted=site.deleted,
    )


@router.post("", status_code=202)
async def start_crawl(
    body: crawls.NewCrawl, caller: MayManage, services: Shared, temporal: Temporal
) -> CrawlView:
    async with services.db.tenant(caller.tenant.id) as tx:
        crawl = await crawls.begin(tx, body, services.settings, caller.actor)
        view = await _view(tx, crawl, services.settings)
    await preview.launch(temporal, services.settings, crawl)
    return view


@router.get("")
async def list_crawls(caller: MayManage, services: Shared, page: Paged) -> Crawls:
    async with services.db.tenant(caller.tenant.id) as tx:
        rows, cursor = await crawls.listed(tx, page)
        views = [await _view(tx, row, services.settings) for row in rows]
        return Crawls(crawls=views, next_cursor=cursor)


@router.get("/sites")
async def list_sites(caller: MayManage, services: Shared, page: Paged) -> Sites:
    async with services.db.tenant(caller.tenant.id) as tx:
        found, cursor = await sites.listed(tx, page)
        views = [await _site_view(tx, site, services.settings) for site in found]
        return Sites(sites=views, next_cursor=cursor)


@router.get("/{crawl_id}")
async def read_crawl(crawl_id: UUID, caller: MayManage, services: Shared) -> CrawlDetail:
    async with services.db.tenant(caller.tenant.id) as tx:
        crawl = await crawls.get(tx, crawl_id)
        missed = await visits.with_outcome(tx, crawl, "skipped", "gone", "failed", "withheld")
        left_out = [LeftOut(url=v.url, reason=v.reason) for v in missed if not v.is_sitemap]
        return CrawlDetail(
            **vars(await _view(tx, crawl, services.settings)),
            left_out=left_out[:MAX_LEFT_OUT],
            deleted=await withheld.deleted(tx, crawl.site),
        )


@router.patch("/{crawl_id}")
async def schedule_site(
    crawl_id: UUID, body: schedule.Change, caller: MayManage, services: Shared
) -> CrawlView:
    async with services.db.tenant(caller.tenant.id) as tx:
        return await _view(tx, await schedule.change(tx, crawl_id, body), services.settings)


@router.delete("/{crawl_id}", status_code=204)
async def delete_crawled_site(
    crawl_id: UUID, caller: MayManage, services: Shared, only: Literal["start"] | None = None
) -> None:
    forget = crawls.forget_start if only else crawls.forget_site
    async with services.db.tenant(caller.tenant.id) as tx:
        await forget(tx, crawl_id, caller.actor)
