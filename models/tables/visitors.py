from datetime import date
from uuid import UUID

from sqlmodel import Field, SQLModel

from models.tables.base import tenant_key


class VisitorDay(SQLModel, table=True):
    """What all of a tenant's visitors took in one day, and how often they were turned away."""

    __tablename__ = "visitor_days"

    tenant_id: UUID = tenant_key()
    day: date = Field(primary_key=True)
    turns: int
    refused_by_address: int
    refused_by_share: int
