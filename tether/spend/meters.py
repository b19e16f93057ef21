"""A tenant's running totals. Every limit is tested and taken in one conditional UPDATE."""

from decimal import Decimal

from models.tables.spend import Meter
from tether.plumbing.db import Tx
from tether.tenancy.plans import Limits

MINE = "tenant_id = current_tenant()"
# A total as it stands now: 0 if the meter was last written in an earlier day or month.
TODAY = "case when day < current_date then 0 else {} end"
THIS_MONTH = "case when day < date_trunc('month', now()) then 0 else {} end"


async def install(tx: Tx) -> None:
    await tx.execute(
        "insert into meters (tenant_id, day, turns, day_spend, month_spend, reserved)"
        " values (current_tenant(), current_date, 0, 0, 0, 0)"
    )


async def read(tx: Tx) -> Meter:
    await _start_new_day(tx)
    return await tx.one(Meter, f"select * from meters where {MINE}")


def room(meter: Meter, limits: Limits) -> Decimal:
    """What may still be spent today, were nothing reserved."""
    return min(
        limits.daily_spend_usd - meter.day_spend, limits.monthly_spend_usd - meter.month_spend
    )


async def count_turn(tx: Tx, limits: Limits) -> Meter | None:
    return await _update(tx, "turns = turns + 1", "turns < $1", limits.monthly_turns)


async def uncount_turn(tx: Tx) -> None:
    await _update(tx, "turns = turns - 1", "turns > 0")


async def _update(tx: Tx, change: str, condition: str, *args: object) -> Meter | None:
    query = (
        f"update meters set {change} where {MINE} and day >= current_date and {condition}"
        " returning *"
    )
    if meter := await tx.first(Meter, query, *args):
        return meter
    await _start_new_day(tx)
    return await tx.first(Meter, query, *args)


async def _start_new_day(tx: Tx) -> None:
    await tx.execute(f"""
        update meters set day = current_date, day_spend = 0,
            month_spend = {THIS_MONTH.format("month_spend")},
            turns = {THIS_MONTH.format("turns")}
        where {MINE} and day < current_date
    """)
