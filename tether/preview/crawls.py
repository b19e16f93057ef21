"""Beginning, reading and ending crawls."""

from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, Field, StrictInt

from models.tables.preview import Crawl
from tether.knowledge import pages, withheld
from tether.plumbing.addresses import check_url
from tether.plumbing.db import Tx
from tether.plumbing.errors import Conflict, Invalid, NotFound
from tether.plumbing.paging import Page
from tether.plumbing.settings import Settings
from tether.plumbing.shape import Shape
from tether.preview import urls, visits
from tether.tenancy import audit

DEFAULT_PAGES = 100
MAX_RUNNING = 5
KEPT_PER_SITE = 10
SHORTEST_DAYS = 0.04  # About an hour.


def _not_too_often(days: float) -> float:
    if 0 < days < SHORTEST_DAYS:
        raise ValueError(f"it is under {SHORTEST_DAYS}, about an hour; use more, or 0 for never")
    return days


Days = Annotated[float, Field(strict=True, ge=0, le=365), AfterValidator(_not_too_often)]


class NewCrawl(Shape):
    url: str = Field(max_length=urls.MAX_URL_LENGTH)
    max_pages: StrictInt | None = Field(default=None, ge=1)
    every_days: Days | None = None  # Left out, the site keeps its schedule.
    restore: list[str] = Field(default=[], max_length=1_000)  # Deleted pages, to be read again.


async def begin(tx: Tx, new: NewCrawl, settings: Settings, actor: str) -> Crawl:
    """Asking again for a crawl that is running gives that crawl."""
    url, max_pages = _checked(new, settings)
    crawl = await _begin(tx, url, max_pages, actor)
    if new.every_days is not None:
        await set_interval(tx, crawl.site, new.every_days)
    await withheld.restore(tx, crawl.site, [withheld.path_of(page) for page in new.restore])
    return await get(tx, crawl.id)


async def repeat(tx: Tx, crawl_id: UUID, settings: Settings) -> None:
    """Unless another crawl from its start has begun since."""
    await lock(tx)
    if (last := await get(tx, crawl_id)).repeats:
        await _begin(tx, last.url, min(last.max_pages, settings.max_crawl_pages), "tether")


async def lock(tx: Tx) -> UUID:
    """Taken before a crawl is added or deleted, or a schedule changed. Gives the tenant's id."""
    query = "select id from tenants where id = current_tenant() for no key update"
    tenant_id: UUID = await tx.value(query)
    return tenant_id


async def set_interval(tx: Tx, site: str, days: float | None) -> None:
    query = "update crawls set every_days = $2 where tenant_id = current_tenant() and site = $1"
    await tx.execute(query, site, days)


async def _begin(tx: Tx, url: str, max_pages: int, actor: str) -> Crawl:
    tenant_id, site = await lock(tx), urls.site_of(url)
    running = await tx.all(
        Crawl, "select * from crawls where tenant_id = current_tenant() and status = 'crawling'"
    )
    for crawl in running:
        if (crawl.url, crawl.max_pages) == (url, max_pages):
            return crawl
        if crawl.site == site:
            raise Conflict("already_crawling", f"Crawl {crawl.id} is on this site. Wait for it.")
    if len(running) >= MAX_RUNNING:
        raise Conflict("too_many_crawls", f"{MAX_RUNNING} crawls are running. Wait for one to end.")
    crawl = Crawl(tenant_id=tenant_id, url=url, site=site, max_pages=max_pages)
    await _succeed(tx, crawl)
    await tx.insert(crawl)
    await visits.enqueue(tx, crawl, [url], depth=0)
    await audit.record(tx, actor, "crawl.started", crawl.id)
    return crawl


async def _succeed(tx: Tx, new: Crawl) -> None:
    """Takes over the schedule from the site's earlier crawls, and deletes the oldest of them."""
    earlier, start = await of_site(tx, new.site), visits.start_of(new)
    repeated = [each.id for each in earlier if each.repeats and visits.start_of(each) == start]
    new.repeats, new.every_days = bool(repeated), earlier[0].every_days if earlier else None
    await tx.execute("update crawls set repeats = false where id = any($1)", repeated)
    oldest = [each.id for each in earlier[KEPT_PER_SITE - 1 :]]
    await tx.execute("delete from crawls where id = any($1) and not repeats", oldest)


