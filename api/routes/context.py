from fastapi import APIRouter

from api.auth import MayManage
from api.context import Shared
from api.versions import IfVersion
from tether.context import sections
from tether.context.sections import Definition
from tether.plumbing.db import Tx
from tether.plumbing.shape import Shape

router = APIRouter(prefix="/v1/context-sections", tags=["context"])


class Sections(Shape):
    sections: list[Definition]
    version: str | None = None  # Ignored in a PUT, so that what GET answers can be sent back.


async def _view(tx: Tx) -> Sections:
    listed = await sections.listed(tx)
    return Sections(sections=listed, version=sections.version_of(listed))


@router.get("")
async def read_context_sections(caller: MayManage, services: Shared) -> Sections:
    async with services.db.tenant(caller.tenant.id) as tx:
        return await _view(tx)


@router.put("")
async def replace_context_sections(
    body: Sections, caller: MayManage, services: Shared, if_version: IfVersion = None
) -> Sections:
    sections.check(body.sections, services.settings)
    async with services.db.tenant(caller.tenant.id) as tx:
        await sections.replace(tx, body.sections, caller.actor, if_version)
        return await _view(tx)
