"""Reservations before an attempt, and the append-only record of what it cost."""

from datetime import timedelta
from decimal import Decimal
from uuid import UUID

from models.tables.spend import LedgerEntry, Reservation
from models.tables.tenancy import Tenant
from tether import metrics
from tether.db import Tx
from tether.llm.exchange import Usage
from tether.shape import Shape
from tether.spend import meters, thresholds
from tether.tenancy.plans import Money, limits_of

# How long past its time-out an attempt may take to settle before it is taken for lost.
SETTLING_TIME = timedelta(seconds=30)


class OverBudget(Exception):
    """The worst case does not fit the budget, even with nothing else in flight."""


class Spent(Shape):
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: Money = Decimal(0)


async def reserve(tx: Tx, tenant: Tenant, reservation: Reservation) -> bool:
    """False while only others' reservations stand in the way."""
    limits = limits_of(tenant)
    if await meters.hold(tx, reservation.amount, limits):
        await tx.insert(reservation)
        return True
    if meters.room(await meters.read(tx), limits) < reservation.amount:
        raise OverBudget
    return False


async def settle(
    tx: Tx, tenant: Tenant, reservation: Reservation, usage: Usage, cost: Decimal, estimated: bool
) -> None:
    """Frees the reservation and books the cost, unless it has been settled already."""
    if not await tx.value("delete from reservations where id = $1 returning true", reservation.id):
        return
    if cost or usage != Usage():
        await tx.insert(
            LedgerEntry(
                **reservation.model_dump(
                    include={"id", "tenant_id", "turn_id", "purpose", "model"}
                ),
                input_tokens=usage.input_tokens,
                output_tokens=usage.output_tokens,
                cost=cost,
                estimated=estimated,
            )
        )
    meter = await meters.charge(tx, reservation.amount, cost)
    await thresholds.warn_if_crossed(tx, meter, limits_of(tenant), cost)
    metrics.tokens.labels("input").inc(usage.input_tokens)
    metrics.tokens.labels("output").inc(usage.output_tokens)
    metrics.spend.labels(reservation.purpose).inc(float(cost))


async def settle_lost(tx: Tx, tenant: Tenant, reservation: Reservation) -> None:
    """Nobody saw what the provider charged, and only the worst case is sure not to be less."""
    await settle(tx, tenant, reservation, Usage(), reservation.amount, estimated=True)


async def settle_abandoned(tx: Tx, tenant: Tenant, turn_id: UUID) -> None:
    """A turn's steps make one attempt at a time, so what they still hold is a dead attempt's."""
    held = (
        "select * from reservations where turn_id = $1 and purpose <> 'preferences'"
        " order by id for update"
    )
    for reservation in await tx.all(Reservation, held, turn_id):
        await settle_lost(tx, tenant, reservation)


async def spent_on(tx: Tx, turn_id: UUID) -> Spent:
    [totals] = await tx.records(
        """
        select coalesce(sum(input_tokens), 0) as input_tokens, coalesce(sum(cost), 0) as cost_usd,
            coalesce(sum(output_tokens), 0) as output_tokens
        from ledger where turn_id = $1
        """,
        turn_id,
    )
    return Spent(**totals)
