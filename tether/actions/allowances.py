"""How much of each allowance has been drawn."""

from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from uuid import UUID

from pydantic_core import from_json

from models.tables.actions import Action
from tether.actions.views import owner_of
from tether.actions.writes import Findings, Write, amount_of
from tether.expressions.scope import Scope, Unevaluable
from tether.plumbing.db import Tx
from tether.tenancy.owners import Owner
from tether.tools.rules import Allowance
from tether.tools.tool import Tool

_MAY_HAVE_RUN = "('executing', 'succeeded', 'unknown')"
_DRAWN = f"""
    select coalesce(sum(amount), 0) from draws left join actions
        on actions.id = action_id and actions.tenant_id = draws.tenant_id
    where draws.tenant_id = current_tenant() and draws.tool = $1 and expression = $2
        and drawn_at > now() - $3::interval and {{whose}}
        and coalesce(
            status in {_MAY_HAVE_RUN}
                or $4 and status = 'pending' and expires_at > now() and action_id <> all($5),
            is_confirmed  -- Its conversation has been deleted.
        )
"""
_BY_TENANT = _DRAWN.format(whose="true")
_BY_OWNER = _DRAWN.format(whose="draws.owner_kind = $6 and draws.owner_id = $7")
_UNDRAWN = f"""
    select * from actions where tenant_id = current_tenant() and tool = $1
        and coalesce(decided_at, created_at) > now() - $3::interval
        and (status = 'pending' or status in {_MAY_HAVE_RUN})
        and not exists (select from draws where action_id = actions.id and expression = $2)
"""
_DRAW = """
    insert into draws (tenant_id, action_id, expression, tool, owner_kind, owner_id,
        amount, is_confirmed, drawn_at, kept_until)
    values (current_tenant(), $1, $2, $3, $4, $5, $6, $7, $8, $9)
    on conflict (tenant_id, action_id, expression) do update
    set amount = $6, is_confirmed = $7, drawn_at = $8, kept_until = $9
"""


async def hold(tx: Tx) -> None:
    """Until the transaction ends, nobody else draws. It is taken after the conversation's lock."""
    await tx.execute(
        "select pg_advisory_xact_lock(hashtextextended('draws' || current_tenant(), 0))"
    )


async def drawn(
    tx: Tx, write: Write, allowance: Allowance, *, pending: bool, but: Collection[UUID]
) -> Decimal:
    """By the actions that may have run, and if asked, by the pending ones `but` for some."""
    counted = write.tool.name, allowance.sum, timedelta(seconds=allowance.seconds), pending, [*but]
    if allowance.per == "tenant":
        return Decimal(await tx.value(_BY_TENANT, *counted))
    return Decimal(await tx.value(_BY_OWNER, *counted, write.owner.kind, write.owner.id))


async def catch_up(tx: Tx, tool: Tool) -> None:
    """Draws for the actions that are older than their allowance, as far as their arguments tell."""
    for allowance in tool.allowances:
        window = timedelta(seconds=allowance.seconds)
        for action in await tx.all(Action, _UNDRAWN, tool.name, allowance.sum, window):
            amount, arguments = Decimal(0), from_json(action.arguments)
            with suppress(Unevaluable):
                amount = amount_of(allowance, Scope(owner_of(action), arguments=arguments))
            await _draw(tx, action, tool, allowance.sum, amount)


async def draw(tx: Tx, action: Action, tool: Tool, findings: Findings) -> None:
    """What cannot be evaluated goes to staff, and draws nothing."""
    for expression in {allowance.sum for allowance in tool.allowances}:
        await _draw(tx, action, tool, expression, findings.amounts.get(expression, Decimal(0)))


async def _draw(tx: Tx, action: Action, tool: Tool, expression: str, amount: Decimal) -> None:
    longest = timedelta(seconds=max(allowance.seconds for allowance in tool.allowances))
    at = action.decided_at or action.created_at
    whose = action.id, expression, action.tool, action.owner_kind, action.owner_id
    await tx.execute(_DRAW, *whose, amount, action.status != "pending", at, at + longest)


async def disown(tx: Tx, owner: Owner) -> None:
    """What an erased owner drew still counts for the tenant."""
    await tx.execute(
        "update draws set owner_id = '' where tenant_id = current_tenant()"
        " and owner_kind = $1 and owner_id = $2",
        owner.kind,
        owner.id,
    )


async def sweep(tx: Tx) -> None:
    await tx.execute("delete from draws where kept_until < now()")
