"""Whether guests were helped, and at what cost. docs/inbox.md defines each figure."""

from datetime import timedelta

from pydantic import BaseModel

from tether.insights import figures
from tether.plumbing.db import Tx
from tether.tenancy.plans import Money

QUIET = timedelta(hours=1)  # With no word for so long, a guest is taken to have left.
GOOD_SCORE = 4
BAD_SCORE = 2

_ENDINGS = f"""
    select case
            when first_due_at is not null or first_reply_at is not null then 'with_staff'
            when was_answered is null then 'no_question'
            when rating_score >= {GOOD_SCORE} then 'confirmed'
            when rating_score <= {BAD_SCORE} then 'unresolved'
            when updated_at > now() - $2::interval then 'in_progress'
            when was_answered then 'assumed'
            else 'unresolved'
        end, count(*)
    from conversations
    where tenant_id = current_tenant() and updated_at >= $1 and owner_kind <> 'staff' group by 1
"""
_SCORES = """
    select rating_score, count(*) from conversations
    where tenant_id = current_tenant() and rated_at >= $1 and owner_kind <> 'staff' group by 1
"""
_FIRST_REPLY = """
    select percentile_cont(0.5) within group (
        order by date_part('epoch', first_reply_at - first_due_at)
    ) from conversations
    where tenant_id = current_tenant() and updated_at >= $1 and first_due_at >= $1
        and first_reply_at >= first_due_at
"""


class Endings(BaseModel):
    """Guests' conversations that were active in the period and have a question."""

    confirmed: int = 0
    assumed: int = 0
    with_staff: int = 0
    unresolved: int = 0
    in_progress: int = 0


class Worth(BaseModel):
    conversations: Endings
    resolution_rate: float | None
    ratings: dict[int, int]  # How many gave each score.
    satisfaction: float | None
    first_reply_seconds: float | None  # The median.
    cost_per_resolution_usd: Money | None


async def measure(tx: Tx, days: int, *, with_cost: bool) -> Worth:
    since = figures.start_of(days)
    endings = Endings(**await _counted(tx, _ENDINGS, since, QUIET))
    scores = await _counted(tx, _SCORES, since)
    ratings = {score: scores.get(str(score), 0) for score in range(1, 6)}
    resolved = endings.confirmed + endings.assumed
    ended = resolved + endings.with_staff + endings.unresolved
    good = sum(count for score, count in ratings.items() if score >= GOOD_SCORE)
    spent = (await figures.spend(tx, days)).spend_usd if with_cost and resolved else None
    return Worth(
        conversations=endings,
        resolution_rate=resolved / ended if ended else None,
        ratings=ratings,
        satisfaction=good / sum(scores.values()) if scores else None,
        first_reply_seconds=await tx.value(_FIRST_REPLY, since),
        cost_per_resolution_usd=None if spent is None else spent / resolved,
    )


async def _counted(tx: Tx, query: str, *args: object) -> dict[str, int]:
    return {str(group): count for group, count in await tx.records(query, *args)}
