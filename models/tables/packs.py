from datetime import datetime

from sqlalchemy import ARRAY, Index, Text, UniqueConstraint
from sqlmodel import Field

from models.tables.base import TenantRow


class PackVersion(TenantRow, table=True):
    __tablename__ = "packs"
    __table_args__ = (UniqueConstraint("tenant_id", "version"),)

    version: int
    body: str  # JSON as text, because jsonb would reorder the lexicon.


class Suggestion(TenantRow, table=True):
    __tablename__ = "pack_suggestions"
    __table_args__ = (Index(None, "tenant_id", "status", "created_at"),)

    lexicon: str  # JSON as text, likewise.
    source: str | None = None
    status: str = "pending"  # then accepted or dismissed
    decided_at: datetime | None = None
    added_domains: list[str] | None = Field(default=None, sa_type=ARRAY(Text))
