"""Add what rules say of an action, its words for a card, and what it draws on allowances."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from models.isolation import isolate

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    for column in (
        sa.Column("language", sa.String(), server_default="en", nullable=False),
        sa.Column("title", sa.String()),
        sa.Column("details", JSONB()),
        sa.Column("rule", sa.String()),
    ):
        op.add_column("actions", column)
    op.create_table(
        "draws",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("action_id", sa.Uuid(), nullable=False),
        sa.Column("expression", sa.String(), nullable=False),
        sa.Column("tool", sa.String(), nullable=False),
        sa.Column("owner_kind", sa.String(), nullable=False),
        sa.Column("owner_id", sa.String(), nullable=False),
        sa.Column("amount", sa.Numeric(), nullable=False),
        sa.Column("is_confirmed", sa.Boolean(), nullable=False),
        sa.Column("drawn_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kept_until", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("tenant_id", "action_id", "expression"),
    )
    op.create_index("draws_tenant_id_owner_id_idx", "draws", ["tenant_id", "owner_id"])
    op.create_index("draws_tenant_id_tool_drawn_at_idx", "draws", ["tenant_id", "tool", "drawn_at"])
    op.create_index("draws_kept_until_idx", "draws", ["kept_until"])
    isolate("draws")
