"""Rate limits that hold across every API process."""

import math
from datetime import timedelta

from tether.plumbing.db import Tx
from tether.plumbing.errors import TooFast
from tether.tenancy.keys import digest

MINUTE = timedelta(minutes=1)


async def admit(tx: Tx, subject: str, per_minute: int) -> None:
    if wait := await count(tx, subject, per_minute, MINUTE):
        raise TooFast(
            "rate_limited", f"The limit is {per_minute} a minute. Try again in {wait} s.", wait
        )


async def count(tx: Tx, subject: str, most: int, window: timedelta) -> int:
    """One hit, in a window that begins with the first. Gives the seconds to wait, or 0."""
    [(hits, left)] = await tx.records(
        """
        insert into rate_windows as seen (subject, tenant_id, ends_at, hits)
        values ($1, current_tenant(), now() + $2, 1)
        on conflict (subject, tenant_id) do update set
            hits = case when seen.ends_at > now() then seen.hits + 1 else 1 end,
            ends_at = case when seen.ends_at > now() then seen.ends_at else excluded.ends_at end
        returning hits, ends_at - now()
        """,
        digest(subject),
        window,
    )
    return math.ceil(left.total_seconds()) if hits > most else 0


async def sweep(tx: Tx) -> None:
    await tx.execute("delete from rate_windows where ends_at < now()")
