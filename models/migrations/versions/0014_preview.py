"""Create the preview tables."""

import sqlalchemy as sa
from alembic import op

from models.isolation import isolate

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "crawls",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("url", sa.String(), nullable=False),
        sa.Column("site", sa.String(), nullable=False),
        sa.Column("max_pages", sa.Integer(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=True),
        sa.Column("stopped_by", sa.String(), nullable=True),
        sa.Column("bytes_read", sa.BigInteger(), nullable=False),
        sa.Column("removed", sa.Integer(), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
    )
    op.create_index(
        "crawls_open_idx", "crawls", ["tenant_id"], postgresql_where=sa.text("finished_at IS NULL")
    )
    op.create_index(
        "crawls_site_tenant_id_idx",
        "crawls",
        ["site", "tenant_id"],
        unique=True,
        postgresql_where=sa.text("status = 'crawling'"),
    )
    op.create_index("crawls_tenant_id_created_at_idx", "crawls", ["tenant_id", "created_at"])
    op.create_table(
        "crawl_visits",
        sa.Column("crawl_id", sa.Uuid(), nullable=False),
        sa.Column("url", sa.String(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("is_sitemap", sa.Boolean(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.String(), nullable=True),
        sa.Column("reason", sa.String(), nullable=True),
        sa.Column("digest", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["crawl_id", "tenant_id"], ["crawls.id", "crawls.tenant_id"], ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("crawl_id", "url"),
    )
    isolate("crawls", "crawl_visits")
