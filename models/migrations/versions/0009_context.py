"""Create the context tables."""

import sqlalchemy as sa
from alembic import op

from models.isolation import isolate

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "context_sections",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("url", sa.String(), nullable=False),
        sa.Column("ttl_seconds", sa.Float(), nullable=False),
        sa.Column("audience", sa.ARRAY(sa.Text()), nullable=False),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
        sa.UniqueConstraint(
            "tenant_id", "position", name="context_sections_tenant_id_position_key"
        ),
    )
    op.create_table(
        "context_cache",
        sa.Column("section_id", sa.Uuid(), nullable=False),
        sa.Column("owner_kind", sa.String(), nullable=False),
        sa.Column("owner_id", sa.String(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("content", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["section_id", "tenant_id"],
            ["context_sections.id", "context_sections.tenant_id"],
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("section_id", "owner_kind", "owner_id"),
        prefixes=["UNLOGGED"],
    )
    op.create_index("context_cache_expires_at_idx", "context_cache", ["expires_at"])
    isolate("context_sections", "context_cache")
    # ANALYZE would copy sample values into pg_statistic, which is logged.
    op.execute(
        "alter table context_cache alter content set statistics 0, alter owner_id set statistics 0"
    )
