"""When a tenant's staff are in. A tenant that gives no hours is always open."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, Field

from models.tables.base import now
from tether.plumbing import changes
from tether.plumbing.db import Tx
from tether.plumbing.shape import Shape
from tether.tenancy import audit

Day = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
DAYS = get_args(Day)
A_DAY = timedelta(days=1)

_zones = cache(available_timezones)


def _known_zone(name: str) -> str:
    if name not in _zones():
        raise ValueError("name a time zone, such as Asia/Tbilisi")
    return name


def _time_of_day(typed: str) -> str:
    try:
        if typed == "24:00" or time.fromisoformat(typed).strftime("%H:%M") == typed:
            return typed
    except ValueError:
        pass
    raise ValueError("write a time of day, such as 09:00")


class Shift(Shape):
    """One that closes no later than it opens runs into the next day."""

    day: Day
    opens: Annotated[str, AfterValidator(_time_of_day)]
    closes: Annotated[str, AfterValidator(_time_of_day)]


class OpeningHours(Shape):
    time_zone: Annotated[str, AfterValidator(_known_zone)]
    shifts: list[Shift] = Field(min_length=1, max_length=50)
    holidays: list[date] = Field(default=[], max_length=400)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def back_at(self, moment: datetime) -> datetime | None:
        """When staff are next in, or None if they are in at that moment."""
        yesterday = moment.astimezone(self.zone).date() - A_DAY
        opens = next(opens for opens, closes in self._from(yesterday) if closes > moment)
        return opens if opens > moment else None

    def _from(self, day: date) -> Iterator[tuple[datetime, datetime]]:
        """Every opening with its closing, in order and without end."""
        shifts, holidays = sorted(self.shifts, key=lambda shift: shift.opens), set(self.holidays)
        while True:
            for shift in shifts:
                if shift.day == DAYS[day.weekday()] and day not in holidays:
                    last_day = day if shift.closes > shift.opens else day + A_DAY
                    yield self._at(day, shift.opens), self._at(last_day, shift.closes)
            day += A_DAY

    def _at(self, day: date, clock: str) -> datetime:
        hours, minutes = map(int, clock.split(":"))
        midnight = datetime.combine(day, time(), self.zone)
        return (midnight + timedelta(hours=hours, minutes=minutes)).astimezone(UTC)


async def get(tx: Tx) -> OpeningHours | None:
    stored = await tx.value("select opening_hours from tenants where id = current_tenant()")
    return OpeningHours.model_validate(stored) if stored else None


async def staff_back_at(tx: Tx) -> datetime | None:
    """None if staff are in."""
    hours = await get(tx)
    return hours.back_at(now()) if hours else None


async def replace(tx: Tx, hours: OpeningHours | None, actor: str) -> None:
    """Whoever waits out of hours is shown the new time."""
    waiting = await tx.records(
        """
        update conversations set staff_back_at = coalesce($1, now()),
            first_due_at = case when first_due_at > now() then coalesce($1, now())
                else first_due_at end
        where id = any(array(
            select id from conversations
            where tenant_id = current_tenant() and staff_back_at is not null
            order by id for no key update
        )) returning id
        """,
        hours and hours.back_at(now()),
    )
    await tx.execute(
        "update tenants set opening_hours = $1 where id = current_tenant()",
        hours and hours.model_dump(mode="json"),
    )
    await audit.record(tx, actor, "opening_hours.changed", "opening_hours")
    await changes.announce(tx, *(conversation_id for (conversation_id,) in waiting))
