"""Create the turns tables."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from models.isolation import isolate

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "turns",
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
        sa.Column("deep", sa.Boolean(), nullable=False),
        sa.Column("include_context", sa.Boolean(), nullable=False),
        sa.Column("evaluation", sa.Boolean(), nullable=False),
        sa.Column("delivery", sa.String(), nullable=False),
        sa.Column("idempotency_key", sa.LargeBinary(), nullable=True),
        sa.Column("request_digest", sa.LargeBinary(), nullable=True),
        sa.Column("catalog_version", sa.Integer(), nullable=False),
        sa.Column("pack_version", sa.Integer(), nullable=False),
        sa.Column("counted", sa.Boolean(), nullable=False),
        sa.Column("merged_into", sa.Uuid(), nullable=True),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("outcome", sa.String(), nullable=True),
        sa.Column("language", sa.String(), nullable=True),
        sa.Column("ceiling", sa.String(), nullable=True),
        sa.Column("cost", sa.Numeric(), nullable=False),
        sa.Column("route", JSONB(), nullable=True),
        sa.Column("answer", sa.JSON(), nullable=True),
        sa.Column("streamed", sa.String(), nullable=True),
        sa.Column("thread", JSONB(), nullable=True),
        sa.ForeignKeyConstraint(
            ["conversation_id", "tenant_id"],
            ["conversations.id", "conversations.tenant_id"],
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
        sa.UniqueConstraint("conversation_id", "number", name="turns_conversation_id_number_key"),
        sa.UniqueConstraint(
            "idempotency_key", "tenant_id", name="turns_idempotency_key_tenant_id_key"
        ),
    )
    op.create_index(
        "turns_figures_idx",
        "turns",
        ["tenant_id", "created_at"],
        postgresql_include=["finished_at", "outcome", "language"],
        postgresql_where=sa.text(
            "finished_at IS NOT NULL AND merged_into IS NULL AND NOT evaluation"
        ),
    )
    op.create_index(
        "turns_open_idx", "turns", ["tenant_id"], postgresql_where=sa.text("finished_at IS NULL")
    )
    op.create_index(
        "turns_other_outcomes_idx",
        "turns",
        ["tenant_id", "outcome", "created_at"],
        postgresql_where=sa.text("outcome::text <> 'answered'::text"),
    )
    op.create_index("turns_tenant_id_created_at_idx", "turns", ["tenant_id", "created_at"])
    op.create_table(
        "scratch",
        sa.Column("turn_id", sa.Uuid(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["turn_id", "tenant_id"], ["turns.id", "turns.tenant_id"], ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("turn_id", "key"),
        prefixes=["UNLOGGED"],
    )
    op.create_table(
        "stream_events",
        sa.Column("turn_id", sa.Uuid(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["turn_id", "tenant_id"], ["turns.id", "turns.tenant_id"], ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("turn_id", "number"),
        prefixes=["UNLOGGED"],
    )
    isolate("turns", "scratch", "stream_events")
    # ANALYZE would copy sample values into pg_statistic, which is logged.
    op.execute("alter table scratch alter body set statistics 0")
    op.execute("alter table stream_events alter body set statistics 0")
    # The one thing that a tenant's transaction may learn of the others.
    op.execute("""
        create function open_turns() returns bigint language plpgsql as $$
        declare
            scope text := coalesce(current_setting('tether.system', true), '');
            total bigint;
        begin
            perform set_config('tether.system', 'on', true);
            select count(*) into total from turns where finished_at is null;
            perform set_config('tether.system', scope, true);
            return total;
        end $$
    """)
