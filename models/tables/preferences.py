from datetime import datetime
from uuid import UUID

from sqlmodel import Field, SQLModel

from models.tables.base import created, tenant_key


class Preference(SQLModel, table=True):
    __tablename__ = "preferences"

    tenant_id: UUID = tenant_key()
    owner_kind: str = Field(primary_key=True)
    owner_id: str = Field(primary_key=True)
    key: str = Field(primary_key=True)
    value: str
    confidence: float
    updated_at: datetime = created()
