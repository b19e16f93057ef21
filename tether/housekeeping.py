"""What time leaves behind in the database."""

from contextlib import suppress

from models.tables.actions import Action
from models.tables.spend import Reservation
from tether.actions import allowances, execution
from tether.actions import store as actions
from tether.attachments import store as attachments
from tether.channels import arrivals
from tether.channels import links as account_links
from tether.context import snapshot
from tether.events import log as events
from tether.inbox import filing
from tether.knowledge import questions
from tether.plumbing.db import Database
from tether.plumbing.errors import NotFound
from tether.plumbing.tasks import for_each
from tether.spend import ledger
from tether.staff import links, mailing, sign_ins
from tether.tenancy import rates, tenants

BATCH = 500


async def settle_reservations(db: Database) -> None:
    async def settle(reservation: Reservation) -> None:
        with suppress(NotFound):
            async with db.tenant(reservation.tenant_id) as tx:
                tenant = await tenants.current(tx)
            await ledger.settle_lost(db, tenant, reservation)

    async with db.system() as tx:
        lost = await ledger.overdue(tx, BATCH)
    await for_each(lost, settle)


async def expire_actions(db: Database) -> None:
    async def expire(action: Action) -> None:
        with suppress(NotFound):
            async with db.tenant(action.tenant_id) as tx:
                await execution.expire(tx, action)

    async with db.system() as tx:
        late = await actions.overdue(tx, BATCH)
    await for_each(late, expire)


async def sweep(db: Database) -> None:
    async with db.system() as tx:
        for subject in (rates, allowances, snapshot, events, mailing, links, sign_ins):
            await subject.sweep(tx)
    for subject in (attachments, arrivals, account_links, questions):
        async with db.system() as tx:
            await subject.sweep(tx)
    await filing.file_backlog(db)
