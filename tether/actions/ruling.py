"""Who may approve a write, if anyone. It is asked when a write is staged, and when confirmed."""

from collections.abc import Collection
from uuid import UUID

from tether.actions import allowances
from tether.actions.writes import Findings, Verdict, Write
from tether.plumbing.db import Tx


async def decide(
    tx: Tx, write: Write, findings: Findings, *, pending: bool, but: Collection[UUID] = ()
) -> Verdict:
    """The strictest of what the rules and the allowances say. It holds until `tx` ends.

    Pending actions count against a new one, `but` for those whose place it takes. They do not count
    against one that is being confirmed, since each will be decided in its turn.
    """
    verdict = findings.verdict
    if verdict.then == "deny" or not write.tool.allowances:
        return verdict
    await allowances.hold(tx)
    await allowances.catch_up(tx, write.tool)
    for allowance in write.tool.allowances:
        drawn = await allowances.drawn(tx, write, allowance, pending=pending, but=but)
        verdict = verdict.or_stricter(write.against(allowance, findings, drawn))
    return verdict
