from datetime import datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from sqlalchemy import JSON, Index, UniqueConstraint, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from models.tables.base import Dollars, TenantRow, belongs_to

UNLOGGED = {"prefixes": ["UNLOGGED"]}


class Turn(TenantRow, table=True):
    """One request and, once `finished_at` is set, its answer and telemetry."""

    __tablename__ = "turns"
    __table_args__ = (
        belongs_to("conversations", "conversation_id"),
        UniqueConstraint("conversation_id", "number"),
        UniqueConstraint("idempotency_key", "tenant_id"),
        Index(
            "turns_other_outcomes_idx",
            "tenant_id",
            "outcome",
            "created_at",
            postgresql_where=text("outcome::text <> 'answered'::text"),
        ),
        Index(None, "tenant_id", "created_at"),
        Index("turns_open_idx", "tenant_id", postgresql_where=text("finished_at IS NULL")),
        Index("turns_flagged_idx", "tenant_id", "created_at", postgresql_where=text("flagged")),
        Index(
            "turns_found_nothing_idx",
            "tenant_id",
            "created_at",
            postgresql_where=text("found_nothing"),
        ),
        # The dashboard's figures are read from this alone, sparing the wide rows.
        Index(
            "turns_figures_idx",
            "tenant_id",
            "created_at",
            postgresql_include=["finished_at", "outcome", "language"],
            postgresql_where=text(
                "finished_at IS NOT NULL AND merged_into IS NULL AND NOT evaluation"
            ),
        ),
    )

    conversation_id: UUID
    number: int  # Its message's.
    deep: bool
    include_context: bool
    evaluation: bool  # It stages nothing and tells nobody.
    delivery: str  # wait, stream or async
    idempotency_key: bytes | None
    request_digest: bytes | None
    catalog_version: int
    pack_version: int
    instructions_version: int = 0
    step: str | None = None  # What a continuation is to do. It has no message.
    depth: int = 0  # How many continuations in a row end with this one.
    next_step: str | None = None  # For a continuation, once this turn's actions have run.
    may_approve: bool = True  # Its words can decide an action. In a chat, not always.
    flagged: bool = False  # Its answer has a claim that the model was not given.
    found_nothing: bool = False  # With no model, it found nothing, or nothing sure.
    mended: bool = False  # Staff have seen to its question.
    counted: bool = False  # Against the plan's quota.
    in_share: bool = False  # It is held to the visitors' share of the plan.
    merged_into: UUID | None = None  # The later turn of a burst that answers for this one.
    finished_at: datetime | None = None
    outcome: str | None = None
    language: str | None = None
    ceiling: str | None = None
    cost: Dollars = Decimal(0)
    route: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
    answer: dict[str, Any] | None = Field(default=None, sa_type=JSON)  # jsonb would reorder it.
    streamed: str | None = None  # The model's Markdown, for a stream to finish with.
    thread: dict[str, Any] | None = Field(default=None, sa_type=JSONB)


class ScratchEntry(SQLModel, table=True):
    """An open turn's working state. Unlogged, so it reaches neither the WAL nor a replica."""

    __tablename__ = "scratch"
    __table_args__ = (belongs_to("turns", "turn_id"), UNLOGGED)

    turn_id: UUID = Field(primary_key=True)
    key: str = Field(primary_key=True)
    tenant_id: UUID
    body: bytes


class StreamEvent(SQLModel, table=True):
    """What a streaming client is told while the turn is open. Unlogged, like scratch."""

    __tablename__ = "stream_events"
    __table_args__ = (belongs_to("turns", "turn_id"), UNLOGGED)

    turn_id: UUID = Field(primary_key=True)
    number: int = Field(primary_key=True)
    tenant_id: UUID
    name: str
    body: bytes
