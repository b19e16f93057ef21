from datetime import datetime
from uuid import UUID

from sqlalchemy import ARRAY, Index, Text, UniqueConstraint
from sqlmodel import Field, SQLModel

from models.tables.base import TenantRow, belongs_to


class Section(TenantRow, table=True):
    """Something to fetch from the host before a turn. Never changed, only replaced."""

    __tablename__ = "context_sections"
    __table_args__ = (UniqueConstraint("tenant_id", "position"),)

    position: int
    name: str
    url: str
    ttl_seconds: float
    audience: list[str] = Field(sa_type=ARRAY(Text))


class CachedSection(SQLModel, table=True):
    """What the host said for one owner. Unlogged, so it reaches neither the WAL nor a replica."""

    __tablename__ = "context_cache"
    __table_args__ = (
        belongs_to("context_sections", "section_id"),
        Index(None, "expires_at"),
        {"prefixes": ["UNLOGGED"]},
    )

    section_id: UUID = Field(primary_key=True)
    owner_kind: str = Field(primary_key=True)
    owner_id: str = Field(primary_key=True)
    tenant_id: UUID
    content: str
    expires_at: datetime
