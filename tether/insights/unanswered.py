"""The questions that were refused or hit a ceiling, the most asked first."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel

from models.contracts.turn import Ceiling
from tether.insights.figures import REAL_TURN, start_of
from tether.insights.turns import EXCERPT_CHARACTERS, VISIBLE, staff_id
from tether.plumbing.db import Tx
from tether.tenancy.callers import Caller

LATEST_TURNS = 2_000  # Bounds the scan, as a month over budget has many.

Refusal = Literal["out_of_scope", "no_answer", "over_quota", "over_budget"]

_GROUPED = f"""
    with latest as (
        select id, created_at, conversation_id, number, coalesce(ceiling, outcome) as reason
        from turns where tenant_id = current_tenant() and created_at >= $2 and {REAL_TURN}
            and (ceiling is not null
                or outcome in ('out_of_scope', 'no_answer', 'over_quota', 'over_budget'))
            and {VISIBLE}
        order by created_at desc limit {LATEST_TURNS}
    ), asked as (
        select latest.*, (
            select left(text, {EXCERPT_CHARACTERS}) from messages
            where conversation_id = latest.conversation_id and number = latest.number
        ) as prompt
        from latest
    ), grouped as (
        select reason, count(*), max(created_at) as last_asked_at,
            (array_agg(id order by created_at desc))[1] as turn_id,
            (array_agg(prompt order by created_at desc))[1] as prompt
        from asked where prompt is not null
        group by reason, lower(btrim(prompt, e' ?!.\\n'))
        order by count(*) desc, last_asked_at desc limit $3
    )
    select *, (
        select call ->> 'name'
        from turns, json_array_elements(answer #> '{{meta,explain,tool_calls}}') call
        where id = turn_id group by 1 order by sum((call ->> 'ms')::int) desc limit 1
    ) as tool
    from grouped order by count desc, last_asked_at desc
"""


class Question(BaseModel):
    prompt: str
    reason: Refusal | Ceiling
    count: int
    last_asked_at: datetime
    turn_id: UUID  # The latest.
    tool: str | None  # The one in which that turn spent the most time.


async def listed(tx: Tx, caller: Caller, days: int, limit: int) -> list[Question]:
    records = await tx.records(_GROUPED, staff_id(caller), start_of(days), limit)
    return [Question(**record) for record in records]
