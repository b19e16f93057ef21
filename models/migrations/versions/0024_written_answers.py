"""Keep what was written as it was written, and file it under its question."""

import sqlalchemy as sa
from alembic import op

from models.isolation import isolate

revision = "0024"
down_revision = "0023"

WRITTEN_EARLIER = """
    update documents d set written = true
    from uploads u where u.document_id = d.id and u.filename is null and d.site is null
"""


def upgrade() -> None:
    op.add_column(
        "documents", sa.Column("written", sa.Boolean(), server_default="false", nullable=False)
    )
    op.add_column("documents", sa.Column("question", sa.String()))
    op.create_index(
        "documents_question_tenant_id_idx",
        "documents",
        ["question", "tenant_id"],
        postgresql_where=sa.text("written"),
    )
    op.create_table(
        "originals",
        sa.Column("document_id", sa.Uuid(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id", "tenant_id"],
            ["documents.id", "documents.tenant_id"],
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("document_id", "version"),
    )
    isolate("originals")
    op.execute(WRITTEN_EARLIER)
