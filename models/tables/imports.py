from datetime import datetime
from uuid import UUID

from sqlalchemy import UniqueConstraint
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from models.tables.base import TenantRow, created, tenant_key


class LastImport(SQLModel, table=True):
    """What a source last gave. Where the catalog differs from it, the tenant has made an edit."""

    __tablename__ = "imports"

    tenant_id: UUID = tenant_key()
    source: str = Field(primary_key=True)
    title: str
    url: str
    tools: str  # JSON as text, as in `catalogs`.
    created_at: datetime = created()


class StoredCredential(TenantRow, table=True):
    __tablename__ = "credentials"
    __table_args__ = (UniqueConstraint("tenant_id", "url"),)

    url: str
    type: str
    header: str | None = None  # The one that it is sent in.
    settings: dict[str, str] | None = Field(default=None, sa_type=JSONB)  # What is no secret.
    sealed: bytes
    # An OAuth client's token, sealed too, and the lease of the call that is fetching the next.
    token: bytes | None = None
    token_until: datetime | None = None
    renewing_until: datetime | None = None
