"""Create the conversations tables."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from models.isolation import isolate

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "conversations",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("session_id", sa.String(), nullable=False),
        sa.Column("owner_kind", sa.String(), nullable=False),
        sa.Column("owner_id", sa.String(), nullable=False),
        sa.Column("last_number", sa.Integer(), nullable=False),
        sa.Column("language", sa.String(), nullable=True),
        sa.Column("reply_language", sa.String(), nullable=False),
        sa.Column("handed_off_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column(
            "updated_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
    )
    op.create_index(
        "conversations_session_key",
        "conversations",
        [
            "session_id",
            "tenant_id",
            sa.literal_column("(CASE WHEN owner_kind::text = 'staff' THEN owner_id ELSE '' END)"),
        ],
        unique=True,
    )
    op.create_index(
        "conversations_tenant_id_owner_id_idx", "conversations", ["tenant_id", "owner_id"]
    )
    op.create_index(
        "conversations_tenant_id_updated_at_idx", "conversations", ["tenant_id", "updated_at"]
    )
    op.create_index(
        "conversations_handed_off_idx",
        "conversations",
        ["tenant_id", "updated_at"],
        postgresql_where=sa.text("handed_off_at IS NOT NULL"),
    )
    op.create_table(
        "messages",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("conversation_id", sa.Uuid(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("blocks", JSONB(), nullable=False),
        sa.Column("author", sa.String(), nullable=True),
        sa.Column("turn_id", sa.Uuid(), nullable=True),
        sa.ForeignKeyConstraint(
            ["conversation_id", "tenant_id"],
            ["conversations.id", "conversations.tenant_id"],
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
        sa.UniqueConstraint(
            "conversation_id", "number", name="messages_conversation_id_number_key"
        ),
    )
    op.create_index(
        "messages_conversation_id_position_number_idx",
        "messages",
        ["conversation_id", "position", "number"],
    )
    op.create_index(
        "messages_conversation_id_turn_id_idx", "messages", ["conversation_id", "turn_id"]
    )
    op.create_index("messages_created_at_idx", "messages", ["created_at"])
    isolate("conversations", "messages")
