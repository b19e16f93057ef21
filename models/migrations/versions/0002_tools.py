"""Create the tools tables."""

import sqlalchemy as sa
from alembic import op

from models.isolation import isolate

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "catalogs",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("tools", sa.String(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("tenant_id", "version"),
    )
    isolate("catalogs")
