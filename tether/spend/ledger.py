"""Reservations before an attempt, and the append-only record of what it cost."""

from datetime import timedelta
from decimal import Decimal
from uuid import UUID

from models.tables.spend import LedgerEntry, Meter, Reservation
from models.tables.tenancy import Tenant
from tether.llm.exchange import Usage
from tether.plumbing import metrics
from tether.plumbing.db import CONFINED, Database, Tx
from tether.plumbing.paging import Page
from tether.plumbing.shape import Shape
from tether.spend import meters, thresholds
from tether.tenancy.plans import Limits, Money, limits_of

# How long past its time-out an attempt may take to settle before it is taken for lost.
SETTLING_TIME = timedelta(seconds=30)


class OverBudget(Exception):
    """The worst case does not fit the budget, even with nothing else in flight."""


class Spent(Shape):
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: Money = Decimal(0)


async def reserve(tx: Tx, limits: Limits, reservation: Reservation) -> bool:
    """Tests the budget and takes from it in one statement, so the meter is barely locked."""
    is_reserved = await tx.value(
        f"""
        with held as (
            update meters set reserved = reserved + $2
            where {CONFINED} and tenant_id = $1 and day >= current_date
                and day_spend + reserved + $2 <= $3 and month_spend + reserved + $2 <= $4
            returning tenant_id
        )
        insert into reservations (tenant_id, amount, id, turn_id, purpose, model, expires_at)
        select tenant_id, $2, $5, $6, $7, $8, $9 from held returning true
        """,
        reservation.tenant_id,
        reservation.amount,
        limits.daily_spend_usd,
        limits.monthly_spend_usd,
        reservation.id,
        reservation.turn_id,
        reservation.purpose,
        reservation.model,
        reservation.expires_at,
    )
    return bool(is_reserved)


async def require_room(tx: Tx, limits: Limits, amount: Decimal) -> None:
    """Passes if only reservations, or a meter that still counts yesterday, stood in the way."""
    if meters.room(await meters.read(tx), limits) < amount:
        raise OverBudget


# One statement, so that the meter, which all of a tenant's calls share, is barely locked.
_SETTLE = f"""
    with freed as (delete from reservations where {CONFINED} and id = $2 returning *), booked as (
        insert into ledger (
            id, tenant_id, turn_id, purpose, model, input_tokens, output_tokens, cost, estimated
        )
        select id, tenant_id, turn_id, purpose, model, $3, $4, $5, $6 from freed where $7
    )
    update meters set reserved = reserved - freed.amount, day = greatest(day, current_date),
        day_spend = {meters.TODAY.format("day_spend")} + $5,
        month_spend = {meters.THIS_MONTH.format("month_spend")} + $5,
        turns = {meters.THIS_MONTH.format("turns")}
    from freed where {CONFINED} and meters.tenant_id = $1 returning meters.*
"""


async def settle(
    db: Database,
    tenant: Tenant,
    reservation: Reservation,
    usage: Usage,
    cost: Decimal,
    estimated: bool,
) -> None:
    """Frees the reservation and books the cost, unless it has been settled already."""
    tokens, is_booked = (usage.input_tokens, usage.output_tokens), bool(cost) or usage != Usage()
    async with db.statement() as tx:
        arguments = tenant.id, reservation.id, *tokens, cost, estimated, is_booked
        if (meter := await tx.first(Meter, _SETTLE, *arguments)) is None:
            return
    await thresholds.warn_if_crossed(db, meter, limits_of(tenant), cost)
    metrics.tokens.labels("input").inc(usage.input_tokens)
    metrics.tokens.labels("output").inc(usage.output_tokens)
    metrics.spend.labels(reservation.purpose).inc(float(cost))


async def settle_lost(db: Database, tenant: Tenant, reservation: Reservation) -> None:
    """Nobody saw what the provider charged, and only the worst case is sure not to be less."""
    await settle(db, tenant, reservation, Usage(), reservation.amount, estimated=True)


async def held_for(tx: Tx, turn_id: UUID, purpose: str) -> list[Reservation]:
    query = "select * from reservations where turn_id = $1 and purpose = $2"
    return await tx.all(Reservation, query, turn_id, purpose)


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


async def listed(tx: Tx, page: Page) -> tuple[list[LedgerEntry], str | None]:
    return await page.of(tx, LedgerEntry, "select * from ledger where tenant_id = current_tenant()")


async def overdue(tx: Tx, limit: int) -> list[Reservation]:
    """Reservations whose attempt died with its worker."""
    query = "select * from reservations where expires_at < now() limit $1"
    return await tx.all(Reservation, query, limit)
