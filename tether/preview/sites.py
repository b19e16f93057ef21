"""A site as its crawls have left it."""

from dataclasses import dataclass

from models.tables.preview import Crawl
from tether.knowledge import pages, withheld
from tether.plumbing.db import Tx
from tether.plumbing.paging import Page
from tether.preview import crawls, visits


@dataclass(frozen=True)
class Deleted:
    path: str
    start: str  # The one to read, to have the page again.


@dataclass(frozen=True)
class Site:
    name: str
    pages: int
    starts: list[Crawl]  # The newest from each.
    deleted: list[Deleted]


async def listed(tx: Tx, page: Page) -> tuple[list[Site], str | None]:
    oldest, cursor = await page.of(
        tx,
        Crawl,
        "select distinct on (site) * from crawls where tenant_id = current_tenant()"
        " order by site, created_at",
    )
    found = [(crawl.site, await crawls.of_site(tx, crawl.site)) for crawl in oldest]
    return [await _site(tx, name, kept) for name, kept in found if kept], cursor


async def _site(tx: Tx, name: str, kept: list[Crawl]) -> Site:
    newest = {visits.start_of(crawl): crawl for crawl in reversed(kept)}
    starts = [newest[start] for start in sorted(newest)]
    paths = await withheld.deleted(tx, name)
    reached = await visits.last_to_reach(tx, kept, paths)
    widest = next((crawl for crawl in starts if crawl.repeats), starts[0])
    deleted = [Deleted(path, visits.start_of(reached.get(path, widest))) for path in paths]
    return Site(name, len(await pages.urls(tx, name)), starts, deleted)
