from datetime import datetime
from typing import Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from api.auth import MayManage
from api.context import Paged, Shared, Version
from api.versions import IfVersion
from models.tables.instructions import InstructionsVersion
from tether import instructions
from tether.plumbing.shape import Shape

router = APIRouter(prefix="/v1/instructions", tags=["instructions"])


class NewInstructions(Shape):
    text: str = Field(max_length=instructions.MAX_CHARACTERS)


class InstructionsView(BaseModel):
    version: int = 0
    text: str = ""
    registered_at: datetime | None = None

    @classmethod
    def of(cls, row: InstructionsVersion) -> Self:
        return cls(version=row.version, text=row.text, registered_at=row.created_at)


class DraftView(BaseModel):
    text: str | None
    saved_at: datetime | None
    version: str

    @classmethod
    def of(cls, in_force: int, row: InstructionsVersion | None) -> Self:
        text, saved_at = (row.text, row.created_at) if row else (None, None)
        return cls(text=text, saved_at=saved_at, version=instructions.draft_version(in_force, row))


@router.put("")
async def register_instructions(
    new: NewInstructions, caller: MayManage, services: Shared, if_version: IfVersion = None
) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        version = await instructions.register(tx, new.text, caller.actor, if_version)
    return {"registered": True, "version": version}


@router.get("")
async def read_instructions(caller: MayManage, services: Shared) -> InstructionsView:
    async with services.db.tenant(caller.tenant.id) as tx:
        row = await instructions.get(tx, caller.tenant.instructions_version)
    return InstructionsView.of(row) if row else InstructionsView()


@router.get("/versions")
async def list_instructions_versions(
    caller: MayManage, services: Shared, page: Paged
) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        rows, cursor = await instructions.versions(tx, page)
    # A version may have been registered since the caller's tenant was read.
    current = max([caller.tenant.instructions_version, *(row.version for row in rows)])
    versions = [
        {"version": row.version, "current": row.version == current, "registered_at": row.created_at}
        for row in rows
    ]
    return {"versions": versions, "next_cursor": cursor}


@router.get("/versions/{version}")
async def read_instructions_version(
    version: Version, caller: MayManage, services: Shared
) -> InstructionsView:
    async with services.db.tenant(caller.tenant.id) as tx:
        return InstructionsView.of(await instructions.find(tx, version))


@router.post("/versions/{version}/restore")
async def restore_instructions(
    version: Version, caller: MayManage, services: Shared
) -> dict[str, object]:
    async with services.db.tenant(caller.tenant.id) as tx:
        restored = await instructions.restore(tx, version, caller.actor)
    return {"registered": True, "version": restored, "restored_from": version}


@router.put("/draft")
async def save_draft_instructions(
    new: NewInstructions, caller: MayManage, services: Shared, if_version: IfVersion = None
) -> DraftView:
    """Only an evaluation that asks for `draftInstructions` follows it."""
    async with services.db.tenant(caller.tenant.id) as tx:
        in_force = await instructions.hold_draft(tx, if_version)
        return DraftView.of(in_force, await instructions.save_draft(tx, new.text, caller.actor))


@router.get("/draft")
async def read_draft_instructions(caller: MayManage, services: Shared) -> DraftView:
    async with services.db.tenant(caller.tenant.id) as tx:
        row = await instructions.get(tx, instructions.DRAFT)
    return DraftView.of(caller.tenant.instructions_version, row)


@router.delete("/draft", status_code=204)
async def discard_draft_instructions(
    caller: MayManage, services: Shared, if_version: IfVersion = None
) -> None:
    async with services.db.tenant(caller.tenant.id) as tx:
        await instructions.hold_draft(tx, if_version)
        await instructions.discard_draft(tx, caller.actor)
