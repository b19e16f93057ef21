"""Turns as staff look into them: listed, or one with all that is known of it."""

from datetime import datetime, timedelta
from typing import Any
from urllib.parse import quote
from uuid import UUID

from pydantic import BaseModel

from models.contracts.turn import Ceiling, Outcome
from models.tables.spend import LedgerEntry
from models.tables.turns import Turn
from tether.inbox.desk import staff_id
from tether.plumbing.db import Tx
from tether.plumbing.paging import Page
from tether.plumbing.settings import Settings
from tether.tenancy.callers import Caller
from tether.tenancy.owners import Owner
from tether.tenancy.plans import Money
from tether.turns import store

# `Caller.may_see` for the business, whose staff id is $1: staff do not see each other's turns.
VISIBLE = """
    ($1::text is null or (select owner_kind <> 'staff' or owner_id = $1
        from conversations where id = turns.conversation_id and tenant_id = turns.tenant_id))
"""
# What the turn `asked` answers: one message, or all of a burst.
PROMPT = """(
    select coalesce(string_agg(text, e'\\n' order by number), '') from (
        select number, role, text from messages
        where conversation_id = asked.conversation_id and turn_id = asked.id
        union
        select number, role, text from messages
        where conversation_id = asked.conversation_id and number = asked.number
    ) said where role = 'user'
)"""
EXCERPT_CHARACTERS = 300


class TurnView(BaseModel):
    id: UUID
    conversation_id: UUID
    owner: Owner
    prompt: str
    outcome: Outcome | None
    ceiling: Ceiling | None
    language: str | None
    evaluation: bool
    flagged: bool
    found_nothing: bool
    cost_usd: Money
    ms: int | None
    created_at: datetime


class Charge(BaseModel, from_attributes=True):
    purpose: str
    model: str
    input_tokens: int
    output_tokens: int
    cost_usd: Money
    estimated: bool


class Inspection(TurnView):
    deep: bool
    catalog_version: int
    pack_version: int
    instructions_version: int
    merged_into: UUID | None
    answer: dict[str, Any] | None
    charges: list[Charge]
    temporal_url: str | None


async def listed(
    tx: Tx, caller: Caller, page: Page, outcome: Outcome | None, flagged: bool | None
) -> tuple[list[TurnView], str | None]:
    turns, cursor = await page.of(
        tx,
        Turn,
        f"""
        select id, created_at, finished_at, conversation_id, number, outcome, ceiling, language,
            evaluation, flagged, found_nothing, step, cost
        from turns where tenant_id = current_tenant() and merged_into is null
            and ($2::text is null or outcome = $2) and ($3::bool is null or flagged = $3)
            and {VISIBLE}
        """,
        staff_id(caller),
        outcome,
        flagged,
    )
    views = await _views(tx, turns)
    for view in views:
        view.prompt = view.prompt[:EXCERPT_CHARACTERS]
    return views, cursor


async def inspect(tx: Tx, caller: Caller, turn_id: UUID, settings: Settings) -> Inspection:
    turn, _ = await store.find(tx, caller, turn_id)
    [view] = await _views(tx, [turn])
    entries = await tx.all(
        LedgerEntry, "select * from ledger where turn_id = $1 order by created_at", turn_id
    )
    return Inspection(
        **vars(turn) | vars(view),
        charges=[Charge(**vars(entry), cost_usd=entry.cost) for entry in entries],
        temporal_url=_temporal_url(settings, turn_id),
    )


async def _views(tx: Tx, turns: list[Turn]) -> list[TurnView]:
    """A burst's turn has all of its messages as its prompt, and a continuation its step."""
    records = await tx.records(
        f"""
        select owner_kind, owner_id, {PROMPT} as prompt
        from unnest($1::uuid[], $2::uuid[], $3::int[])
            with ordinality asked (id, conversation_id, number, place)
        left join conversations on conversations.id = asked.conversation_id
        order by place
        """,
        [turn.id for turn in turns],
        [turn.conversation_id for turn in turns],
        [turn.number for turn in turns],
    )
    return [
        TurnView(
            **vars(turn),
            owner=Owner.stored(owner_kind, owner_id),
            prompt=turn.step or prompt,
            cost_usd=turn.cost,
            ms=turn.finished_at
            and (turn.finished_at - turn.created_at) // timedelta(milliseconds=1),
        )
        for turn, (owner_kind, owner_id, prompt) in zip(turns, records, strict=True)
        if owner_kind  # Or it was erased just now.
    ]


def _temporal_url(settings: Settings, turn_id: UUID) -> str | None:
    if not settings.temporal_ui_url:
        return None
    namespace = quote(settings.temporal_namespace, safe="")
    return f"{settings.temporal_ui_url.rstrip('/')}/namespaces/{namespace}/workflows/turn-{turn_id}"
