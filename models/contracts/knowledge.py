from uuid import UUID

from pydantic import BaseModel


class IndexingInput(BaseModel, frozen=True):
    """Whose documents to index."""

    tenant_id: UUID


class Due(BaseModel, frozen=True):
    """A version of a document, and what remains to be done to it."""

    tenant_id: UUID
    document_id: UUID
    version: int
    to_cut: bool
    to_embed: bool
    to_publish: bool
