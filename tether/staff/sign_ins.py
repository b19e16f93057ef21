"""A sign-in: one browser's standing to act as the business, proved by a token in a cookie."""

import hmac
import secrets
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from models.tables.tenancy import Tenant
from tether.plumbing.db import Tx
from tether.plumbing.errors import Unauthenticated
from tether.staff import links, members
from tether.tenancy import access, audit, keys
from tether.tenancy.callers import Role
from tether.tenancy.owners import Owner

LIFETIME = timedelta(days=14)


@dataclass(frozen=True)
class SignedIn:
    tenant: Tenant
    member_id: UUID | None
    key_id: UUID | None
    owner: Owner
    role: Role
    csrf_token: str

    @property
    def stamp(self) -> str:
        """Changes with the cookie, the key or the role, so a page can tell that it is behind."""
        return keys.digest(f"{self.csrf_token} {self.key_id} {self.role}").hex()[:16]


async def begin(tx: Tx, member_id: UUID | None, key_id: UUID | None) -> tuple[str, SignedIn]:
    """Gives the cookie's token, which is stored hashed."""
    if member_id:
        await members.hold(tx, member_id)
        await tx.execute("update staff set signed_in_at = now() where id = $1", member_id)
    token = secrets.token_urlsafe(32)
    await tx.execute(
        "insert into sign_ins (id, tenant_id, digest, member_id, key_id, expires_at)"
        " values (gen_random_uuid(), current_tenant(), $1, $2, $3, now() + $4)",
        keys.digest(token),
        member_id,
        key_id,
        LIFETIME,
    )
    signed_in = await find(tx, token)
    await audit.record(tx, str(signed_in.owner), "staff.signed_in", member_id or key_id)
    return token, signed_in


async def find(tx: Tx, token: str) -> SignedIn:
    for record in await tx.records(
        f"""
        select tenants.*, member_id, key_id, coalesce(user_id, 'key:' || key_id) as user_id,
            coalesce(role, 'admin') as role
        from sign_ins
        join tenants on tenants.id = sign_ins.tenant_id
        left join staff on staff.id = member_id
        where digest = $1 and {links.LIVE}
        """,
        keys.digest(token),
    ):
        return SignedIn(
            Tenant.model_construct(**record),
            record["member_id"],
            record["key_id"],
            Owner("staff", record["user_id"]),
            record["role"],
            # A hash of the cookie, so the page's script can hold it and still not learn the cookie.
            hmac.digest(token.encode(), b"csrf", "sha256").hex(),
        )
    raise Unauthenticated("signed_out", "You are not signed in. Sign in at /dashboard.")


async def carry_over(tx: Tx, token: str, old_key_id: UUID, new_key_id: UUID) -> None:
    """If this sign-in would end with the old key, it now ends with the new one."""
    query = "update sign_ins set key_id = $3 where digest = $1 and key_id = $2"
    await tx.execute(query, keys.digest(token), old_key_id, new_key_id)


async def end(tx: Tx, token: str) -> None:
    query = "delete from sign_ins where digest = $1 returning tenant_id"
    if tenant_id := await tx.value(query, keys.digest(token)):
        await access.narrowed(tx, tenant_id)


async def sweep(tx: Tx) -> None:
    await tx.execute("delete from sign_ins where expires_at < now()")
