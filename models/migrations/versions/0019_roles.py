"""Give members roles. Those who are there already could do everything, and become admins."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("staff", sa.Column("role", sa.String(), server_default="admin", nullable=False))
