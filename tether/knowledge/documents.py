"""Adding, replacing and deleting documents. After the commit, wake the indexing workflow."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from uuid import UUID

from models.tables.knowledge import Document
from tether.knowledge import library, originals, postings, questions, withheld
from tether.knowledge.cutting import UNTITLED
from tether.knowledge.readers import BY_SUFFIX
from tether.plumbing.db import Tx
from tether.plumbing.errors import Invalid, NotFound
from tether.plumbing.paging import Page
from tether.plumbing.versions import require_version

FILE_NAME = f"({'|'.join(map(re.escape, BY_SUFFIX))})$"


@dataclass(frozen=True)
class Submission:
    """A new version. It inherits the title, URL and audience that it leaves out."""

    content: bytes
    title: str | None = None
    url: str | None = None
    audience: Sequence[str] | None = None
    filename: str | None = None  # Without one, the content is Markdown or plain text in UTF-8.
    content_type: str | None = None
    warnings: Sequence[str] = ()  # Of a page, which is read before it is sent.

    @property
    def name(self) -> str:
        """What it is called until it has been read."""
        return self.title or self.filename or UNTITLED

    @property
    def text(self) -> str | None:
        return self.content.decode() if self.filename is None else None

    @property
    def digest(self) -> bytes:
        digest = sha256(self.content)
        digest.update(f"\0{self.title}".encode())
        return digest.digest()


async def get(tx: Tx, document_id: UUID) -> Document:
    query = "select * from documents where id = $1 and tenant_id = current_tenant()"
    return _found(await tx.first(Document, query, document_id))


async def hold(tx: Tx, document_id: UUID) -> Document:
    query = "select * from documents where id = $1 and tenant_id = current_tenant()"
    return _found(await tx.first(Document, f"{query} for no key update", document_id))


def why_failed(document: Document) -> str | None:
    if document.reason and document.serving_version is not None:
        return f"{document.reason} The old version still answers."
    return document.reason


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
    document = await insert(tx, submission, site=None)
    assert document, "Only pages can collide."
    await originals.keep(tx, document, submission.text)
    return document


async def replace(
    tx: Tx, document_id: UUID, submission: Submission, if_version: str | None = None
) -> Document:
    """The old version is served until the new one is whole.

    A page becomes its owner's own at once, and is given back to its site if the new one fails.
    """
    if (await get(tx, document_id)).site:
        await library.lock(tx)
    await _take_over(tx, document_id, if_version)
    await tx.execute(
        """
        update documents set site = null,
            title = case when serving_version is null then coalesce($2, title) else title end,
            written = case when serving_version is null then $3 else written end
        where id = $1
        """,
        document_id,
        submission.title or submission.filename,
        submission.filename is None,
    )
    document = await renew(tx, document_id, submission)
    await originals.keep(tx, document, submission.text)
    return document


async def delete(tx: Tx, document_id: UUID, if_version: str | None = None) -> None:
    await library.lock(tx)
    await drop(tx, await _take_over(tx, document_id, if_version))


async def _take_over(tx: Tx, document_id: UUID, if_version: str | None) -> Document:
    """Holds the document for its owner, whose change no crawl may undo."""
    document = await hold(tx, document_id)
    require_version(document.version, if_version)
    if document.site:
        await withheld.add(tx, document)
    return document


async def renew(tx: Tx, document_id: UUID, submission: Submission) -> Document:
    """Begins the next version of a document that is held."""
    await _keep_upload(tx, document_id, submission)
    return await tx.one(
        Document,
        """
        update documents set version = version + 1, status = 'indexing', reason = null,
            audience = coalesce($2, audience), embedding_model = null, embed_after = now(),
            updated_at = now()
        where id = $1 returning *
        """,
        document_id,
        submission.audience,
    )


async def drop(tx: Tx, document: Document) -> None:
    """Lock the library first."""
    await withdraw(tx, document)
    await tx.execute("delete from documents where id = $1", document.id)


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


async def insert(tx: Tx, submission: Submission, site: str | None) -> Document | None:
    """None if it is a page that is there already."""
    document = await tx.first(
        Document,
        """
        insert into documents (
            id, tenant_id, title, url, site, audience, written, question, status, version, chunks
        ) values (gen_random_uuid(), current_tenant(), $1, $2, $3, $4, $5, $6, 'indexing', 1, 0)
        on conflict do nothing returning *
        """,
        submission.name,
        submission.url,
        site,
        submission.audience or library.EVERYONE,
        submission.filename is None and site is None,
        questions.key(submission.name),
    )
    if document:
        await _keep_upload(tx, document.id, submission)
    return document


async def _keep_upload(tx: Tx, document_id: UUID, submission: Submission) -> None:
    """A title that is a file's name is not inherited: answers would cite a file that is gone."""
    await tx.execute(
        """
        insert into uploads as old
            (document_id, tenant_id, title, url, filename, content_type, content, digest, warnings)
        values ($1, current_tenant(), $2, $3, $4, $5, $6, $7, $8)
        on conflict (document_id, tenant_id) do update
        set title = coalesce(excluded.title, case when old.title !~* $9 then old.title end),
            url = coalesce(excluded.url, old.url),
            filename = excluded.filename, content_type = excluded.content_type,
            content = excluded.content, digest = excluded.digest, warnings = excluded.warnings
        """,
        document_id,
        submission.title,
        submission.url,
        submission.filename,
        submission.content_type,
        submission.content,
        submission.digest,
        submission.warnings,
        FILE_NAME,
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
