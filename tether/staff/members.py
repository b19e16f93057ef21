"""The people who get a tenant's notices and may sign in to its dashboard."""

from uuid import UUID

from pydantic import StrictBool

from models.tables.staff import Member
from tether.plumbing.db import CONFINED, Database, Tx
from tether.plumbing.errors import Conflict, NotFound
from tether.plumbing.paging import Page
from tether.plumbing.shape import Shape
from tether.staff.email import Email
from tether.tenancy import access, audit
from tether.tenancy.callers import OF_ROLE, Caller, Role
from tether.tenancy.owners import HostId, Owner
from tether.tenancy.tenants import Name

MAX_MEMBERS = 200


class NewMember(Shape):
    email: Email
    name: Name | None = None
    user_id: HostId | None = None
    role: Role = "admin"
    invite: StrictBool = True


def view(member: Member) -> dict[str, object]:
    return member.model_dump(exclude={"tenant_id"})


async def add(tx: Tx, new: NewMember, actor: str) -> Member:
    await _take_turns(tx)
    if (
        await tx.value("select count(*) from staff where tenant_id = current_tenant()")
        >= MAX_MEMBERS
    ):
        raise Conflict("too_many_staff", f"The limit is {MAX_MEMBERS} members. Remove one first.")
    member = await tx.first(
        Member,
        "insert into staff (id, tenant_id, email, name, user_id, role)"
        " values (gen_random_uuid(), current_tenant(), $1, $2, $3, $4)"
        " on conflict do nothing returning *",
        new.email,
        new.name,
        new.user_id or new.email,
        new.role,
    )
    if member is None:
        is_known = "select true from staff where tenant_id = current_tenant() and email = $1"
        raise Conflict(
            "already_staff",
            "A member already has this email or user id. GET /v1/staff lists them.",
            field="email" if await tx.value(is_known, new.email) or not new.user_id else "user_id",
        )
    await audit.record(tx, actor, "staff.added", member.id, detail=new.role)
    return member


async def hold(tx: Tx, member_id: UUID) -> Member:
    """The member, who cannot be removed until this transaction ends."""
    if member := await tx.first(
        Member, "select * from staff where id = $1 for key share", member_id
    ):
        return member
    raise _unknown()


async def role_of(db: Database, tenant_id: UUID, owner: Owner | None) -> Role | None:
    """None for a guest, and for a host's user who is not a member."""
    if owner is None or owner.kind != "staff":
        return None
    query = f"select role from staff where {CONFINED} and tenant_id = $1 and user_id = $2"
    async with db.statement() as tx:
        role: Role | None = await tx.value(query, tenant_id, owner.id)
    return role


async def is_barred_from_deciding(tx: Tx, owner: Owner) -> bool:
    """Whether this is a member whose role lets them approve nothing, their own actions included."""
    query = "select role from staff where tenant_id = current_tenant() and user_id = $1"
    role = await tx.value(query, owner.id) if owner.kind == "staff" else None
    return role is not None and "decide" not in OF_ROLE[role]


async def change_role(tx: Tx, member_id: UUID, role: Role, caller: Caller) -> Member:
    await _take_turns(tx)
    member = await hold(tx, member_id)
    if member.role == role:
        return member
    change = f"{member.role} → {role}"
    await audit.record(tx, caller.actor, "staff.role_changed", member_id, detail=change)
    query = "update staff set role = $2 where id = $1 returning *"
    changed = await tx.one(Member, query, member_id, role)
    await _keep_an_admin(tx, caller)
    await access.narrowed(tx, member.tenant_id)
    return changed


async def remove(tx: Tx, member_id: UUID, caller: Caller) -> None:
    """Their sign-ins, links and unsent mail go with them."""
    await _take_turns(tx)
    member = await hold(tx, member_id)
    await audit.record(tx, caller.actor, "staff.removed", member_id, detail=member.role)
    await tx.execute("delete from staff where id = $1", member_id)
    await tx.execute(
        "update conversations set assignee = null"
        " where tenant_id = current_tenant() and assignee = $1",
        member.user_id,
    )
    await _keep_an_admin(tx, caller)
    await access.narrowed(tx, member.tenant_id)


async def _take_turns(tx: Tx) -> None:
    """Two changes at once must not both take the last place, or each count on the other's admin."""
    await tx.execute("select from tenants where id = current_tenant() for no key update")


async def _keep_an_admin(tx: Tx, caller: Caller) -> None:
    """Members must not lock themselves out. Whoever has the secret key can always get back in."""
    query = "select true from staff where tenant_id = current_tenant() and role = 'admin' limit 1"
    if caller.member_id and not await tx.value(query):
        raise Conflict("last_admin", "This is the last admin. Make another member one first.")


def _unknown() -> NotFound:
    return NotFound("unknown_staff", "No member has this id. GET /v1/staff lists them.")


async def listed(tx: Tx, page: Page) -> tuple[list[Member], str | None]:
    return await page.of(tx, Member, "select * from staff where tenant_id = current_tenant()")
