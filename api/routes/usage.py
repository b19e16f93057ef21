from datetime import date

from fastapi import APIRouter
from pydantic import BaseModel

from api.auth import MayManage
from api.context import Paged, Shared
from tether.spend import ledger, meters
from tether.tenancy import share
from tether.tenancy.plans import Limits, Money, limits_of

router = APIRouter(prefix="/v1", tags=["usage"])


class VisitorDayView(BaseModel):
    day: date
    turns: int
    refused_by_address: int
    refused_by_share: int


class UsageView(BaseModel):
    month: str
    plan: str
    turns: int
    spend_usd: Money
    today_spend_usd: Money
    reserved_usd: Money
    limits: Limits
    visitors: list[VisitorDayView]


@router.get("/usage")
async def read_usage(caller: MayManage, services: Shared) -> UsageView:
    """This month (UTC). Turns that stopped at the gate are not counted."""
    async with services.db.tenant(caller.tenant.id) as tx:
        meter, days = await meters.read(tx), await share.last_days(tx)
    return UsageView(
        month=f"{meter.day:%Y-%m}",
        plan=caller.tenant.plan,
        turns=meter.turns,
        spend_usd=meter.month_spend,
        today_spend_usd=meter.day_spend,
        reserved_usd=meter.reserved,
        limits=limits_of(caller.tenant),
        visitors=[VisitorDayView(**vars(day)) for day in days],
    )


@router.get("/ledger")
async def list_ledger(caller: MayManage, services: Shared, page: Paged) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        rows, cursor = await ledger.listed(tx, page)
    entries = [
        row.model_dump(exclude={"tenant_id", "cost"}) | {"cost_usd": float(row.cost)}
        for row in rows
    ]
    return {"entries": entries, "next_cursor": cursor}
