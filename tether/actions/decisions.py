"""A person's decision on an action."""

from typing import Literal
from uuid import UUID

from models.tables.actions import Action
from tether.actions import store
from tether.actions.views import ActionView, owner_of, status_of
from tether.plumbing.db import Tx
from tether.plumbing.errors import Conflict, Forbidden
from tether.tenancy.callers import Caller
from tether.tools import catalog
from tether.tools.tool import Tool

CONFIRMED = ("executing", "succeeded", "failed", "unknown")


async def find(tx: Tx, caller: Caller, action_id: UUID) -> Action:
    """An action that is the caller's to decide."""
    action = await store.find(tx, caller, action_id)
    if "staff" in (action.approval, action.owner_kind):
        caller.hold_to_role("decide")
    if action.approval == "staff" and not caller.may("decide"):
        raise Forbidden("staff_approval_required", "Only the business's staff decide this action.")
    if action.approval == "owner" and caller.owner != owner_of(action):
        raise Forbidden(
            "owner_approval_required",
            "Only its owner decides this action. Send their token, user id or `session_id`.",
        )
    return action


async def confirm(tx: Tx, action: Action, actor: str) -> Action:
    """Confirming again is harmless. The caller starts the workflow once this has committed."""
    if status_of(action) == "pending" and not await _is_as_staged(tx, action):
        raise _conflict("tool_changed", "Its tool has changed or gone since. Ask again.", action)
    if confirmed := await store.move(tx, action, ["pending"], "executing", actor):
        return confirmed
    return await _already(tx, action, *CONFIRMED)


async def reject(tx: Tx, action: Action, actor: str, *, report: bool = True) -> Action:
    if rejected := await store.move(tx, action, ["pending"], "rejected", actor):
        if report:
            await store.report(tx, rejected)
        return rejected
    return await _already(tx, action, "rejected")


async def resolve(
    tx: Tx, action: Action, status: Literal["succeeded", "failed"], actor: str
) -> Action:
    """Staff have looked at the host, and say what an `unknown` action really did."""
    if resolved := await store.move(tx, action, ["unknown"], status, actor):
        await store.report(tx, resolved)
        return resolved
    return await _already(tx, action, status)


async def _is_as_staged(tx: Tx, action: Action) -> bool:
    """The audience is a part of the tool, so one that is unchanged is still open to the owner."""
    staged = Tool.model_validate_json(action.definition)
    version = await tx.value("select catalog_version from tenants where id = current_tenant()")
    namesakes = [tool for tool in await catalog.load(tx, version) if tool.name == staged.name]
    return any(tool.fingerprint == staged.fingerprint for tool in namesakes)


async def _already(tx: Tx, action: Action, *agreeing: str) -> Action:
    action = await store.get(tx, action.id) or action
    if status_of(action) not in agreeing:
        raise _conflict("action_conflict", f"This action is {status_of(action)}.", action)
    return action


def _conflict(code: str, message: str, action: Action) -> Conflict:
    view = ActionView.of(action)
    return Conflict(code, f"{message} Nothing was changed.", status=view.status, action=view)
