from tether.db import Tx
from tether.events import log
from tether.staff import links, mailing, sign_ins


async def sweep(tx: Tx) -> None:
    """In a system transaction: old events and mail, and expired links and sign-ins."""
    for subject in (log, mailing, links, sign_ins):
        await subject.sweep(tx)
