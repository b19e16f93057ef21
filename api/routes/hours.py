from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel

from api.auth import MayManage, MayOversee
from api.context import Shared
from models.tables.base import now
from tether.conversations import hours
from tether.conversations.hours import OpeningHours

router = APIRouter(prefix="/v1/opening-hours", tags=["inbox"])


class HoursView(BaseModel):
    hours: OpeningHours | None
    staff_back_at: datetime | None  # Null while staff are in.


def _view(opening_hours: OpeningHours | None) -> HoursView:
    back_at = opening_hours.back_at(now()) if opening_hours else None
    return HoursView(hours=opening_hours, staff_back_at=back_at)


@router.get("")
async def read_opening_hours(caller: MayOversee, services: Shared) -> HoursView:
    async with services.db.tenant(caller.tenant.id) as tx:
        return _view(await hours.get(tx))


@router.put("")
async def replace_opening_hours(
    body: OpeningHours, caller: MayManage, services: Shared
) -> HoursView:
    async with services.db.tenant(caller.tenant.id) as tx:
        await hours.replace(tx, body, caller.actor)
    return _view(body)


@router.delete("", status_code=204)
async def remove_opening_hours(caller: MayManage, services: Shared) -> None:
    """Staff then count as always in."""
    async with services.db.tenant(caller.tenant.id) as tx:
        await hours.replace(tx, None, caller.actor)
