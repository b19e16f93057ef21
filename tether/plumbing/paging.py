"""Lists are read newest first, a page at a time."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TypeVar
from uuid import UUID

from sqlmodel import SQLModel

from tether.plumbing.db import Tx
from tether.plumbing.errors import Invalid

Row = TypeVar("Row", bound=SQLModel)

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)


@dataclass(frozen=True)
class Page:
    limit: int = 50
    cursor: str | None = None

    async def of(
        self, tx: Tx, table: type[Row], query: str, *args: object, by: str = "created_at"
    ) -> tuple[list[Row], str | None]:
        """This page of the query's rows, and the next page's cursor if there is one."""
        after = f"where ({by}, id) < (${len(args) + 1}, ${len(args) + 2})" if self.cursor else ""
        # A plan that is kept for all arguments cannot use the index of an optional filter.
        await tx.execute("set local plan_cache_mode = force_custom_plan")
        rows = await tx.all(
            table,
            f"select * from ({query}) listed {after}"
            f" order by {by} desc, id desc limit {self.limit + 1}",
            *args,
            *(_position(self.cursor) if self.cursor else ()),
        )
        if len(rows) <= self.limit:
            return rows, None
        last = vars(rows[self.limit - 1])
        return rows[: self.limit], f"{(last[by] - EPOCH) // MICROSECOND}-{last['id'].hex}"


def _position(cursor: str) -> tuple[datetime, UUID]:
    try:
        moment, row_id = cursor.split("-")
        return EPOCH + int(moment) * MICROSECOND, UUID(row_id)
    except (ValueError, OverflowError):
        raise Invalid("invalid_cursor", "Pass `cursor` as `next_cursor` gave it.") from None
