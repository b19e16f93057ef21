"""What time leaves behind in the database."""

from contextlib import suppress

from models.tables.actions import Action
from models.tables.spend import Reservation
from tether.actions.execution import expire
from tether.context import snapshot
from tether.errors import NotFound
from tether.events import housekeeping as events
from tether.services import Services
from tether.spend import ledger
from tether.tenancy import rates, tenants

BATCH = 500


async def settle_reservations(services: Services) -> None:
    """Those whose attempt died with its worker."""
    async with services.db.system() as tx:
        query = "select * from reservations where expires_at < now() limit $1"
        lost = await tx.all(Reservation, query, BATCH)
    for reservation in lost:
        with suppress(NotFound):
            async with services.db.tenant(reservation.tenant_id) as tx:
                await ledger.settle_lost(tx, await tenants.current(tx), reservation)


async def expire_actions(services: Services) -> None:
    async with services.db.system() as tx:
        query = "select * from actions where status = 'pending' and expires_at <= now() limit $1"
        late = await tx.all(Action, query, BATCH)
    for action in late:
        with suppress(NotFound):
            async with services.db.tenant(action.tenant_id) as tx:
                await expire(tx, action)


async def sweep(services: Services) -> None:
    async with services.db.system() as tx:
        for sweep_one in (rates.sweep, snapshot.sweep, events.sweep):
            await sweep_one(tx)
