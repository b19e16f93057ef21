"""Remember what an accepted suggestion added, and since when a webhook has been failing."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.add_column("pack_suggestions", sa.Column("added_domains", sa.ARRAY(sa.Text())))
    op.add_column("webhooks", sa.Column("failing_since", sa.DateTime(timezone=True)))
