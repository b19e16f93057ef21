"""Count visitors' turns by the day, and gather mail to staff."""

import sqlalchemy as sa
from alembic import op

from models.isolation import isolate

revision = "0028"
down_revision = "0027"


def upgrade() -> None:
    for table, flag in (("turns", "in_share"), ("tenants", "serves_signed_in")):
        op.add_column(table, sa.Column(flag, sa.Boolean(), server_default="false", nullable=False))
    op.create_table(
        "visitor_days",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        *(
            sa.Column(count, sa.Integer(), server_default="0", nullable=False)
            for count in ("turns", "refused_by_address", "refused_by_share")
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("tenant_id", "day"),
    )
    op.create_table(
        "mail_pauses",
        sa.Column("member_id", sa.Uuid(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("mail_id", sa.Uuid(), nullable=False),
        sa.Column("ends_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["member_id", "tenant_id"], ["staff.id", "staff.tenant_id"], ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("member_id", "kind"),
    )
    isolate("visitor_days", "mail_pauses")
