"""Give credentials a token and settings, and let a webhook be paused or disabled."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0027"
down_revision = "0026"


def upgrade() -> None:
    op.alter_column("credentials", "header", nullable=True)
    op.add_column("credentials", sa.Column("settings", JSONB()))
    op.add_column("credentials", sa.Column("token", sa.LargeBinary()))
    op.add_column("credentials", sa.Column("token_until", sa.DateTime(timezone=True)))
    op.add_column("credentials", sa.Column("renewing_until", sa.DateTime(timezone=True)))
    op.add_column("webhooks", sa.Column("paused_until", sa.DateTime(timezone=True)))
    op.add_column("webhooks", sa.Column("disabled_at", sa.DateTime(timezone=True)))
