"""Add a tenant's own model, and why it last failed."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    op.add_column("tenants", sa.Column("own_model", JSONB()))
    op.add_column("tenants", sa.Column("model_failure", JSONB()))
