"""Add attachments, and each message's list of them."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from models.isolation import isolate

revision = "0022"
down_revision = "0018"


def upgrade() -> None:
    op.add_column(
        "messages", sa.Column("attachments", JSONB(), server_default="[]", nullable=False)
    )
    op.create_table(
        "attachments",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False
        ),
        sa.Column("message_id", sa.Uuid()),
        sa.Column("owner_kind", sa.String()),
        sa.Column("owner_id", sa.String()),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("media_type", sa.String(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("width", sa.Integer()),
        sa.Column("height", sa.Integer()),
        sa.Column("seconds", sa.Float()),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("words", sa.String()),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["message_id", "tenant_id"], ["messages.id", "messages.tenant_id"], ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
    )
    op.create_index("attachments_message_id_idx", "attachments", ["message_id"])
    op.create_index(
        "attachments_tenant_id_idx", "attachments", ["tenant_id"], postgresql_include=["size"]
    )
    op.create_index(
        "attachments_unsent_idx",
        "attachments",
        ["created_at"],
        postgresql_where=sa.text("message_id IS NULL"),
    )
    isolate("attachments")
