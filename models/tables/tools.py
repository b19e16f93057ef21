from datetime import datetime
from uuid import UUID

from sqlmodel import Field, SQLModel

from models.tables.base import created, tenant_key


class CatalogVersion(SQLModel, table=True):
    __tablename__ = "catalogs"

    tenant_id: UUID = tenant_key()
    version: int = Field(primary_key=True)
    tools: str  # JSON as text, because jsonb would reorder a schema's properties.
    created_at: datetime = created()
