"""Adding, replacing and deleting documents. After the commit, wake the indexing workflow."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from hashlib import sha256
from uuid import UUID

from models.tables.knowledge import Document
from tether.knowledge import library, postings
from tether.knowledge.cutting import MAX_TITLE, UNTITLED
from tether.plumbing.db import Tx
from tether.plumbing.errors import Invalid, NotFound
from tether.plumbing.paging import Page


@dataclass(frozen=True)
class Submission:
    """A new version. It inherits the title, URL and audience that it leaves out."""

    content: bytes
    title: str | None = None
    url: str | None = None
    audience: Sequence[str] | None = None
    filename: str | None = None  # Without one, the content is Markdown or plain text in UTF-8.
    content_type: str | None = None

    @property
    def digest(self) -> bytes:
        digest = sha256(self.content)
        digest.update(f"\0{self.title}".encode())
        return digest.digest()


async def get(tx: Tx, document_id: UUID) -> Document:
    query = "select * from documents where id = $1 and tenant_id = current_tenant()"
    return _found(await tx.first(Document, query, document_id))


async def chunks(tx: Tx, document: Document, page: Page) -> tuple[list[str], str | None]:
    """This page of the served version's chunks, in their order, and the next page's cursor."""
    if not re.fullmatch("[0-9]{1,9}", page.cursor or "0"):
        raise Invalid("invalid_cursor", "Pass `cursor` as `next_cursor` gave it.")
    first = int(page.cursor or 0)
    rows = await tx.records(
        "select text from chunks where document_id = $1 and version = $2 and position >= $3"
        " order by position limit $4",
        document.id,
        document.serving_version,
        first,
        page.limit + 1,
    )
    following = str(first + page.limit) if len(rows) > page.limit else None
    return [row["text"] for row in rows[: page.limit]], following


async def add(tx: Tx, submission: Submission) -> Document:
    document = await _insert(tx, submission, site=None)
    assert document, "Only pages can collide."
    return document


async def replace(tx: Tx, document_id: UUID, submission: Submission) -> Document:
    """The old version is served until the new one is whole."""
    document = await tx.first(
        Document,
        """
        update documents set version = version + 1, status = 'indexing', reason = null,
            audience = coalesce($2, audience), embedding_model = null, embed_after = now(),
            updated_at = now()
        where id = $1 and tenant_id = current_tenant() returning *
        """,
        document_id,
        submission.audience,
    )
    await _keep_upload(tx, _found(document).id, submission)
    return _found(document)


async def delete(tx: Tx, document_id: UUID) -> None:
    await library.lock(tx)
    await withdraw(tx, await get(tx, document_id))
    await tx.execute("delete from documents where id = $1", document_id)


async def withdraw(tx: Tx, document: Document) -> None:
    """Takes the version that is being served out of the keyword index. Lock the library first."""
    first = await tx.value(
        "select number from chunks where document_id = $1 and version = $2 and position = 0",
        document.id,
        document.serving_version,
    )
    if first is not None:
        await postings.remove(tx, range(first, first + document.chunks))
        await tx.execute(
            "update libraries set chunks = chunks - $1 where tenant_id = current_tenant()",
            document.chunks,
        )


async def put_page(tx: Tx, *, site: str, url: str, title: str | None, text: str) -> bool:
    """Adds or replaces a crawled page. False if it is as it was, and so needs no indexing."""
    submission = Submission(text.encode(), title=title and title[:MAX_TITLE], url=url)
    if await _insert(tx, submission, site):
        return True
    [page] = await tx.records(
        """
        update documents d set site = $1
        where tenant_id = current_tenant() and url = $2 and site is not null
        returning id, status, (select digest from uploads where document_id = d.id)
        """,
        site,
        url,
    )
    if changed := page["digest"] != submission.digest or page["status"] == "failed":
        await replace(tx, page["id"], submission)
    return bool(changed)


async def remove_pages(tx: Tx, *, site: str, keep: Collection[str]) -> int:
    """Deletes the site's pages whose URLs are not in `keep`, and counts them."""
    await library.lock(tx)
    gone = await tx.records(
        "select id from documents where tenant_id = current_tenant() and site = $1"
        " and url <> all($2)",
        site,
        list(keep),
    )
    for page in gone:
        await delete(tx, page["id"])
    return len(gone)


async def _insert(tx: Tx, submission: Submission, site: str | None) -> Document | None:
    document = await tx.first(
        Document,
        """
        insert into documents (id, tenant_id, title, url, site, audience, status, version, chunks)
        values (gen_random_uuid(), current_tenant(), $1, $2, $3, $4, 'indexing', 1, 0)
        on conflict do nothing returning *
        """,
        submission.title or submission.filename or UNTITLED,
        submission.url,
        site,
        submission.audience or library.EVERYONE,
    )
    if document:
        await _keep_upload(tx, document.id, submission)
    return document


async def _keep_upload(tx: Tx, document_id: UUID, submission: Submission) -> None:
    await tx.execute(
        """
        insert into uploads as old
            (document_id, tenant_id, title, url, filename, content_type, content, digest)
        values ($1, current_tenant(), $2, $3, $4, $5, $6, $7)
        on conflict (document_id, tenant_id) do update
        set title = coalesce(excluded.title, old.title), url = coalesce(excluded.url, old.url),
            filename = excluded.filename, content_type = excluded.content_type,
            content = excluded.content, digest = excluded.digest
        """,
        document_id,
        submission.title,
        submission.url,
        submission.filename,
        submission.content_type,
        submission.content,
        submission.digest,
    )


def _found(document: Document | None) -> Document:
    if document is None:
        raise NotFound("unknown_document", "No document has this id.")
    return document


async def listed(tx: Tx, page: Page, status: str | None) -> tuple[list[Document], str | None]:
    return await page.of(
        tx,
        Document,
        "select * from documents"
        " where tenant_id = current_tenant() and status = coalesce($1, status)",
        status,
    )
