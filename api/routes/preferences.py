from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query

from api.auth import MayChat
from api.context import Shared
from tether.conversations import store
from tether.memory import preferences
from tether.plumbing.db import Tx
from tether.plumbing.errors import Forbidden, Invalid, NotFound
from tether.plumbing.shape import Shape
from tether.tenancy import audit
from tether.tenancy.callers import Caller
from tether.tenancy.owners import HostId, Owner

router = APIRouter(prefix="/v1/preferences", tags=["preferences"])


class Whose(Shape):
    """With neither, the customer or staff member that the headers name."""

    customer_id: HostId | None = None
    session_id: HostId | None = None


class PreferenceView(Shape):
    key: str
    value: str
    confidence: float
    updated_at: datetime


Named = Annotated[Whose, Query()]


@router.get("")
async def list_preferences(whose: Named, caller: MayChat, services: Shared) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        rows = await preferences.listed(tx, await _owner(tx, caller, whose))
    views = [PreferenceView.model_validate(row, from_attributes=True) for row in rows]
    return {"preferences": views, "next_cursor": None}  # An owner has less than a page of them.


@router.delete("", status_code=204)
async def delete_preferences(whose: Named, caller: MayChat, services: Shared) -> None:
    async with services.db.tenant(caller.tenant.id) as tx:
        await _forget(tx, caller, whose, key=None)


@router.delete("/{key}", status_code=204)
async def delete_preference(key: str, whose: Named, caller: MayChat, services: Shared) -> None:
    async with services.db.tenant(caller.tenant.id) as tx:
        if not await _forget(tx, caller, whose, key):
            raise NotFound("unknown_preference", "No such key. GET /v1/preferences lists them.")


async def _forget(tx: Tx, caller: Caller, whose: Whose, key: str | None) -> int:
    owner = await _owner(tx, caller, whose)
    if owner != caller.owner:
        caller.hold_to_role("manage")
    if gone := await preferences.forget(tx, owner, key):
        await audit.record(tx, caller.actor, "preferences.deleted", owner.kind)
    return gone


async def _owner(tx: Tx, caller: Caller, whose: Whose) -> Owner:
    if whose.customer_id:
        customer = Owner("customer", whose.customer_id)
        if not caller.may_see(customer):
            raise NotFound("unknown_customer", "Naming another customer takes the secret key.")
        return customer
    if caller.owner is None:
        raise Invalid(
            "owner_required",
            "Say whose preferences: send X-Tether-Customer-Token or X-Tether-User-Id,"
            " or pass `customer_id` or a visitor's `session_id`.",
        )
    if caller.session_id is not None and not await store.is_a_visitors(tx, caller.session_id):
        raise Forbidden("session_not_yours", "Pass the `session_id` that Tether issued to you.")
    return caller.owner
