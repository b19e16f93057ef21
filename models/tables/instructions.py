from sqlalchemy import UniqueConstraint

from models.tables.base import TenantRow


class InstructionsVersion(TenantRow, table=True):
    __tablename__ = "instructions"
    __table_args__ = (UniqueConstraint("tenant_id", "version"),)

    version: int  # From 1. The draft, which alone is ever rewritten, has -1.
    text: str