def _checked(new: NewCrawl, settings: Settings) -> tuple[str, int]:
    check_url(new.url.strip(), allow_private=settings.allow_private_hosts)
    url, most = urls.normal(new.url.strip()), settings.max_crawl_pages
    if len(url) > urls.MAX_URL_LENGTH:
        raise Invalid("invalid_url", f"The URL is over {urls.MAX_URL_LENGTH:,} characters encoded.")
    if (new.max_pages or 0) > most:
        raise Invalid("too_many_pages", f"`max_pages` is over the limit of {most:,}. Lower it.")
    return url, new.max_pages or min(DEFAULT_PAGES, most)


async def get(tx: Tx, crawl_id: UUID) -> Crawl:
    crawl = await tx.first(Crawl, "select * from crawls where id = $1", crawl_id)
    if crawl is None:
        raise NotFound("unknown_crawl", "No crawl has this id.")
    return crawl


async def of_site(tx: Tx, site: str) -> list[Crawl]:
    """Newest first."""
    query = "select * from crawls where tenant_id = current_tenant() and site = $1"
    return await tx.all(Crawl, f"{query} order by created_at desc", site)


async def hold(tx: Tx, crawl_id: UUID) -> Crawl | None:
    """The crawl, locked, unless it has stopped crawling or was deleted."""
    return await tx.first(
        Crawl, "select * from crawls where id = $1 and status = 'crawling' for update", crawl_id
    )


async def unfinished(tx: Tx) -> list[Crawl]:
    return await tx.all(Crawl, "select * from crawls where finished_at is null")


async def is_indexing(tx: Tx, crawl_id: UUID) -> bool:
    found = await tx.value(
        "select true from crawls join documents using (tenant_id, site)"
        " where crawls.id = $1 and finished_at is null and documents.status = 'indexing' limit 1",
        crawl_id,
    )
    return bool(found)


async def finish(tx: Tx, crawl_id: UUID, *, failure: str | None = None) -> None:
    await tx.execute(
        "update crawls set status = $2, reason = $3, finished_at = now()"
        " where id = $1 and finished_at is null",
        crawl_id,
        "failed" if failure else "ready",
        failure,
    )
    await tx.execute("delete from crawl_visits where crawl_id = $1 and outcome is null", crawl_id)


async def forget_site(tx: Tx, crawl_id: UUID, actor: str) -> None:
    """Deletes the site's pages and its crawls, which stops one that is running."""
    await lock(tx)
    site = (await get(tx, crawl_id)).site
    await audit.record(tx, actor, "crawl.deleted", crawl_id)
    await tx.execute("delete from crawls where tenant_id = current_tenant() and site = $1", site)
    await pages.remove(tx, site, await pages.urls(tx, site))
    await withheld.restore(tx, site, await withheld.deleted(tx, site))


async def forget_start(tx: Tx, crawl_id: UUID, actor: str) -> None:
    """Deletes the crawls from its start, and the pages to which no other start leads."""
    await lock(tx)
    crawl = await get(tx, crawl_id)
    start, kept = visits.start_of(crawl), await of_site(tx, crawl.site)
    its_own = [each.id for each in kept if visits.start_of(each) == start]
    if len(its_own) == len(kept):
        return await forget_site(tx, crawl_id, actor)
    await audit.record(tx, actor, "crawl.start_deleted", crawl_id)
    await tx.execute("delete from crawls where id = any($1)", its_own)
    await pages.remove(tx, crawl.site, await pages.unlink(tx, crawl.site, start, but=()))
    return None


async def listed(tx: Tx, page: Page) -> tuple[list[Crawl], str | None]:
    return await page.of(tx, Crawl, "select * from crawls where tenant_id = current_tenant()")
