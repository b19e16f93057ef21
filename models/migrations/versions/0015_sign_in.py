"""Create the sign_in tables."""

import sqlalchemy as sa
from alembic import op

from models.isolation import isolate

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "link_requests",
        sa.Column("subject", sa.LargeBinary(), nullable=False),
        sa.Column("ends_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("hits", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("subject"),
        prefixes=["UNLOGGED"],
    )
    op.create_table(
        "sign_in_links",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("member_id", sa.Uuid(), nullable=True),
        sa.Column("key_id", sa.Uuid(), nullable=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["key_id", "tenant_id"], ["keys.id", "keys.tenant_id"], ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["member_id", "tenant_id"], ["staff.id", "staff.tenant_id"], ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
        sa.UniqueConstraint("digest", name="sign_in_links_digest_key"),
    )
    op.create_table(
        "sign_ins",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("member_id", sa.Uuid(), nullable=True),
        sa.Column("key_id", sa.Uuid(), nullable=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["key_id", "tenant_id"], ["keys.id", "keys.tenant_id"], ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["member_id", "tenant_id"], ["staff.id", "staff.tenant_id"], ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
        sa.UniqueConstraint("digest", name="sign_ins_digest_key"),
    )
    isolate("sign_in_links", "sign_ins")
    isolate("link_requests", column="null")  # It is no tenant's, so no tenant sees it.
