"""A crawl's queue and what came of it. It is all in Postgres, so any worker can go on from it."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from uuid import UUID

from models.tables.preview import Crawl, Visit
from tether.knowledge import pages, withheld
from tether.plumbing.db import Tx
from tether.preview.findings import Finding
from tether.preview.urls import other_spelling, without_last_slash

MAX_QUEUE = 20_000
WITHHELD = "You deleted or replaced it."


def start_of(crawl: Crawl) -> str:
    return without_last_slash(withheld.path_of(crawl.url))


async def enqueue(
    tx: Tx, crawl: Crawl, urls: Sequence[str], depth: int, *, is_sitemap: bool = False
) -> None:
    """Adds those that are new to this crawl."""
    if not urls:
        return
    await tx.execute(
        """
        insert into crawl_visits (crawl_id, url, tenant_id, is_sitemap, depth, position)
        select $1, url, current_tenant(), $3, $4, known + place
        from unnest($2::text[]) with ordinality found (url, place),
            (select count(*) as known from crawl_visits where crawl_id = $1) queue
        where known < $5 on conflict do nothing
        """,
        crawl.id,
        urls,
        is_sitemap,
        depth,
        MAX_QUEUE,
    )


async def upcoming(tx: Tx, crawl: Crawl, count: int) -> list[Visit]:
    """Those nearest the first page: it links to what a business most wants known."""
    return await tx.all(
        Visit,
        "select * from crawl_visits where crawl_id = $1 and outcome is null"
        " order by depth, position, url limit $2",
        crawl.id,
        count,
    )


async def record(tx: Tx, crawl: Crawl, visit: Visit, found: Finding, size: int) -> None:
    """Hold the crawl first. An attempt that outlived its successor records nothing twice."""
    query = "select outcome from crawl_visits where crawl_id = $1 and url = $2"
    if await tx.value(query, crawl.id, visit.url):
        return
    outcome, reason, digest = found.outcome, found.reason, None
    if found.page:
        digest = sha256(found.page.text.encode()).digest()
        if await _has_original(tx, crawl, digest, found.canonical):
            outcome, digest = "duplicate", None
        elif not await pages.put(tx, crawl.site, start_of(crawl), visit.url, found.page):
            outcome, reason = "withheld", WITHHELD
    await tx.execute(
        "update crawl_visits set outcome = $3, reason = $4, digest = $5"
        " where crawl_id = $1 and url = $2",
        crawl.id,
        visit.url,
        outcome,
        reason,
        digest,
    )
    await tx.execute("update crawls set bytes_read = bytes_read + $2 where id = $1", crawl.id, size)
    depth = visit.depth + (outcome != "moved")
    await enqueue(tx, crawl, found.links, depth)
    await enqueue(tx, crawl, found.sitemaps, depth, is_sitemap=True)
    if visit.url == crawl.url and outcome == "gone":  # A site may know only the other.
        await enqueue(tx, crawl, [other_spelling(crawl.url)], depth)


async def _has_original(tx: Tx, crawl: Crawl, digest: bytes, canonical: str | None) -> bool:
    found = await tx.value(
        "select true from crawl_visits where crawl_id = $1 and outcome in ('read', 'withheld')"
        " and (digest = $2 or url = $3) limit 1",
        crawl.id,
        digest,
        canonical,
    )
    return bool(found)


async def tally(tx: Tx, crawl_id: UUID) -> Counter[str]:
    """The pages by outcome, or `queued`. A sitemap that was fetched counts as `sitemap`."""
    records = await tx.records(
        """
        select case when outcome is null then 'queued' when is_sitemap then 'sitemap'
            else outcome end as kind, count(*)
        from crawl_visits where crawl_id = $1 group by 1
        """,
        crawl_id,
    )
    return Counter({record["kind"]: record["count"] for record in records})


async def last_to_reach(tx: Tx, crawls: list[Crawl], paths: list[str]) -> dict[str, Crawl]:
    """By path, for those that any of these crawls found a page at. Give the newest crawl first."""
    if not paths:
        return {}
    records = await tx.records(
        """
        select path, min(array_position($1::uuid[], crawl_id)) as place
        from crawl_visits, regexp_replace(url, '^https?://[^/]*', '') path
        where crawl_id = any($1) and outcome in ('read', 'withheld') and path = any($2)
        group by path
        """,
        [crawl.id for crawl in crawls],
        paths,
    )
    return {path: crawls[place - 1] for path, place in records}


async def with_outcome(tx: Tx, crawl: Crawl, *outcomes: str) -> list[Visit]:
    return await tx.all(
        Visit,
        "select * from crawl_visits where crawl_id = $1 and outcome = any($2)"
        " order by depth, position, url",
        crawl.id,
        outcomes,
    )
