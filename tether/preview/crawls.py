"""Beginning, reading and ending crawls."""

from uuid import UUID

from pydantic import Field, StrictInt

from models.tables.preview import Crawl
from tether.knowledge import documents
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


class NewCrawl(Shape):
    url: str = Field(max_length=urls.MAX_URL_LENGTH)
    max_pages: StrictInt | None = Field(default=None, ge=1)


async def begin(tx: Tx, new: NewCrawl, settings: Settings, actor: str) -> Crawl:
    """Asking again for a crawl that is running gives that crawl."""
    url, max_pages = _checked(new, settings)
    site = urls.site_of(url)
    tenant_id = await tx.value(
        "select id from tenants where id = current_tenant() for no key update"
    )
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
    await tx.insert(crawl)
    await visits.enqueue(tx, crawl, [url], depth=0)
    await tx.execute(
        """
        delete from crawls where id in (
            select id from crawls where tenant_id = current_tenant() and site = $1
            order by created_at desc offset $2
        )
        """,
        site,
        KEPT_PER_SITE,
    )
    await audit.record(tx, actor, "crawl.started", crawl.id)
    return crawl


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


async def hold(tx: Tx, crawl_id: UUID) -> Crawl | None:
    """The crawl, locked, unless it has stopped crawling or was deleted."""
    return await tx.first(
        Crawl, "select * from crawls where id = $1 and status = 'crawling' for update", crawl_id
    )


async def unfinished(tx: Tx) -> list[Crawl]:
    return await tx.all(Crawl, "select * from crawls where finished_at is null")


async def pages(tx: Tx, site: str) -> list[str]:
    """The URLs that are in the tenant's knowledge."""
    records = await tx.records(
        "select url from documents where tenant_id = current_tenant() and site = $1 order by url",
        site,
    )
    return [record["url"] for record in records]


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
    site = (await get(tx, crawl_id)).site
    await audit.record(tx, actor, "crawl.deleted", crawl_id)
    await tx.execute("delete from crawls where tenant_id = current_tenant() and site = $1", site)
    await documents.remove_pages(tx, site=site, keep=())


async def listed(tx: Tx, page: Page) -> tuple[list[Crawl], str | None]:
    return await page.of(tx, Crawl, "select * from crawls where tenant_id = current_tenant()")
