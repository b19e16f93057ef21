from datetime import timedelta
from uuid import UUID

from fastapi import APIRouter

from api.auth import ApiKey, MayManage, MayOversee
from api.context import Paged, Shared
from tether.plumbing.db import Tx
from tether.plumbing.errors import Forbidden
from tether.plumbing.shape import Shape
from tether.staff import links, members
from tether.tenancy import audit
from tether.tenancy.callers import Caller, Role

router = APIRouter(prefix="/v1/staff", tags=["staff"])


class MemberChange(Shape):
    role: Role


@router.get("")
async def list_staff(caller: MayOversee, services: Shared, page: Paged) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        rows, cursor = await members.listed(tx, page)
    return {"staff": [members.view(row) for row in rows], "next_cursor": cursor}


@router.post("", status_code=201)
async def add_staff(
    new: members.NewMember, caller: MayManage, services: Shared
) -> dict[str, object]:
    """Mails them an invitation, unless `invite` is false or this Tether sends no mail."""
    async with services.db.tenant(caller.tenant.id) as tx:
        member = await members.add(tx, new, caller.actor)
        if new.invite and services.settings.smtp_url:
            await links.invite(tx, member.id)
    return members.view(member)


@router.patch("/{member_id}")
async def change_staff(
    member_id: UUID, change: MemberChange, caller: MayManage, services: Shared
) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        return members.view(await members.change_role(tx, member_id, change.role, caller))


@router.delete("/{member_id}", status_code=204)
async def remove_staff(member_id: UUID, caller: MayManage, services: Shared) -> None:
    async with services.db.tenant(caller.tenant.id) as tx:
        await members.remove(tx, member_id, caller)


@router.post("/{member_id}/invitation", status_code=201)
async def invite_staff(member_id: UUID, caller: MayManage, services: Shared) -> dict[str, object]:
    """Mails it again. If this Tether sends no mail, the answer has the link, to be handed over."""
    settings = services.settings
    async with services.db.tenant(caller.tenant.id) as tx:
        await members.hold(tx, member_id)
        if settings.smtp_url is None:
            link = await _handed_over(
                tx, caller, member_id, settings.url, links.INVITATION_LIFETIME
            )
            return {"mailed": False, **link}
        await links.invite(tx, member_id)
        await audit.record(tx, caller.actor, "staff.invited", member_id)
    return {"mailed": True}


@router.post("/{member_id}/sign-in-link", status_code=201)
async def issue_sign_in_link(
    member_id: UUID, caller: MayManage, key: ApiKey, services: Shared
) -> dict[str, object]:
    if key is None:  # Or one member could act under another's name.
        raise Forbidden("secret_key_required", "This route takes the secret key, not a sign-in.")
    async with services.db.tenant(caller.tenant.id) as tx:
        await members.hold(tx, member_id)
        return await _handed_over(tx, caller, member_id, services.settings.url, links.LIFETIME)


async def _handed_over(
    tx: Tx, caller: Caller, member_id: UUID, base_url: str, lifetime: timedelta
) -> dict[str, object]:
    url, expires_at = await links.issue(
        tx, base_url, member_id, key_id=caller.key_id, lifetime=lifetime
    )
    await audit.record(tx, caller.actor, "staff.link_issued", member_id)
    return {"url": url, "expires_at": expires_at}
