"""Tenants: made and limited by the admin, and configured by themselves."""

from dataclasses import asdict
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from fastapi import APIRouter
from pydantic import BaseModel, Field

from api.auth import Admin, MayManage
from api.context import Paged, Shared
from models.tables.tenancy import Tenant
from tether.knowledge.library import GLOBAL
from tether.plumbing.shape import Shape
from tether.spend import meters
from tether.tenancy import audit, keys, tenants, tokens
from tether.tenancy.owners import MAX_ID_LENGTH, HostId
from tether.tenancy.plans import PLANS, Limits, limits_of

router = APIRouter(prefix="/v1", tags=["tenants"])


class TenantView(BaseModel):
    id: UUID
    name: str
    plan: str
    limits: Limits
    allowed_origins: list[str]
    created_at: datetime


class CreatedTenant(TenantView):
    secret_key: str
    publishable_key: str
    ci_key: str
    signing_secret: str


class TokenRequest(Shape):
    customer_id: HostId
    name: str | None = Field(default=None, max_length=MAX_ID_LENGTH)
    ttl_seconds: int = Field(default=3600, gt=0, le=366 * 24 * 3600)


def _view(tenant: Tenant) -> TenantView:
    return TenantView(**vars(tenant) | {"limits": limits_of(tenant)})


@router.post("/admin/tenants", status_code=201, dependencies=[Admin])
async def create_tenant(new: tenants.NewTenant, services: Shared) -> CreatedTenant:
    async with services.db.tenant(tenant_id := uuid4()) as tx:
        tenant = await tenants.create(tx, tenant_id, new)
        await meters.install(tx)
        issued = {
            f"{kind}_key": (await keys.issue(tx, tenant.id, kind, "admin"))[1]
            for kind in keys.PREFIXES
        }
    return CreatedTenant(**vars(_view(tenant)), **issued, signing_secret=tenant.signing_secret)


@router.get("/admin/tenants", dependencies=[Admin])
async def list_tenants(services: Shared, page: Paged) -> dict[str, object]:
    async with services.db.system() as tx:
        rows, cursor = await tenants.listed(tx, page, without=GLOBAL)
    return {"tenants": [_view(row) for row in rows], "next_cursor": cursor}


@router.get("/admin/tenants/{tenant_id}", dependencies=[Admin])
async def read_any_tenant(tenant_id: UUID, services: Shared) -> TenantView:
    async with services.db.tenant(tenant_id) as tx:
        return _view(await tenants.current(tx))


@router.patch("/admin/tenants/{tenant_id}", dependencies=[Admin])
async def change_any_tenant(
    tenant_id: UUID, change: tenants.AdminChange, services: Shared
) -> TenantView:
    async with services.db.tenant(tenant_id) as tx:
        return _view(await tenants.change(tx, tenant_id, change, "admin"))


@router.get("/admin/plans", dependencies=[Admin])
async def list_plans() -> dict[str, object]:
    return {"plans": [{"name": name, **asdict(plan)} for name, plan in PLANS.items()]}


@router.get("/tenant")
async def read_tenant(caller: MayManage) -> TenantView:
    return _view(caller.tenant)


@router.patch("/tenant")
async def change_tenant(change: tenants.Change, caller: MayManage, services: Shared) -> TenantView:
    own = tenants.AdminChange(**change.model_dump(exclude_unset=True))
    async with services.db.tenant(caller.tenant.id) as tx:
        return _view(await tenants.change(tx, caller.tenant.id, own, caller.actor))


@router.post("/customer-tokens")
async def issue_customer_token(wanted: TokenRequest, caller: MayManage) -> dict[str, object]:
    lifetime = timedelta(seconds=wanted.ttl_seconds)
    token, expires_at = tokens.issue(caller.tenant, wanted.customer_id, lifetime, wanted.name)
    return {"token": token, "expires_at": expires_at}


@router.get("/audit")
async def list_audit(caller: MayManage, services: Shared, page: Paged) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        rows, cursor = await audit.listed(tx, page)
    entries = [row.model_dump(exclude={"tenant_id"}) for row in rows]
    return {"entries": entries, "next_cursor": cursor}
