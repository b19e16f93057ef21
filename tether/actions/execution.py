"""Running a confirmed action. Each attempt is on record before the host hears of it."""

from pydantic_core import from_json

from models.contracts.action import ActionRef
from models.tables.actions import Action, Execution
from tether.actions import store
from tether.actions.views import Status, owner_of
from tether.blocks import Block
from tether.direct import fields
from tether.plumbing.db import Database, Tx, through_outage
from tether.plumbing.errors import TryAgain
from tether.tenancy import tenants
from tether.tools import guards
from tether.tools.dispatch import Attempt, Dispatcher, Invocation
from tether.tools.tool import Tool

ATTEMPTS = 5  # For an idempotent tool. Any other gets one.
WAITING_SECONDS = 0.25
# These statuses refuse the request itself. With any other, the host may have answered before it
# looked up the idempotency key, so an earlier attempt may still have run.
CONCLUSIVE = (400, 402, 422)


async def execute(db: Database, dispatcher: Dispatcher, ref: ActionRef, timeout: float) -> str:
    """One attempt, and the status that it leaves. Raises TryAgain."""
    async with db.tenant(ref.tenant_id) as tx:
        if (action := await _hold(tx, ref)) is None:
            return "erased"
        if action.status != "executing":
            return action.status
        if await store.is_behind(tx, action):
            raise TryAgain("An earlier action is running", after=WAITING_SECONDS)
        tool = Tool.model_validate_json(action.definition)
        earlier = await store.executions(tx, action.id)
        if len(earlier) >= _attempts(tool):  # The worker died before it could record the last.
            return await _finish(tx, action, tool, "unknown")
        execution = Execution(tenant_id=ref.tenant_id, action_id=action.id, number=len(earlier) + 1)
        await tx.insert(execution)
        tenant = await tenants.current(tx)

    invocation = Invocation(
        tenant=tenant,
        tool=tool,
        arguments=from_json(action.arguments),
        owner=owner_of(action),
        session_id=action.session_id,
        turn_id=action.turn_id,
        key=str(action.id),
    )
    attempt = await dispatcher.send(invocation, timeout)
    status = _verdict(tool, attempt, earlier)

    async def record() -> str:
        async with db.tenant(ref.tenant_id) as tx:
            return await _record(tx, ref, tool, execution, attempt, status)

    recorded = await through_outage(record)  # Only this process knows what the host said.
    if recorded == "executing":
        raise TryAgain(attempt.status)
    return recorded


def _attempts(tool: Tool) -> int:
    return ATTEMPTS if tool.idempotent else 1


def _verdict(tool: Tool, attempt: Attempt, earlier: list[Execution]) -> Status:
    if attempt.status == "ok":
        return "succeeded"
    was_in_doubt = any(each.status not in ("refused", "unreachable", "blocked") for each in earlier)
    # After a lost attempt, a 409 is the host saying that it is still at work on this key.
    is_passing = attempt.is_worth_retrying or (was_in_doubt and attempt.http_status == 409)
    if is_passing and len(earlier) + 1 < _attempts(tool):
        return "executing"
    is_in_doubt = attempt.is_in_doubt or (was_in_doubt and attempt.http_status not in CONCLUSIVE)
    return "unknown" if is_in_doubt else "failed"


async def _hold(tx: Tx, ref: ActionRef) -> Action | None:
    """Under its conversation's lock, which every change to an action takes."""
    await tx.execute(
        "select from conversations where id = (select conversation_id from actions where id = $1)"
        " for no key update",
        ref.action_id,
    )
    return await store.get(tx, ref.action_id)


async def _record(
    tx: Tx, ref: ActionRef, tool: Tool, execution: Execution, attempt: Attempt, status: Status
) -> str:
    if (action := await _hold(tx, ref)) is None:
        return "erased"
    await tx.execute(
        "update executions set status = $2, http_status = $3, result = $4, finished_at = now()"
        " where id = $1",
        execution.id,
        attempt.status,
        attempt.http_status,
        attempt.text,
    )
    if status == "executing":
        return action.status
    if status == "failed" and attempt.reason:
        await tx.execute("update actions set reason = $2 where id = $1", action.id, attempt.reason)
    return await _finish(tx, action, tool, status, attempt.text)


async def _finish(tx: Tx, action: Action, tool: Tool, status: Status, result: str = "") -> str:
    # An attempt that was given up for lost can still come back with the host's yes.
    sources: list[Status] = ["executing", "unknown"] if status == "succeeded" else ["executing"]
    if finished := await store.move(tx, action, sources, status, "tether"):
        await store.report(
            tx, finished, _shown(action, tool, result) if status == "succeeded" else []
        )
    return (finished or action).status


def _shown(action: Action, tool: Tool, result: str) -> list[Block]:
    try:
        result = guards.screened(tool, owner_of(action), from_json(action.arguments), result)
    except guards.Withheld:
        return []
    return fields.show(result, tool.direct or [], tool.labels_in(action.language))


async def expire(tx: Tx, action: Action) -> None:
    if expired := await store.move(tx, action, ["expired"], "expired", "tether"):
        await store.report(tx, expired)
