"""Personal data: exporting a customer, and erasing a customer, a conversation or a tenant."""

from uuid import UUID

from fastapi import APIRouter, Response
from pydantic_core import to_json

from api.auth import Admin, MayChat, MayManage
from api.context import Shared
from tether.conversations import store
from tether.privacy import erasure, export
from tether.tenancy import audit
from tether.tenancy.owners import HostId

router = APIRouter(prefix="/v1", tags=["personal data"])


# `:path`, because a host's id for a customer may hold a slash.
@router.get("/customers/{customer_id:path}/export")
async def export_customer(customer_id: HostId, caller: MayManage, services: Shared) -> Response:
    async with services.db.tenant(caller.tenant.id) as tx:
        document = await export.customer(tx, customer_id)
        await audit.record(tx, caller.actor, "customer.exported", "customer")
    headers = {"Cache-Control": "no-store"}
    return Response(to_json(document), media_type="application/json", headers=headers)


@router.delete("/customers/{customer_id:path}", status_code=204)
async def erase_customer(customer_id: HostId, caller: MayManage, services: Shared) -> None:
    """Succeeds too if Tether holds nothing about them, so it is safe to repeat."""
    async with services.db.tenant(caller.tenant.id) as tx:
        await erasure.customer(tx, customer_id, caller.actor)


@router.delete("/conversations/{name}", status_code=204)
async def erase_conversation(name: str, caller: MayChat, services: Shared) -> None:
    """By session id or id. Its owner may, and so may the business or its admin."""
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
        if store.owner_of(conversation) != caller.owner:
            caller.hold_to_role("manage")
        await erasure.conversation(tx, conversation.id, caller.actor)


@router.delete("/admin/tenants/{tenant_id}", status_code=204, dependencies=[Admin])
async def erase_tenant(tenant_id: UUID, services: Shared) -> None:
    await erasure.tenant(services.db, tenant_id)
