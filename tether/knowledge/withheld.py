"""The crawled pages that their owner deleted or replaced, which no crawl may bring back."""

import re
from collections.abc import Collection

from models.tables.knowledge import Document
from tether.plumbing.db import Tx

_OF_SITE = "from withheld_pages w where tenant_id = current_tenant() and site = $1"
_IS_DELETED = "not exists (select from documents where id = w.document_id)"


def path_of(url: str) -> str:
    """What names a page within its site, over http and https, with `www.` and without."""
    return re.sub("^https?://[^/]*", "", url)


async def add(tx: Tx, page: Document) -> None:
    """Lock the library first, as a crawl does before it asks `has`."""
    await tx.execute(
        """
        insert into withheld_pages (tenant_id, site, path, document_id, digest)
        select tenant_id, $2, $3, document_id, digest from uploads where document_id = $1
        on conflict do nothing
        """,
        page.id,
        page.site,
        path_of(page.url or ""),
    )


async def has(tx: Tx, site: str, url: str, digest: bytes) -> bool:
    """By its address, or by its text, which a site may show at several."""
    query = f"select true {_OF_SITE} and (path = $2 or digest = $3) limit 1"
    return bool(await tx.value(query, site, path_of(url), digest))


async def deleted(tx: Tx, site: str) -> list[str]:
    """The paths of those that have no replacement."""
    rows = await tx.records(f"select path {_OF_SITE} and {_IS_DELETED} order by path", site)
    return [row["path"] for row in rows]


async def restore(tx: Tx, site: str, paths: Collection[str]) -> None:
    """Lets crawls read these again. A page stays withheld while its replacement is there."""
    await tx.execute(f"delete {_OF_SITE} and path = any($2) and {_IS_DELETED}", site, list(paths))
