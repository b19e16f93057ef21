"""Add members' roles and last sign-ins, names in the audit trail, and where a mailed link leads."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    for table, column in (
        # Until now every member could do everything.
        ("staff", sa.Column("role", sa.String(), server_default="admin", nullable=False)),
        ("staff", sa.Column("signed_in_at", sa.DateTime(timezone=True))),
        ("mail", sa.Column("place", sa.String())),
        ("audit", sa.Column("actor_name", sa.String())),
        ("audit", sa.Column("subject_name", sa.String())),
        ("audit", sa.Column("detail", sa.String())),
    ):
        op.add_column(table, column)
    op.execute("""
        update staff set signed_in_at = last.created_at from (
            select subject, max(created_at) as created_at from audit
            where event = 'staff.signed_in' group by subject
        ) last where last.subject = staff.id::text
    """)
