"""Add instructions, conversations' notes, reasons, flagged turns and turns that continue."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from models.isolation import isolate

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "instructions",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
        sa.UniqueConstraint("tenant_id", "version", name="instructions_tenant_id_version_key"),
    )
    isolate("instructions")
    # Each column is nullable or has a default, so the last release can still insert its rows.
    for table, column in (
        ("tenants", _number("instructions_version")),
        ("turns", _number("instructions_version")),
        ("turns", sa.Column("flagged", sa.Boolean(), server_default="false", nullable=False)),
        ("turns", sa.Column("next_step", sa.String())),
        ("turns", sa.Column("step", sa.String())),
        ("turns", _number("depth")),
        ("conversations", sa.Column("note", JSONB())),
        ("conversations", sa.Column("handoff_reason", sa.String())),
        ("actions", sa.Column("reason", sa.String())),
    ):
        op.add_column(table, column)
    op.create_index(
        "turns_flagged_idx",
        "turns",
        ["tenant_id", "created_at"],
        postgresql_where=sa.text("flagged"),
    )


def _number(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer(), server_default="0", nullable=False)
