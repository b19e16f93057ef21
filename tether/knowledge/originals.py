"""A written answer as it was written, so that its owner can edit it."""

from dataclasses import dataclass
from uuid import UUID

from models.tables.knowledge import Document
from tether.knowledge import sections
from tether.plumbing.db import Tx
from tether.plumbing.errors import NotFound


@dataclass(frozen=True)
class Written:
    version: int  # The document's newest, for an edit to name.
    title: str
    text: str
    audience: list[str]


async def keep(tx: Tx, document: Document, text: str | None) -> None:
    """That of a new version, beside that of the one that is being served."""
    await keep_only(tx, document.id, document.serving_version)
    if text is not None:
        await tx.execute(
            "insert into originals (document_id, version, tenant_id, text)"
            " values ($1, $2, current_tenant(), $3)",
            document.id,
            document.version,
            text,
        )


async def keep_only(tx: Tx, document_id: UUID, version: int | None) -> None:
    query = "delete from originals where document_id = $1 and version is distinct from $2"
    await tx.execute(query, document_id, version)


async def of(tx: Tx, document: Document) -> Written:
    """The newest text, unless it has failed and an older one still answers. Hold the document."""
    if not document.written:
        raise NotFound(
            "not_written", "This is a file or a page, so it has no text to edit. Replace it."
        )
    is_served = document.status != "indexing" and document.serving_version is not None
    text = await tx.value(
        "select text from originals where document_id = $1 and version <= $2"
        " order by version desc limit 1",
        document.id,
        document.serving_version if is_served else document.version,
    )
    given = await tx.value("select title from uploads where document_id = $1", document.id)
    title = document.title if is_served else given or document.title
    text = await _pieced_together(tx, document) if text is None else text
    return Written(document.version, title, text, document.audience)


async def _pieced_together(tx: Tx, document: Document) -> str:
    """Earlier releases kept only the chunks."""
    chunks = await tx.records(
        "select text from chunks where document_id = $1 and version = $2 order by position",
        document.id,
        document.serving_version,
    )
    return sections.joined(chunk["text"] for chunk in chunks)
