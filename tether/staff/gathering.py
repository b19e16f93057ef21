"""A notice goes at once. More of its kind wait out a pause, and then go as one letter."""

from datetime import timedelta

from models.tables.staff import Mail
from tether.plumbing.db import Tx

PAUSE = timedelta(minutes=2)  # Longer than any attempt to send, so no two letters overlap.
GATHERED = ("handoff", "approval_needed", "outcome_unknown")  # What guests can cause.

# The mail that began a pause may be tried again within it.
_BEGIN_PAUSE = """
    insert into mail_pauses as pause (member_id, kind, tenant_id, mail_id, ends_at)
    values ($1, $2, current_tenant(), $3, now() + $4)
    on conflict (member_id, kind) do update set mail_id = $3, ends_at = excluded.ends_at
    where pause.ends_at <= now() or pause.mail_id = $3 returning true
"""
_HOLD = """
    update mail set due_at = ends_at, tries = tries - 1 from mail_pauses pause
    where id = $1 and (pause.member_id, pause.kind) = (mail.member_id, mail.kind)
"""
_WAITING = """
    select * from mail where tenant_id = current_tenant() and member_id = $1 and kind = $2
    order by created_at
"""


async def gather(tx: Tx, mail: Mail) -> list[Mail]:
    """All that goes in this mail's letter, oldest first. Nothing, if it has to wait."""
    if mail.kind not in GATHERED:
        return [mail]
    if await tx.value(_BEGIN_PAUSE, mail.member_id, mail.kind, mail.id, PAUSE):
        return await tx.all(Mail, _WAITING, mail.member_id, mail.kind)
    await tx.execute(_HOLD, mail.id)
    return []
