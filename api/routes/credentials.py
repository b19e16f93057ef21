from datetime import datetime
from typing import Self
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel

from api.auth import MayManage
from api.context import Paged, Shared
from api.versions import IfVersion
from models.tables.imports import StoredCredential
from tether.plumbing.shape import Shape
from tether.tools import credentials
from tether.tools.secret import Credential

router = APIRouter(prefix="/v1/credentials", tags=["tools"])


class NewCredential(Shape):
    url: str
    credential: Credential


class CredentialView(BaseModel):
    id: UUID
    url: str
    type: str
    header: str | None
    settings: dict[str, str]
    created_at: datetime
    version: str

    @classmethod
    def of(cls, row: StoredCredential) -> Self:
        fields = vars(row) | {"settings": row.settings or {}}
        return cls(**fields, version=credentials.version_of(row))


class CredentialList(BaseModel):
    credentials: list[CredentialView]
    next_cursor: str | None


@router.put("")
async def store_credential(
    body: NewCredential, caller: MayManage, services: Shared, if_version: IfVersion = None
) -> CredentialView:
    row = credentials.seal(services.settings, caller.tenant.id, body.url, body.credential)
    row, _ = await credentials.prove(services.http, services.settings, row)
    async with services.db.tenant(caller.tenant.id) as tx:
        return CredentialView.of(await credentials.store(tx, row, caller.actor, if_version))


@router.get("")
async def list_credentials(caller: MayManage, services: Shared, page: Paged) -> CredentialList:
    async with services.db.tenant(caller.tenant.id) as tx:
        rows, cursor = await credentials.listed(tx, page)
    views = [CredentialView.of(row) for row in rows]
    return CredentialList(credentials=views, next_cursor=cursor)


@router.delete("/{credential_id}", status_code=204)
async def delete_credential(
    credential_id: UUID, caller: MayManage, services: Shared, if_version: IfVersion = None
) -> None:
    async with services.db.tenant(caller.tenant.id) as tx:
        await credentials.delete(tx, credential_id, caller.actor, if_version)
