from uuid import UUID

from fastapi import APIRouter

from api.auth import ApiKey, MayManage, MayOversee
from api.context import Paged, Shared
from tether.plumbing.errors import Forbidden
from tether.staff import links, members
from tether.tenancy import audit

router = APIRouter(prefix="/v1/staff", tags=["staff"])


@router.get("")
async def list_staff(caller: MayOversee, services: Shared, page: Paged) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        rows, cursor = await members.listed(tx, page)
    return {"staff": [members.view(row) for row in rows], "next_cursor": cursor}


@router.post("", status_code=201)
async def add_staff(
    new: members.NewMember, caller: MayManage, services: Shared
) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        return members.view(await members.add(tx, new, caller.actor))


@router.delete("/{member_id}", status_code=204)
async def remove_staff(member_id: UUID, caller: MayManage, services: Shared) -> None:
    async with services.db.tenant(caller.tenant.id) as tx:
        await members.remove(tx, member_id, caller.actor)


@router.post("/{member_id}/sign-in-link", status_code=201)
async def issue_sign_in_link(
    member_id: UUID, caller: MayManage, key: ApiKey, services: Shared
) -> dict[str, object]:
    if key is None:  # Or one member could act under another's name.
        raise Forbidden("secret_key_required", "This route takes the secret key, not a sign-in.")
    async with services.db.tenant(caller.tenant.id) as tx:
        await members.hold(tx, member_id)
        url, expires_at = await links.issue(tx, services.settings.url, member_id, caller.key_id)
        await audit.record(tx, caller.actor, "staff.link_issued", member_id)
    return {"url": url, "expires_at": expires_at}
