"""Crawled pages as documents. Each knows the starts of the crawls that led to it."""

from collections.abc import Collection
from uuid import UUID

from tether.knowledge import documents, library, withheld
from tether.knowledge.cutting import MAX_TITLE
from tether.knowledge.documents import Submission
from tether.knowledge.readers import Read
from tether.plumbing.db import Tx

_OF_SITE = "tenant_id = current_tenant() and site = $1"


async def put(tx: Tx, site: str, start: str, url: str, page: Read) -> bool:
    """Adds the page, or indexes it again if it has changed. False if its owner withholds it."""
    title = (page.title or url)[:MAX_TITLE]
    submission = Submission(page.text.encode(), title, url, warnings=page.warnings)
    await library.lock(tx)
    if await withheld.has(tx, site, url, submission.digest):
        await remove(tx, site, [url])  # A copy, stored before its original was withheld.
        return False
    await documents.insert(tx, submission, site)
    [known] = await tx.records(
        """
        update documents d set site = $1, starts = array_append(array_remove(starts, $3), $3)
        where tenant_id = current_tenant() and url = $2 and site is not null
        returning id, status, (select digest from uploads where document_id = d.id)
        """,
        site,
        url,
        start,
    )
    if known["digest"] != submission.digest or known["status"] == "failed":
        await documents.renew(tx, known["id"], submission)
    else:
        await tx.execute(
            """
            with upload as (update uploads set warnings = $2 where document_id = $1)
            update documents set warnings = $2 where id = $1 and status = 'ready'
            """,
            known["id"],
            page.warnings,
        )
    return True


async def give_back(tx: Tx, document_id: UUID) -> None:
    """Returns a page to its site when its replacement has failed. Lock the library first.

    A page keeps its starts until a replacement is served, which tells it from the owner's own.
    """
    await tx.execute(
        """
        with released as (
            delete from withheld_pages w where tenant_id = current_tenant() and document_id = $1
                and exists (select from documents where id = $1 and starts <> '{}')
                and exists (select from crawls where tenant_id = w.tenant_id and site = w.site)
            returning site, digest
        ), upload as (
            update uploads u set digest = coalesce(released.digest, u.digest)
            from released where document_id = $1
        )
        update documents set site = released.site, written = false, audience = $2
        from released where id = $1
        """,
        document_id,
        library.EVERYONE,
    )


async def urls(tx: Tx, site: str, start: str | None = None) -> list[str]:
    """Of all the site's pages, or of those that one start led to."""
    rows = await tx.records(
        f"select url from documents where {_OF_SITE}"
        " and ($2::text is null or $2 = any(starts)) order by url",
        site,
        start,
    )
    return [row["url"] for row in rows]


async def unlink(tx: Tx, site: str, start: str, *, but: Collection[str]) -> list[str]:
    """The start leads to no other page now. Gives the URLs that this leaves with no start."""
    await library.lock(tx)
    rows = await tx.records(
        f"update documents set starts = array_remove(starts, $2) where {_OF_SITE}"
        " and $2 = any(starts) and url <> all($3) returning url, starts",
        site,
        start,
        list(but),
    )
    return [row["url"] for row in rows if not row["starts"]]


async def remove(tx: Tx, site: str, gone: Collection[str]) -> int:
    """Deletes the pages at these URLs, and counts them."""
    await library.lock(tx)
    query = f"select id from documents where {_OF_SITE} and url = any($2)"
    rows = await tx.records(query, site, list(gone))
    for row in rows:
        await documents.drop(tx, await documents.get(tx, row["id"]))
    return len(rows)
