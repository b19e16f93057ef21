"""Tells the tenant, once per period, that a budget is nearly spent and that it has run out."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from models.tables.spend import Meter
from tether.events import log as events
from tether.plumbing.db import Database, Tx
from tether.tenancy.plans import Limits

WARNING_PERCENT = 80


@dataclass(frozen=True)
class _Budget:
    period: str
    name: str
    spent: Decimal
    limit: Decimal


def _budgets(meter: Meter, limits: Limits) -> Iterator[_Budget]:
    yield _Budget("day", f"{meter.day}", meter.day_spend, limits.daily_spend_usd)
    yield _Budget("month", f"{meter.day:%Y-%m}", meter.month_spend, limits.monthly_spend_usd)


async def warn_if_crossed(db: Database, meter: Meter, limits: Limits, cost: Decimal) -> None:
    for budget in _budgets(meter, limits):
        if budget.spent - cost < budget.limit * WARNING_PERCENT / 100 <= budget.spent:
            async with db.tenant(meter.tenant_id) as tx:
                await _tell(tx, budget, WARNING_PERCENT)


async def report_exhausted(tx: Tx, meter: Meter, limits: Limits, of: str = "") -> None:
    """Spend stops short of its cap, so 100% is the first turn that the cap refuses."""
    await _tell(tx, min(_budgets(meter, limits), key=lambda b: b.limit - b.spent), 100, of)


async def _tell(tx: Tx, budget: _Budget, percent: int, of: str = "") -> None:
    data = {
        "period": budget.period,
        "percent": percent,
        "spend_usd": float(budget.spent),
        "limit_usd": float(budget.limit),
    } | ({"of": of} if of else {})
    await events.record(tx, "budget.threshold", data, once=f"budget:{budget.name}:{percent}{of}")
