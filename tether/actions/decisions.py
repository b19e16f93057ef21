"""Who decides an action, and the decisions that ask no rule."""

from typing import Literal
from uuid import UUID

from models.tables.actions import Action
from tether.actions import store
from tether.actions.views import ActionView, owner_of, status_of
from tether.plumbing.db import Tx
from tether.plumbing.errors import Conflict, Forbidden
from tether.tenancy.callers import Caller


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


async def reject(tx: Tx, action: Action, actor: str, *, report: bool = True) -> Action:
    if rejected := await store.move(tx, action, ["pending"], "rejected", actor):
        if report:
            await store.report(tx, rejected)
        return rejected
    return await already(tx, action, "rejected")


async def resolve(
    tx: Tx, action: Action, status: Literal["succeeded", "failed"], actor: str
) -> Action:
    """Staff have looked at the host, and say what an `unknown` action really did."""
    if resolved := await store.move(tx, action, ["unknown"], status, actor):
        await store.report(tx, resolved)
        return resolved
    return await already(tx, action, status)


async def already(tx: Tx, action: Action, *agreeing: str) -> Action:
    action = await store.get(tx, action.id) or action
    if status_of(action) not in agreeing:
        raise conflict(
            "action_conflict", f"This action is {status_of(action)}. Nothing was changed.", action
        )
    return action


def conflict(code: str, message: str, action: Action) -> Conflict:
    view = ActionView.of(action)
    return Conflict(code, message, status=view.status, action=view)
