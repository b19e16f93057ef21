from datetime import date, datetime
from uuid import UUID

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from models.tables.base import Dollars, TenantRow, tenant_key


class Meter(SQLModel, table=True):
    """A tenant's running totals for `day` and its month: the row that every reservation tests."""

    __tablename__ = "meters"

    tenant_id: UUID = tenant_key()
    day: date
    turns: int
    day_spend: Dollars
    month_spend: Dollars
    reserved: Dollars


class Reservation(TenantRow, table=True):
    """The worst case of one attempt in flight."""

    __tablename__ = "reservations"

    turn_id: UUID | None = Field(index=True)
    purpose: str
    model: str
    amount: Dollars
    expires_at: datetime


class LedgerEntry(TenantRow, table=True):
    """One attempt's cost, under its reservation's id. It outlives the turn that it names."""

    __tablename__ = "ledger"
    __table_args__ = (Index(None, "tenant_id", "created_at", postgresql_include=["cost"]),)

    turn_id: UUID | None = Field(index=True)
    purpose: str
    model: str
    input_tokens: int
    output_tokens: int
    cost: Dollars
    estimated: bool
