"""Crawls a site and sees its pages indexed. Progress is in Postgres; history holds two ids."""

from collections.abc import Awaitable, Callable
from datetime import timedelta

from temporalio import workflow
from temporalio.client import Client
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.preview import PreviewActivities
    from models.contracts.preview import CrawlInput
    from models.tables.preview import Crawl
    from tether.plumbing.db import Database
    from tether.plumbing.settings import Settings
    from tether.preview import crawls
    from workflows.client import start

STEP_TIMEOUT = timedelta(hours=2)
HEARTBEAT_TIMEOUT = timedelta(seconds=10)
RETRIES = RetryPolicy(maximum_attempts=10, maximum_interval=timedelta(seconds=30))


@workflow.defn(name="Preview")
class Preview:
    @workflow.run
    async def run(self, input: CrawlInput) -> None:
        try:
            await _step(PreviewActivities.crawl_site, input)
            await _step(PreviewActivities.finish_crawl, input)
        except ActivityError:
            await workflow.execute_activity_method(
                PreviewActivities.give_up_on_crawl, input, start_to_close_timeout=HEARTBEAT_TIMEOUT
            )


async def _step(
    step: Callable[[PreviewActivities, CrawlInput], Awaitable[None]], input: CrawlInput
) -> None:
    await workflow.execute_activity_method(
        step,
        input,
        start_to_close_timeout=STEP_TIMEOUT,
        heartbeat_timeout=HEARTBEAT_TIMEOUT,
        retry_policy=RETRIES,
    )


async def launch(temporal: Client, settings: Settings, crawl: Crawl) -> None:
    await start(
        temporal,
        settings,
        Preview.run,
        CrawlInput(tenant_id=crawl.tenant_id, crawl_id=crawl.id),
        workflow_id=f"preview-{crawl.id}",
        tenant_id=crawl.tenant_id,
    )


async def resume(db: Database, temporal: Client, settings: Settings) -> None:
    async with db.system() as tx:
        unfinished = await crawls.unfinished(tx)
    for crawl in unfinished:
        await launch(temporal, settings, crawl)
