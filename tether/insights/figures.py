"""A tenant's turns and spend, by day. Days are UTC's, as budgets are."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

from pydantic import BaseModel

from models.tables.base import now
from tether.db import Tx
from tether.tenancy.plans import Money

# Rehearsals are nobody's questions, and a burst of messages is answered once.
REAL_TURN = "finished_at is not null and merged_into is null and not evaluation"

_TURNS = f"from turns where tenant_id = current_tenant() and created_at >= $1 and {REAL_TURN}"
_TALLIES = f"select outcome, language, count(*) {_TURNS} group by 1, 2"
_TIMINGS = f"""
    select day, count(*), percentile_disc(array[0.5, 0.95]) within group (order by ms) as ms
    from (
        select created_at::date as day,
            round(date_part('epoch', finished_at - created_at) * 1000)::bigint as ms
        {_TURNS}
    ) timed group by rollup (day)
"""


class Latency(BaseModel):
    """From the message's arrival to its whole answer."""

    p50_ms: int
    p95_ms: int


class Volume(BaseModel):
    turns: int = 0
    latency: Latency | None = None


class TurnDay(Volume):
    day: date


class TurnFigures(Volume):
    outcomes: dict[str, int]
    languages: dict[str, int]
    days: list[TurnDay]


class SpendDay(BaseModel):
    day: date
    spend_usd: Money


class SpendFigures(BaseModel):
    spend_usd: Money
    days: list[SpendDay]


def start_of(days: int) -> datetime:
    """The midnight at which a period begins that ends with today."""
    return datetime.combine(now().date() - timedelta(days - 1), time(), UTC)


async def turns(tx: Tx, days: int) -> TurnFigures:
    since = start_of(days)
    outcomes, languages = Counter[str](), Counter[str]()
    for outcome, language, count in await tx.records(_TALLIES, since):
        outcomes[outcome] += count
        languages[language] += count
    volumes = {
        day: Volume(turns=count, latency=ms and Latency(p50_ms=ms[0], p95_ms=ms[1]))
        for day, count, ms in await tx.records(_TIMINGS, since)
    }
    return TurnFigures(
        **vars(volumes[None]),
        outcomes=dict(outcomes.most_common()),
        languages=dict(languages.most_common()),
        days=[TurnDay(day=day, **vars(volumes.get(day, Volume()))) for day in _each(since, days)],
    )


async def spend(tx: Tx, days: int) -> SpendFigures:
    """All that counts against the budget, so rehearsals and embeddings too."""
    since = start_of(days)
    records = await tx.records(
        "select created_at::date as day, sum(cost) as cost from ledger"
        " where tenant_id = current_tenant() and created_at >= $1 group by 1",
        since,
    )
    spent = {record["day"]: record["cost"] for record in records}
    return SpendFigures(
        spend_usd=sum(spent.values(), Decimal(0)),
        days=[SpendDay(day=day, spend_usd=spent.get(day, 0)) for day in _each(since, days)],
    )


def _each(since: datetime, days: int) -> list[date]:
    return [since.date() + timedelta(passed) for passed in range(days)]
