import asyncio
from dataclasses import dataclass

from temporalio import activity
from temporalio.client import Client

from activities import indexing
from models.contracts.preview import CrawlInput
from tether.plumbing.db import Database
from tether.plumbing.http import Http
from tether.plumbing.settings import Settings
from tether.preview import crawler, crawls

POLL_SECONDS = 0.25


@dataclass(frozen=True)
class PreviewActivities:
    db: Database
    http: Http
    temporal: Client
    settings: Settings

    @activity.defn
    async def crawl_site(self, input: CrawlInput) -> None:
        await crawler.run(self.db, self.http, self.settings, input.tenant_id, input.crawl_id)

    @activity.defn
    async def finish_crawl(self, input: CrawlInput) -> None:
        """Waits until the pages can be searched."""
        await indexing.wake(self.temporal, self.settings, input.tenant_id)
        while True:
            async with self.db.tenant(input.tenant_id) as tx:
                if not await crawls.is_indexing(tx, input.crawl_id):
                    return await crawls.finish(tx, input.crawl_id)
            await asyncio.sleep(POLL_SECONDS)

    @activity.defn
    async def give_up_on_crawl(self, input: CrawlInput) -> None:
        async with self.db.tenant(input.tenant_id) as tx:
            await crawls.finish(tx, input.crawl_id, failure="Tether could not finish. Crawl again.")
