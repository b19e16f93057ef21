"""What each plan allows, and a tenant's own limits on top of it."""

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


class Limits(Shape):
    monthly_turns: Count
    daily_spend_usd: Budget
    monthly_spend_usd: Budget
    owner_turns_per_minute: Count


class Overrides(Shape):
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


PLANS: dict[str, Plan] = {
    "starter": Plan(3, None, 8_000, 5_000, 25, 100, 60),
    "growth": Plan(4, 6, 16_000, 50_000, 100, 1_000, 120),
    "scale": Plan(6, 8, 25_000, 500_000, 1_000, 10_000, 600),
}


def limits_of(tenant: Tenant) -> Limits:
    plan = PLANS[tenant.plan]
    return Limits(**{name: getattr(plan, name) for name in Limits.model_fields} | tenant.limits)
