"""Add channels: their chats, what comes in and goes out, buttons, and links to accounts."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from models.isolation import isolate

revision = "0021"
down_revision = "0020"

MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("conversations", sa.Column("chat_id", sa.Uuid()))
    op.add_column("conversations", sa.Column("channel", sa.String()))
    op.add_column("conversations", _required("can_sign_in", sa.Boolean(), "false"))
    op.add_column("turns", _required("may_approve", sa.Boolean(), "true"))
    _add_channels()
    _add_traffic()
    _add_offers()
    isolate("channels", "chats", "arrivals", "departures", "buttons", "account_links")
    _add_indexes()


def _add_channels() -> None:
    op.create_table(
        "channels",
        *_tenant_row(),
        *(_required(name, sa.String()) for name in ("kind", "account_id", "name")),
        _required("sealed", sa.LargeBinary()),
        _required("shown", JSONB()),
        sa.Column("sign_in_url", sa.String()),
        sa.Column("phone_lookup_url", sa.String()),
        _required("polls", sa.Boolean()),
        sa.Column("poller", sa.Integer()),
        sa.Column("cursor", sa.String()),
        sa.Column("failing", sa.String()),
        sa.Column("failure", JSONB()),
        sa.Column("received_at", MOMENT),
        _unique("channels", "tenant_id", "kind", "account_id"),
    )
    op.create_table(
        "chats",
        *_tenant_row(),
        *_belongs_to("channels", "channel_id"),
        *_belongs_to("conversations", "conversation_id"),
        _required("sender", sa.String()),
        _required("thread", sa.String()),
        _required("envelope", JSONB()),
        sa.Column("name", sa.String()),
        sa.Column("linked_by", sa.String()),
        sa.Column("phone_asked_at", MOMENT),
        _required("declines_phone", sa.Boolean()),
        sa.Column("question_id", sa.Uuid()),
        sa.Column("quiet_until", MOMENT),
        _unique("chats", "channel_id", "sender", "thread"),
    )


def _add_traffic() -> None:
    op.create_table(
        "arrivals",
        *_tenant_row(),
        *_belongs_to("chats", "chat_id"),
        sa.Column("number", sa.BigInteger(), sa.Identity(), nullable=False),
        _required("key", sa.LargeBinary()),
        sa.Column("body", JSONB()),
        sa.Column("fetched", JSONB()),
        _unique("arrivals", "chat_id", "key"),
    )
    op.create_table(
        "departures",
        *_tenant_row(),
        _foreign_key("messages", "id"),
        _required("chat_id", sa.Uuid()),
        _required("conversation_id", sa.Uuid()),
        sa.Column("number", sa.BigInteger(), sa.Identity(), nullable=False),
        _required("status", sa.String(), "pending"),
        _required("is_noticed", sa.Boolean(), "false"),
        sa.Column("pieces", JSONB()),
        _required("sent_ids", sa.ARRAY(sa.String()), "{}"),
        _required("tries", sa.Integer(), "0"),
        sa.Column("holder", sa.Integer()),
        sa.Column("tried_at", MOMENT),
        sa.Column("failure", JSONB()),
    )


def _add_offers() -> None:
    op.create_table(
        "buttons",
        *_tenant_row(),
        *_belongs_to("departures", "message_id"),
        _required("chat_id", sa.Uuid()),
        _required("digest", sa.LargeBinary()),
        *(_required(name, sa.String()) for name in ("kind", "label", "text")),
        sa.Column("action_id", sa.Uuid()),
        sa.Column("pressed_at", MOMENT),
        _unique("buttons", "digest"),
    )
    op.create_table(
        "account_links",
        *_tenant_row(),
        *_belongs_to("chats", "chat_id"),
        _required("digest", sa.LargeBinary()),
        _required("expires_at", MOMENT),
        *(sa.Column(name, sa.String()) for name in ("customer_id", "customer_name", "code")),
        _required("tries", sa.Integer()),
        _unique("account_links", "digest"),
    )


def _add_indexes() -> None:
    for table, *columns in (
        ("chats", "conversation_id"),
        ("arrivals", "created_at"),
        ("departures", "chat_id", "number"),
        ("buttons", "message_id"),
        ("account_links", "chat_id"),
    ):
        op.create_index(f"{table}_{'_'.join(columns)}_idx", table, columns)
    for table, name, condition in (
        ("arrivals", "waiting", "body IS NOT NULL"),
        ("departures", "pending", "status = 'pending'"),
        ("conversations", "chat", "chat_id IS NOT NULL"),
    ):
        where = sa.text(condition)
        op.create_index(f"{table}_{name}_idx", table, ["chat_id"], postgresql_where=where)


def _required(name: str, kind: Any, default: Any = None) -> sa.Column[Any]:
    return sa.Column(name, kind, server_default=default, nullable=False)


def _unique(table: str, *columns: str) -> sa.UniqueConstraint:
    return sa.UniqueConstraint(*columns, name=f"{table}_{'_'.join(columns)}_key")


def _tenant_row() -> list[sa.schema.SchemaItem]:
    return [
        _required("id", sa.Uuid()),
        _required("tenant_id", sa.Uuid()),
        _required("created_at", MOMENT, sa.text("now()")),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "tenant_id"),
    ]


def _belongs_to(table: str, column: str) -> list[sa.schema.SchemaItem]:
    return [_required(column, sa.Uuid()), _foreign_key(table, column)]


def _foreign_key(table: str, column: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column, "tenant_id"], [f"{table}.id", f"{table}.tenant_id"], ondelete="CASCADE"
    )
