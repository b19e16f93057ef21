import json
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Body
from fastapi.responses import JSONResponse

from api.auth import MayManage, MaySuggest
from api.context import Paged, Shared, Version
from api.versions import IfVersion
from models.tables.packs import PackVersion, Suggestion
from tether.packs import store, suggestions
from tether.packs.body import BadPack, read_pack, read_suggestion, to_body
from tether.packs.pack import Pack

router = APIRouter(prefix="/v1/domain-pack", tags=["domain pack"])

# Read by tether.packs.body, whose messages are part of the API.
Unread = Annotated[Any, Body(examples=[{"lexicon": {"orders": ["parcel", "shipment"]}}])]


def _time(moment: datetime | None) -> str | None:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}" if moment else None


def _version(row: PackVersion) -> dict[str, object]:
    return {"version": row.version, **json.loads(row.body), "registeredAt": _time(row.created_at)}


def _suggestion(row: Suggestion) -> dict[str, object]:
    return {
        "id": row.id,
        "suggestionId": row.id,
        "status": row.status,
        "lexicon": json.loads(row.lexicon),
        "source": row.source,
        "createdAt": _time(row.created_at),
        "decidedAt": _time(row.decided_at),
        "addedDomains": row.added_domains,
    }


def _refused(error: BadPack) -> JSONResponse:
    return JSONResponse({"registered": False, "error": error.message}, 400)


@router.put("")
async def register_pack(
    caller: MayManage, services: Shared, body: Unread = None, if_version: IfVersion = None
) -> Any:
    try:
        pack = read_pack(body)
    except BadPack as error:
        return _refused(error)
    async with services.db.tenant(caller.tenant.id) as tx:
        version = await store.register(tx, pack, caller.actor, if_version)
    return {"registered": True, "version": version}


@router.get("")
async def get_pack(caller: MayManage, services: Shared) -> dict[str, object]:
    if not caller.tenant.pack_version:
        return {"version": 0, **to_body(Pack()), "registeredAt": None}
    async with services.db.tenant(caller.tenant.id) as tx:
        return _version(await store.find(tx, caller.tenant.pack_version))


@router.get("/versions")
async def list_pack_versions(caller: MayManage, services: Shared, page: Paged) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        rows, cursor = await store.versions(tx, page)
    # A version may have been registered since the caller's tenant was read.
    current = max([caller.tenant.pack_version, *(row.version for row in rows)])
    versions = [
        {"version": r.version, "current": r.version == current, "registeredAt": _time(r.created_at)}
        for r in rows
    ]
    return {"versions": versions, "nextCursor": cursor}


@router.get("/versions/{version}")
async def get_pack_version(
    version: Version, caller: MayManage, services: Shared
) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        return _version(await store.find(tx, version))


@router.post("/versions/{version}/restore")
async def restore_pack(version: Version, caller: MayManage, services: Shared) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        restored = await store.restore(tx, version, caller.actor)
    return {"registered": True, "version": restored, "restoredFrom": version}


@router.post("/suggestions", status_code=201)
async def file_suggestion(caller: MaySuggest, services: Shared, body: Unread = None) -> Any:
    try:
        lexicon, source = read_suggestion(body)
    except BadPack as error:
        return _refused(error)
    async with services.db.tenant(caller.tenant.id) as tx:
        return _suggestion(await suggestions.file(tx, lexicon, source, caller.actor))


@router.get("/suggestions")
async def list_suggestions(
    caller: MayManage, services: Shared, page: Paged, status: suggestions.Status = "pending"
) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        rows, cursor = await suggestions.listed(tx, status, page)
    return {"suggestions": [_suggestion(row) for row in rows], "nextCursor": cursor}


@router.post("/suggestions/{suggestion_id}/accept")
async def accept_suggestion(suggestion_id: UUID, caller: MayManage, services: Shared) -> Any:
    try:
        async with services.db.tenant(caller.tenant.id) as tx:
            version, added = await suggestions.accept(tx, suggestion_id, caller.actor)
    except BadPack as error:
        return _refused(error)
    return {"registered": True, "version": version, "addedDomains": added}


@router.post("/suggestions/{suggestion_id}/dismiss")
async def dismiss_suggestion(
    suggestion_id: UUID, caller: MayManage, services: Shared
) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        return _suggestion(await suggestions.dismiss(tx, suggestion_id, caller.actor))
