"""Add the inbox: assignment, notes, saved replies, search, opening hours, ratings and mail."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from models.isolation import isolate

revision = "0018"
down_revision = "0017"

MOMENT = sa.DateTime(timezone=True)

# Nothing old is unread, and what the stored turns and messages tell of a conversation is kept.
CATCH_UP = """
    update conversations c set read_number = last_number, taken_over = handed_off_at is not null,
        waiting_since = case when 'staff' <> (
            select role from messages where conversation_id = c.id order by number desc limit 1
        ) then handed_off_at end,
        first_due_at = least(handed_off_at, (
            select min(created_at) from turns
            where conversation_id = c.id and outcome = 'handoff' and not evaluation
        )),
        first_reply_at = (
            select min(created_at) from messages where conversation_id = c.id and role = 'staff'
        ),
        was_answered = (
            select outcome in ('answered', 'direct', 'action_decided') from turns
            where conversation_id = c.id and not evaluation
                and outcome not in ('greeting', 'preference')
            order by number desc limit 1
        )
"""


def upgrade() -> None:
    _add_columns()
    op.execute(CATCH_UP)
    _add_tables()
    _add_indexes()


def _add_columns() -> None:
    op.add_column("tenants", sa.Column("opening_hours", JSONB()))
    for name in ("found_nothing", "mended"):
        op.add_column("turns", _required(name, sa.Boolean(), "false"))
    op.add_column("conversations", _required("taken_over", sa.Boolean(), "false"))
    for name in ("read_number", "filed_number"):
        op.add_column("conversations", _required(name, sa.Integer(), "0"))
    for kind, names in (
        (sa.String(), "owner_name email assignee rating_comment"),
        (MOMENT, "staff_back_at waiting_since resolved_at first_due_at first_reply_at rated_at"),
        (sa.Integer(), "rating_score search_number"),
        (sa.Boolean(), "was_answered"),
    ):
        for name in names.split():
            op.add_column("conversations", sa.Column(name, kind))


def _add_tables() -> None:
    op.create_table(
        "private_notes",
        *_tenant_row(),
        _required("conversation_id", sa.Uuid()),
        sa.Column("author", sa.String()),
        _required("text", sa.String()),
        _of_a_conversation(),
    )
    op.create_table(
        "saved_replies",
        *_tenant_row(),
        _required("title", sa.String()),
        _required("text", sa.String()),
        sa.UniqueConstraint("tenant_id", "title", name="saved_replies_tenant_id_title_key"),
    )
    op.create_table(
        "conversation_terms",
        _required("conversation_id", sa.Uuid()),
        _required("tenant_id", sa.Uuid()),
        _required("terms", sa.String()),
        sa.PrimaryKeyConstraint("conversation_id", "tenant_id"),
        _of_a_conversation(),
    )
    op.create_table(
        "term_postings",
        _required("tenant_id", sa.Uuid()),
        _required("term", sa.Text(collation="C")),
        _required("block", sa.Integer()),
        _required("numbers", sa.ARRAY(sa.Integer())),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("tenant_id", "term", "block"),
    )
    op.create_table(
        "reply_mail",
        *_tenant_row(),
        sa.Column("conversation_id", sa.Uuid()),
        sa.Column("due_at", MOMENT),
        _required("tries", sa.Integer()),
        _required("message_id", sa.Uuid()),
        _of_a_conversation(),
    )
    isolate("private_notes", "saved_replies", "conversation_terms", "term_postings", "reply_mail")


def _add_indexes() -> None:
    for table, *columns in (
        ("private_notes", "conversation_id"),
        ("private_notes", "created_at"),
        ("reply_mail", "conversation_id"),
        ("reply_mail", "tenant_id", "due_at"),
    ):
        op.create_index(f"{table}_{'_'.join(columns)}_idx", table, columns)
    op.drop_index("conversations_handed_off_idx")
    with_staff = "handed_off_at IS NOT NULL OR staff_back_at IS NOT NULL"
    for table, name, column, condition in (
        ("conversations", "with_staff", "updated_at", with_staff),
        ("conversations", "resolved", "updated_at", "resolved_at IS NOT NULL"),
        ("conversations", "assigned", "assignee", "assignee IS NOT NULL"),
        ("conversations", "rated", "rated_at", "rated_at IS NOT NULL"),
        ("conversations", "filed", "search_number", "search_number IS NOT NULL"),
        ("conversations", "unfiled", "updated_at", "filed_number < last_number"),
        ("turns", "found_nothing", "created_at", "found_nothing"),
    ):
        op.create_index(
            f"{table}_{name}_idx", table, ["tenant_id", column], postgresql_where=sa.text(condition)
        )


def _required(name: str, kind: Any, default: Any = None) -> sa.Column[Any]:
    return sa.Column(name, kind, server_default=default, nullable=False)


def _tenant_row() -> list[sa.schema.SchemaItem]:
    return [
        _required("id", sa.Uuid()),
        _required("tenant_id", sa.Uuid()),
        _required("created_at", MOMENT, sa.text("now()")),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
    ]


def _of_a_conversation() -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["conversation_id", "tenant_id"],
        ["conversations.id", "conversations.tenant_id"],
        ondelete="CASCADE",
    )
