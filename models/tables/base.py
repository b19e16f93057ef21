"""What the tables share."""

from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Any
from uuid import UUID, uuid4

from sqlalchemy import ForeignKeyConstraint, Numeric, func
from sqlmodel import Field, SQLModel

SQLModel.metadata.naming_convention = {
    "pk": "%(table_name)s_pkey",
    "fk": "%(table_name)s_%(column_0_name)s_fkey",
    "uq": "%(table_name)s_%(column_0_N_name)s_key",
    "ix": "%(table_name)s_%(column_0_N_name)s_idx",
}

Dollars = Annotated[Decimal, Field(sa_type=Numeric)]


def now() -> datetime:
    return datetime.now(UTC)


def created() -> Any:
    return Field(default_factory=now, sa_column_kwargs={"server_default": func.now()})


def tenant_key() -> Any:
    return Field(primary_key=True, foreign_key="tenants.id", ondelete="CASCADE")


class TenantRow(SQLModel):
    """The tenant is part of the key, so no foreign key can reach into another tenant."""

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    tenant_id: UUID = tenant_key()
    created_at: datetime = created()


def belongs_to(table: str, column: str) -> ForeignKeyConstraint:
    """The row goes when its parent does."""
    return ForeignKeyConstraint(
        [column, "tenant_id"], [f"{table}.id", f"{table}.tenant_id"], ondelete="CASCADE"
    )
