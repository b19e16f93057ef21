"""What each plan allows, and a tenant's own limits on top of it."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer

from models.tables.tenancy import Tenant
from tether.plumbing.shape import Shape

PlanName = Literal["starter", "growth", "scale"]

Money = Annotated[Decimal, PlainSerializer(float, when_used="json")]
Count = Annotated[int, Field(ge=0, le=10**9, strict=True)]
Budget = Annotated[Money, Field(ge=0, le=10**9, decimal_places=30)]
Percent = Annotated[int, Field(ge=1, le=100, strict=True)]

# Unless the tenant says otherwise, visitors need this many days to use up a month's turns.
FEWEST_DAYS_FOR_VISITORS = 10


class Limits(Shape):
    monthly_turns: Count
    daily_spend_usd: Budget
    monthly_spend_usd: Budget
    owner_turns_per_minute: Count
    address_turns_per_minute: Count
    address_turns_per_day: Count
    visitor_daily_turns: Count
    visitor_share_percent: Percent


class VisitorOverrides(Shape):
    """These only divide what the plan allows, so a tenant may set its own."""

    address_turns_per_minute: Count | None = None
    address_turns_per_day: Count | None = None
    visitor_daily_turns: Count | None = None
    visitor_share_percent: Percent | None = None


class Overrides(VisitorOverrides):
    """A tenant's departures from its plan's limits."""

    monthly_turns: Count | None = None
    daily_spend_usd: Budget | None = None
    monthly_spend_usd: Budget | None = None
    owner_turns_per_minute: Count | None = None


@dataclass(frozen=True)
class Plan:
    tool_turns: int
    deep_tool_turns: int | None
    output_tokens: int
    monthly_turns: int
    daily_spend_usd: int
    monthly_spend_usd: int
    owner_turns_per_minute: int
    address_turns_per_minute: int
    address_turns_per_day: int
    visitor_share_percent: int = 80


PLANS: dict[str, Plan] = {
    "starter": Plan(3, None, 8_000, 5_000, 25, 100, 60, 20, 100),
    "growth": Plan(4, 6, 16_000, 50_000, 100, 1_000, 120, 40, 500),
    "scale": Plan(6, 8, 25_000, 500_000, 1_000, 10_000, 600, 120, 2_000),
}


def limits_of(tenant: Tenant) -> Limits:
    planned = vars(PLANS[tenant.plan])
    limits = {name: planned[name] for name in planned.keys() & Limits.model_fields} | tenant.limits
    daily_turns = math.ceil(limits["monthly_turns"] / FEWEST_DAYS_FOR_VISITORS)
    return Limits(**{"visitor_daily_turns": daily_turns} | limits)
