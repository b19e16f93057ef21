"""Rate limits that hold across every API process."""

import math

from tether.plumbing.db import Tx
from tether.plumbing.errors import TooFast
from tether.tenancy.keys import digest


async def admit(tx: Tx, subject: str, per_minute: int) -> None:
    """Counts one hit in the minute that began with the subject's first."""
    [(hits, left)] = await tx.records(
        """
        insert into rate_windows as seen (subject, tenant_id, ends_at, hits)
        values ($1, current_tenant(), now() + interval '1 minute', 1)
        on conflict (subject, tenant_id) do update set
            hits = case when seen.ends_at > now() then seen.hits + 1 else 1 end,
            ends_at = case when seen.ends_at > now() then seen.ends_at else excluded.ends_at end
        returning hits, ends_at - now()
        """,
        digest(subject),
    )
    if hits > per_minute:
        wait = math.ceil(left.total_seconds())
        raise TooFast(
            "rate_limited", f"The limit is {per_minute} a minute. Try again in {wait} s.", wait
        )


async def sweep(tx: Tx) -> None:
    await tx.execute("delete from rate_windows where ends_at < now()")
