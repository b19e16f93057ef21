from datetime import datetime
from typing import Literal
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel

from api.auth import Decision, MayChat, MayChatOrDecide, MayDecide
from api.context import Paged, Shared, Temporal
from models.contracts.action import ActionRef
from models.tables.actions import Action
from tether.actions import decisions, store
from tether.actions.approvals import Approvals
from tether.actions.views import ActionView, Status
from tether.plumbing.shape import Shape
from tether.tenancy.callers import Caller
from workflows.action import start_action

router = APIRouter(prefix="/v1/actions", tags=["actions"])


class Resolution(Shape):
    status: Literal["succeeded", "failed"]


class ExecutionView(BaseModel, from_attributes=True):
    number: int
    status: str
    http_status: int | None
    result: str | None
    created_at: datetime
    finished_at: datetime | None


class ActionRecord(ActionView):
    """With what only the business may see."""

    decided_by: str | None
    executions: list[ExecutionView]


class ActionPage(BaseModel):
    actions: list[ActionView]
    next_cursor: str | None


def _view(caller: Caller, action: Action) -> ActionView:
    return ActionView.of(action, for_staff=caller.may("oversee"))


@router.get("")
async def list_actions(
    caller: MayChat,
    services: Shared,
    page: Paged,
    status: Status | None = None,
    approval: Literal["owner", "staff"] | None = None,
) -> ActionPage:
    async with services.db.tenant(caller.tenant.id) as tx:
        actions, cursor = await store.listed(tx, caller, page, status, approval)
    return ActionPage(actions=[_view(caller, action) for action in actions], next_cursor=cursor)


@router.get("/{action_id}")
async def read_action(
    action_id: UUID, caller: MayChat, services: Shared
) -> ActionRecord | ActionView:
    async with services.db.tenant(caller.tenant.id) as tx:
        action = await store.find(tx, caller, action_id)
        if not caller.may("oversee"):
            return ActionView.of(action)
        return ActionRecord.of(
            action, for_staff=True, executions=await store.executions(tx, action_id)
        )


@router.post("/{action_id}/confirm")
async def confirm_action(
    action_id: UUID,
    caller: MayChatOrDecide,
    services: Shared,
    temporal: Temporal,
    body: Decision | None = None,
) -> ActionView:
    """Its tool's rules are asked again. `summary`, if given, must still be the action's."""
    approvals = Approvals(services.db, services.dispatcher, services.profiles)
    timeout = services.settings.tool_timeout_seconds
    action = await approvals.confirm(caller, action_id, body.summary if body else None, timeout)
    if action.status == "executing":
        ref = ActionRef(tenant_id=action.tenant_id, action_id=action.id)
        await start_action(temporal, services.settings, ref)
    return _view(caller, action)


@router.post("/{action_id}/reject")
async def reject_action(action_id: UUID, caller: MayChatOrDecide, services: Shared) -> ActionView:
    async with services.db.tenant(caller.tenant.id) as tx:
        action = await decisions.find(tx, caller, action_id)
        return _view(caller, await decisions.reject(tx, action, caller.actor))


@router.post("/{action_id}/resolve")
async def resolve_action(
    action_id: UUID, body: Resolution, caller: MayDecide, services: Shared
) -> ActionView:
    """Says what an `unknown` action really did. Nothing is sent to the host."""
    async with services.db.tenant(caller.tenant.id) as tx:
        action = await store.find(tx, caller, action_id)
        return _view(caller, await decisions.resolve(tx, action, body.status, caller.actor))
