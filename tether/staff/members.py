"""The people who get a tenant's notices and may sign in to its dashboard."""

from uuid import UUID

from models.tables.staff import Member
from tether.plumbing.db import CONFINED, Database, Tx
from tether.plumbing.errors import Conflict, NotFound
from tether.plumbing.paging import Page
from tether.plumbing.shape import Shape
from tether.staff.email import Email
from tether.tenancy import audit
from tether.tenancy.callers import Role
from tether.tenancy.owners import HostId, Owner
from tether.tenancy.tenants import Name

MAX_MEMBERS = 200


class NewMember(Shape):
    email: Email
    name: Name | None = None
    user_id: HostId | None = None
    role: Role = "admin"


def view(member: Member) -> dict[str, object]:
    return member.model_dump(exclude={"tenant_id"})


async def add(tx: Tx, new: NewMember, actor: str) -> Member:
    # Two additions at once must not both take the last place.
    await tx.execute("select from tenants where id = current_tenant() for no key update")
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
        raise Conflict(
            "already_staff", "A member already has this email or user id. GET /v1/staff lists them."
        )
    await audit.record(tx, actor, "staff.added", member.id)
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


async def remove(tx: Tx, member_id: UUID, actor: str) -> None:
    """Their sign-ins, links and unsent mail go with them."""
    user_id = await tx.value("delete from staff where id = $1 returning user_id", member_id)
    if user_id is None:
        raise _unknown()
    await tx.execute(
        "update conversations set assignee = null"
        " where tenant_id = current_tenant() and assignee = $1",
        user_id,
    )
    await audit.record(tx, actor, "staff.removed", member_id)


def _unknown() -> NotFound:
    return NotFound("unknown_staff", "No member has this id. GET /v1/staff lists them.")


async def listed(tx: Tx, page: Page) -> tuple[list[Member], str | None]:
    return await page.of(tx, Member, "select * from staff where tenant_id = current_tenant()")
