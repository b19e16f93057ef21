"""Making, reading and changing tenants."""

import base64
import secrets
from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, AnyHttpUrl, Field

from models.tables.tenancy import Tenant
from tether.plumbing.db import CONFINED, Database, Tx
from tether.plumbing.errors import NotFound
from tether.plumbing.paging import Page
from tether.plumbing.shape import Shape
from tether.tenancy import audit
from tether.tenancy.plans import Overrides, PlanName, VisitorOverrides

ANY_ORIGIN = "*"


def _as_browsers_send_it(origin: str) -> str:
    if origin == ANY_ORIGIN:
        return origin
    url = AnyHttpUrl(origin)
    if url.path != "/" or url.query or url.fragment or url.username or "*" in origin:
        raise ValueError("an origin is a scheme and a host alone, such as https://shop.example")
    return str(url).removesuffix("/")


Name = Annotated[str, Field(min_length=1, max_length=200)]
Origins = Annotated[
    list[Annotated[str, AfterValidator(_as_browsers_send_it)]], Field(max_length=100)
]


class NewTenant(Shape):
    name: Name
    plan: PlanName = "starter"
    limits: Overrides | None = None
    allowed_origins: Origins = []


class Change(Shape):
    """What a tenant may change about itself."""

    name: Name | None = None
    allowed_origins: Origins | None = None
    limits: VisitorOverrides | None = None  # A limit set to null returns to the plan's.


class AdminChange(Change):
    plan: PlanName | None = None
    limits: Overrides | None = None


def _signing_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


async def create(tx: Tx, tenant_id: UUID, new: NewTenant) -> Tenant:
    tenant = Tenant(
        id=tenant_id,
        name=new.name,
        plan=new.plan,
        limits=new.limits.model_dump(exclude_none=True) if new.limits else {},
        allowed_origins=new.allowed_origins,
        signing_secret=_signing_secret(),
    )
    await tx.insert(tenant)
    await audit.record(tx, "admin", "tenant.created", tenant_id)
    return tenant


async def current(tx: Tx) -> Tenant:
    tenant = await tx.first(Tenant, "select * from tenants where id = current_tenant()")
    if tenant is None:
        raise NotFound("unknown_tenant", "No tenant has this id.")
    return tenant


async def exists(db: Database, tenant_id: UUID) -> bool:
    async with db.statement() as tx:
        return bool(
            await tx.value(f"select true from tenants where {CONFINED} and id = $1", tenant_id)
        )


async def listed(tx: Tx, page: Page, *, without: UUID) -> tuple[list[Tenant], str | None]:
    return await page.of(tx, Tenant, "select * from tenants where id <> $1", without)


async def change(tx: Tx, tenant_id: UUID, change: AdminChange, actor: str) -> Tenant:
    await current(tx)
    fields = ", ".join(change.model_dump(exclude_none=True))
    await audit.record(tx, actor, "tenant.changed", tenant_id, detail=fields or None)
    return await tx.one(
        Tenant,
        """
        update tenants set name = coalesce($2, name), plan = coalesce($3, plan),
            allowed_origins = coalesce($4, allowed_origins),
            limits = jsonb_strip_nulls(limits || $5)
        where id = $1 returning *
        """,
        tenant_id,
        change.name,
        change.plan,
        change.allowed_origins,
        change.limits.model_dump(exclude_unset=True) if change.limits else {},
    )


async def rotate_signing_secret(tx: Tx, tenant_id: UUID, actor: str) -> str:
    secret = _signing_secret()
    await tx.execute("update tenants set signing_secret = $2 where id = $1", tenant_id, secret)
    await audit.record(tx, actor, "signing_secret.rotated", tenant_id)
    return secret
