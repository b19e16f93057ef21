from datetime import datetime
from typing import Any
from uuid import UUID

from pgvector.sqlalchemy import HALFVEC
from sqlalchemy import ARRAY, BigInteger, Index, Text, UniqueConstraint, text
from sqlmodel import Field, SQLModel

from models.tables.base import TenantRow, belongs_to, created, tenant_key

# HNSW indexes one size of vector, so each is padded with zeros, which no cosine notices.
VECTOR_SIZES = (384, 768, 1024, 1536, 3072, 4000)


def _texts() -> Any:
    return Field(
        default_factory=list, sa_type=ARRAY(Text), sa_column_kwargs={"server_default": "{}"}
    )


class Library(SQLModel, table=True):
    """A tenant's documents as a whole. Whoever changes its postings holds this row's lock."""

    __tablename__ = "libraries"

    tenant_id: UUID = tenant_key()
    chunks: int = Field(sa_type=BigInteger)  # Those that are being served.
    next_number: int = Field(sa_type=BigInteger)


class Document(TenantRow, table=True):
    __tablename__ = "documents"
    __table_args__ = (
        Index(None, "tenant_id", "created_at"),
        Index(None, "tenant_id", "url", unique=True, postgresql_where=text("site is not null")),
        Index(None, "tenant_id", "status"),
        Index(None, "question", "tenant_id", postgresql_where=text("written")),
    )

    title: str
    url: str | None = None
    site: str | None = None  # Set on a crawled page.
    starts: list[str] = _texts()  # The paths from which crawls reach that page.
    written: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})  # As text.
    question: str | None = None  # The title, as `tether.knowledge.questions` files it.
    audience: list[str] = Field(sa_type=ARRAY(Text))
    status: str = "indexing"  # then ready or failed: of the newest version
    reason: str | None = None
    version: int = 1
    serving_version: int | None = None
    chunks: int = 0  # Of the version that is being served.
    warnings: list[str] = _texts()  # What could not be read of that version.
    embedding_model: str | None = None  # Set once every chunk has that model's vector.
    embed_after: datetime = created()
    updated_at: datetime = created()


class Upload(SQLModel, table=True):
    """A document's newest version as it was sent."""

    __tablename__ = "uploads"
    __table_args__ = (belongs_to("documents", "document_id"),)

    document_id: UUID = Field(primary_key=True)
    tenant_id: UUID = tenant_key()
    title: str | None
    found_title: str | None
    warnings: list[str] = _texts()
    url: str | None
    filename: str | None  # None for what was sent as text.
    content_type: str | None
    content: bytes | None  # Dropped once it is cut into chunks.
    digest: bytes


class Original(SQLModel, table=True):
    """The text of a written answer's newest version, or of the one that is being served."""

    __tablename__ = "originals"
    __table_args__ = (belongs_to("documents", "document_id"),)

    document_id: UUID = Field(primary_key=True)
    version: int = Field(primary_key=True)
    tenant_id: UUID
    text: str


class WithheldPage(SQLModel, table=True):
    """A crawled page that its owner deleted or replaced."""

    __tablename__ = "withheld_pages"

    tenant_id: UUID = tenant_key()
    site: str = Field(primary_key=True)
    path: str = Field(primary_key=True)
    document_id: UUID | None  # While that document is there, it is the replacement.
    digest: bytes | None  # Of the page as it was last read.


class Chunk(TenantRow, table=True):
    __tablename__ = "chunks"
    __table_args__ = (
        belongs_to("documents", "document_id"),
        UniqueConstraint("document_id", "version", "position"),
        Index(
            None, "tenant_id", "number", unique=True, postgresql_where=text("number is not null")
        ),
    )

    document_id: UUID
    version: int
    position: int
    number: int | None = Field(sa_type=BigInteger)  # In its library, once it is being served.
    audience: int  # A bit for each kind of owner.
    text: str
    terms: list[int] = Field(sa_type=ARRAY(BigInteger))  # Packed by `tether.knowledge.terms`.


class Postings(SQLModel, table=True):
    """The chunks of one block that hold a term. `tether.knowledge.postings` has the layout."""

    __tablename__ = "postings"

    tenant_id: UUID = tenant_key()
    term: int = Field(primary_key=True, sa_type=BigInteger)
    block: int = Field(primary_key=True)
    entries: bytes


class Embedding(SQLModel, table=True):
    __tablename__ = "embeddings"
    __table_args__ = (
        belongs_to("chunks", "chunk_id"),
        Index(None, "tenant_id", "model"),
        *(
            Index(
                f"embeddings_{size}_idx",
                text(f"(vector::halfvec({size})) halfvec_cosine_ops"),
                postgresql_using="hnsw",
                postgresql_where=text(f"size = {size}"),
            )
            for size in VECTOR_SIZES
        ),
    )

    chunk_id: UUID = Field(primary_key=True)
    tenant_id: UUID = tenant_key()
    model: str
    size: int
    vector: Any = Field(sa_type=HALFVEC)
