"""Create the knowledge tables."""

import sqlalchemy as sa
from alembic import op
from pgvector.sqlalchemy import HALFVEC

from models.isolation import isolate

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.execute("create extension if not exists vector")
    op.create_table(
        "documents",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("url", sa.String(), nullable=True),
        sa.Column("site", sa.String(), nullable=True),
        sa.Column("audience", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("serving_version", sa.Integer(), nullable=True),
        sa.Column("chunks", sa.Integer(), nullable=False),
        sa.Column("embedding_model", sa.String(), nullable=True),
        sa.Column(
            "embed_after",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column(
            "updated_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
    )
    op.create_index("documents_tenant_id_created_at_idx", "documents", ["tenant_id", "created_at"])
    op.create_index("documents_tenant_id_status_idx", "documents", ["tenant_id", "status"])
    op.create_index(
        "documents_tenant_id_url_idx",
        "documents",
        ["tenant_id", "url"],
        unique=True,
        postgresql_where=sa.text("site is not null"),
    )
    op.create_table(
        "libraries",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("chunks", sa.BigInteger(), nullable=False),
        sa.Column("next_number", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("tenant_id"),
    )
    op.create_table(
        "postings",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("term", sa.BigInteger(), nullable=False),
        sa.Column("block", sa.Integer(), nullable=False),
        sa.Column("entries", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("tenant_id", "term", "block"),
    )
    op.create_table(
        "chunks",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("document_id", sa.Uuid(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=True),
        sa.Column("audience", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("terms", sa.ARRAY(sa.BigInteger()), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id", "tenant_id"],
            ["documents.id", "documents.tenant_id"],
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
        sa.UniqueConstraint(
            "document_id", "version", "position", name="chunks_document_id_version_position_key"
        ),
    )
    op.create_index(
        "chunks_tenant_id_number_idx",
        "chunks",
        ["tenant_id", "number"],
        unique=True,
        postgresql_where=sa.text("number is not null"),
    )
    op.create_table(
        "uploads",
        sa.Column("document_id", sa.Uuid(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("title", sa.String(), nullable=True),
        sa.Column("found_title", sa.String(), nullable=True),
        sa.Column("url", sa.String(), nullable=True),
        sa.Column("filename", sa.String(), nullable=True),
        sa.Column("content_type", sa.String(), nullable=True),
        sa.Column("content", sa.LargeBinary(), nullable=True),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id", "tenant_id"],
            ["documents.id", "documents.tenant_id"],
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("document_id", "tenant_id"),
    )
    op.create_table(
        "embeddings",
        sa.Column("chunk_id", sa.Uuid(), nullable=False),
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("vector", HALFVEC(), nullable=False),
        sa.ForeignKeyConstraint(
            ["chunk_id", "tenant_id"], ["chunks.id", "chunks.tenant_id"], ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("chunk_id", "tenant_id"),
    )
    op.create_index(
        "embeddings_1024_idx",
        "embeddings",
        [sa.literal_column("(vector::halfvec(1024)) halfvec_cosine_ops")],
        postgresql_using="hnsw",
        postgresql_where=sa.text("size = 1024"),
    )
    op.create_index(
        "embeddings_1536_idx",
        "embeddings",
        [sa.literal_column("(vector::halfvec(1536)) halfvec_cosine_ops")],
        postgresql_using="hnsw",
        postgresql_where=sa.text("size = 1536"),
    )
    op.create_index(
        "embeddings_3072_idx",
        "embeddings",
        [sa.literal_column("(vector::halfvec(3072)) halfvec_cosine_ops")],
        postgresql_using="hnsw",
        postgresql_where=sa.text("size = 3072"),
    )
    op.create_index(
        "embeddings_384_idx",
        "embeddings",
        [sa.literal_column("(vector::halfvec(384)) halfvec_cosine_ops")],
        postgresql_using="hnsw",
        postgresql_where=sa.text("size = 384"),
    )
    op.create_index(
        "embeddings_4000_idx",
        "embeddings",
        [sa.literal_column("(vector::halfvec(4000)) halfvec_cosine_ops")],
        postgresql_using="hnsw",
        postgresql_where=sa.text("size = 4000"),
    )
    op.create_index(
        "embeddings_768_idx",
        "embeddings",
        [sa.literal_column("(vector::halfvec(768)) halfvec_cosine_ops")],
        postgresql_using="hnsw",
        postgresql_where=sa.text("size = 768"),
    )
    op.create_index("embeddings_tenant_id_model_idx", "embeddings", ["tenant_id", "model"])
    isolate("documents", "libraries", "postings", "chunks", "uploads", "embeddings")
    for table in ("libraries", "documents", "chunks", "postings", "embeddings"):
        op.execute(
            f"create policy global_knowledge on {table} for select"
            " using (tenant_id = '00000000-0000-0000-0000-000000000000')"
        )
    # Searches read these whole, so they stay in their rows, uncompressed, as far as they fit.
    op.execute("alter table postings set (toast_tuple_target = 8160)")
    op.execute("alter table chunks set (toast_tuple_target = 8160)")
    op.execute("alter table embeddings set (toast_tuple_target = 8160)")
    # Uncompressed, an upload can be read in parts.
    op.execute("alter table uploads alter content set storage external")
