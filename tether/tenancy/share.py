"""The visitors' share: lower limits on the tenant's one meter. The rest is for who signs in."""

import math
from calendar import monthrange
from datetime import date
from decimal import Decimal
from typing import Literal

from models.tables.base import now
from models.tables.tenancy import Tenant
from models.tables.visitors import VisitorDay
from tether.plumbing.db import Tx
from tether.tenancy.callers import Caller
from tether.tenancy.plans import Limits, limits_of

Barrier = Literal["address", "share"]

DAYS_SHOWN = 7


def narrowed(limits: Limits, today: date) -> Limits:
    """Keeps a part of today's budget, and the same part of each day that the month has left."""
    days = monthrange(today.year, today.month)[1]
    kept = Decimal(100 - limits.visitor_share_percent) / 100
    of_month = 1 - kept * (days - today.day + 1) / days
    return limits.model_copy(
        update={
            "daily_spend_usd": limits.daily_spend_usd * (1 - kept),
            "monthly_spend_usd": limits.monthly_spend_usd * of_month,
            "monthly_turns": math.ceil(limits.monthly_turns * of_month),
        }
    )


def limits_for(tenant: Tenant, *, in_share: bool) -> Limits:
    return narrowed(limits_of(tenant), now().date()) if in_share else limits_of(tenant)


async def is_drawn_on(tx: Tx, caller: Caller) -> bool:
    """Whether the caller's turn comes out of the share.

    A backend guards its own door. So the visitors that it relays may have the whole plan, until
    there is somebody to keep a part for, or the tenant has set a share.
    """
    tenant = caller.tenant
    if not caller.is_a_visitor:
        if not tenant.serves_signed_in:
            await tx.execute("update tenants set serves_signed_in = true where id = $1", tenant.id)
        return False
    is_set = bool(tenant.limits.keys() & {"visitor_daily_turns", "visitor_share_percent"})
    return caller.key_kind == "publishable" or tenant.serves_signed_in or is_set


async def count_turn(tx: Tx, day: date, most: int) -> bool:
    """Tests the day's limit and takes from it in one statement."""
    query = """
        insert into visitor_days as seen (tenant_id, day, turns)
        select current_tenant(), $1, 1 where $2 > 0
        on conflict (tenant_id, day) do update set turns = seen.turns + 1 where seen.turns < $2
        returning true
    """
    return bool(await tx.value(query, day, most))


async def uncount_turn(tx: Tx, day: date) -> None:
    await tx.execute(
        "update visitor_days set turns = turns - 1 where tenant_id = current_tenant() and day = $1",
        day,
    )


async def count_refusal(tx: Tx, barrier: Barrier) -> None:
    count = f"refused_by_{barrier}"
    await tx.execute(
        f"insert into visitor_days as seen (tenant_id, day, {count})"
        " values (current_tenant(), current_date, 1)"
        f" on conflict (tenant_id, day) do update set {count} = seen.{count} + 1"
    )


async def last_days(tx: Tx) -> list[VisitorDay]:
    """Today first, and empty days too."""
    return await tx.all(
        VisitorDay,
        """
        select current_date - ago as day, coalesce(turns, 0) as turns,
            coalesce(refused_by_address, 0) as refused_by_address,
            coalesce(refused_by_share, 0) as refused_by_share
        from generate_series(0, $1 - 1) ago
        left join visitor_days on tenant_id = current_tenant() and day = current_date - ago
        order by ago
        """,
        DAYS_SHOWN,
    )
