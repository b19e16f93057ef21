"""When a site is read again: from each of its starts, some days after that was last read."""

from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from pydantic import BaseModel

from models.tables.preview import Crawl
from tether.plumbing.db import Database, Tx
from tether.plumbing.errors import Conflict, NotFound
from tether.plumbing.settings import Settings
from tether.plumbing.shape import Shape
from tether.plumbing.tasks import for_each
from tether.preview import crawls

BEGUN_AT_ONCE = 20

# One for each tenant, so that nobody's many sites hold up another's.
_DUE = f"""
    select * from (
        select distinct on (tenant_id) * from crawls
        where repeats and coalesce(every_days, $1) > 0
            and finished_at <= now() - coalesce(every_days, $1) * interval '1 day'
        order by tenant_id, finished_at
    ) due order by finished_at limit {BEGUN_AT_ONCE}
"""


class Change(Shape):
    every_days: crawls.Days | None  # None returns to the instance's.


class Schedule(BaseModel):
    every_days: float
    next_read_at: datetime | None


def of(crawl: Crawl, settings: Settings) -> Schedule:
    days = settings.recrawl_days if crawl.every_days is None else crawl.every_days
    since = crawl.finished_at if crawl.repeats and days else None
    return Schedule(every_days=days, next_read_at=since and since + timedelta(days=days))


async def change(tx: Tx, crawl_id: UUID, wanted: Change) -> Crawl:
    """For the whole of this crawl's site."""
    await crawls.lock(tx)
    await crawls.set_interval(tx, (await crawls.get(tx, crawl_id)).site, wanted.every_days)
    return await crawls.get(tx, crawl_id)


async def begin_due(db: Database, settings: Settings) -> None:
    """Adds the rows of the crawls that are due. One that must wait is due next time too."""

    async def begin(last: Crawl) -> None:
        with suppress(Conflict, NotFound):
            async with db.tenant(last.tenant_id) as tx:
                await crawls.repeat(tx, last.id, settings)

    async with db.system() as tx:
        due = await tx.all(Crawl, _DUE, settings.recrawl_days)
    await for_each(due, begin)
