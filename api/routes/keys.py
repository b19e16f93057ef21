from datetime import timedelta
from uuid import UUID

from fastapi import APIRouter, Request
from pydantic import Field

from api.auth import COOKIE, Admin, MayManage
from api.context import Paged, Shared
from models.tables.tenancy import Key
from tether.plumbing.shape import Shape
from tether.staff import sign_ins
from tether.tenancy import access, keys, tenants

router = APIRouter(prefix="/v1", tags=["keys"])


class NewKey(Shape):
    kind: keys.KeyKind


class Rotation(Shape):
    grace_seconds: int = Field(default=0, ge=0, le=30 * 24 * 3600)
    stay_signed_in: bool = False  # The caller's own sign-in outlives the key that opened it.


def _view(key: Key, secret: str | None = None) -> dict[str, object]:
    return key.model_dump(exclude={"tenant_id", "digest"}) | ({"key": secret} if secret else {})


@router.get("/keys")
async def list_keys(caller: MayManage, services: Shared, page: Paged) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        rows, cursor = await keys.listed(tx, page)
    return {"keys": [_view(key) for key in rows], "next_cursor": cursor}


@router.post("/keys", status_code=201)
async def create_key(new: NewKey, caller: MayManage, services: Shared) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        return _view(*await keys.issue(tx, caller.tenant.id, new.kind, caller.actor))


@router.post("/keys/{key_id}/rotate", status_code=201)
async def rotate_key(
    key_id: UUID,
    request: Request,
    caller: MayManage,
    services: Shared,
    rotation: Rotation | None = None,
) -> dict[str, object]:
    rotation = rotation or Rotation()
    grace = timedelta(seconds=rotation.grace_seconds)
    async with services.db.tenant(caller.tenant.id) as tx:
        key, secret = await keys.rotate(tx, key_id, grace, caller.actor)
        if rotation.stay_signed_in:
            await sign_ins.carry_over(tx, request.cookies.get(COOKIE, ""), key_id, key.id)
    return _view(key, secret)


@router.delete("/keys/{key_id}", status_code=204)
async def revoke_key(key_id: UUID, caller: MayManage, services: Shared) -> None:
    async with services.db.tenant(caller.tenant.id) as tx:
        await keys.revoke(tx, key_id, caller.actor)


@router.post("/signing-secret/rotate")
async def rotate_signing_secret(caller: MayManage, services: Shared) -> dict[str, str]:
    async with services.db.tenant(caller.tenant.id) as tx:
        secret = await tenants.rotate_signing_secret(tx, caller.tenant.id, caller.actor)
        await access.narrowed(tx, caller.tenant.id)
    return {"signing_secret": secret}


@router.post("/admin/tenants/{tenant_id}/keys", status_code=201, dependencies=[Admin])
async def replace_lost_key(tenant_id: UUID, new: NewKey, services: Shared) -> dict[str, object]:
    async with services.db.tenant(tenant_id) as tx:
        await tenants.current(tx)
        return _view(*await keys.issue(tx, tenant_id, new.kind, "admin"))
