from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import ARRAY, Index, Text
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from models.tables.base import TenantRow, created, tenant_key


class Tenant(SQLModel, table=True):
    __tablename__ = "tenants"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    name: str
    plan: str
    limits: dict[str, Any] = Field(sa_type=JSONB)
    allowed_origins: list[str] = Field(sa_type=ARRAY(Text))
    signing_secret: str = Field(repr=False)
    opening_hours: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
    own_model: dict[str, Any] | None = Field(default=None, sa_type=JSONB, repr=False)
    model_failure: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
    catalog_version: int = 0
    pack_version: int = 0
    instructions_version: int = 0
    serves_signed_in: bool = False  # A customer or staff has taken a turn.
    created_at: datetime = created()


class Key(TenantRow, table=True):
    __tablename__ = "keys"
    __table_args__ = (Index(None, "tenant_id", "created_at"),)

    kind: str
    digest: bytes = Field(unique=True)
    hint: str
    revoked_at: datetime | None = None  # In the future while a rotated key is being replaced.


class RateWindow(SQLModel, table=True):
    __tablename__ = "rate_windows"
    __table_args__ = ({"prefixes": ["UNLOGGED"]},)

    subject: bytes = Field(primary_key=True)  # A digest, so that no id is kept.
    tenant_id: UUID = tenant_key()
    ends_at: datetime
    hits: int


class AuditEntry(TenantRow, table=True):
    __tablename__ = "audit"
    __table_args__ = (Index(None, "tenant_id", "created_at"),)

    actor: str
    event: str
    subject: str
    actor_name: str | None = None
    subject_name: str | None = None
    detail: str | None = None
