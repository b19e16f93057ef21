"""A tenant's turns and spend, by day. Days are UTC's, as budgets are."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain

import numpy
from pydantic import BaseModel

from models.tables.base import now
from tether.plumbing.db import Tx
from tether.tenancy.plans import Money

# Evaluations are nobody's questions, and a burst of messages is answered once.
# `turns_figures_idx` holds these rows alone.
REAL_TURN = "finished_at is not null and merged_into is null and not evaluation"

# One pass and no sort: ranking the times here costs a fraction of `percentile_disc`.
_TIMES = f"""
    select created_at::date, outcome, language,
        array_agg(date_part('epoch', finished_at - created_at))
    from turns where tenant_id = current_tenant() and created_at >= $1 and {REAL_TURN}
    group by 1, 2, 3
"""
_FOUND_NOTHING = f"""
    select count(*) from turns
    where tenant_id = current_tenant() and created_at >= $1 and found_nothing and {REAL_TURN}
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
    found_nothing: int  # Of those that are `direct`, the empty lookups and the unsure.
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
    times = defaultdict[date, list[float]](list)
    for day, outcome, language, seconds in await tx.records(_TIMES, since):
        outcomes[outcome] += len(seconds)
        languages[language] += len(seconds)
        times[day] += seconds
    return TurnFigures(
        **vars(_volume(list(chain(*times.values())))),
        outcomes=dict(outcomes.most_common()),
        found_nothing=await tx.value(_FOUND_NOTHING, since),
        languages=dict(languages.most_common()),
        days=[TurnDay(day=day, **vars(_volume(times[day]))) for day in _each(since, days)],
    )


def _volume(seconds: list[float]) -> Volume:
    if not seconds:
        return Volume()
    p50, p95 = numpy.percentile(seconds, [50, 95], method="inverted_cdf") * 1000
    return Volume(turns=len(seconds), latency=Latency(p50_ms=round(p50), p95_ms=round(p95)))


async def spend(tx: Tx, days: int) -> SpendFigures:
    """All that counts against the budget, so evaluations and embeddings too."""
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
