from fastapi import APIRouter

from api.auth import MayManage
from api.context import Shared
from tether.context import sections
from tether.context.sections import Definition
from tether.plumbing.shape import Shape

router = APIRouter(prefix="/v1/context-sections", tags=["context"])


class Sections(Shape):
    sections: list[Definition]


@router.get("")
async def read_context_sections(caller: MayManage, services: Shared) -> Sections:
    async with services.db.tenant(caller.tenant.id) as tx:
        return Sections(sections=await sections.listed(tx))


@router.put("")
async def replace_context_sections(body: Sections, caller: MayManage, services: Shared) -> Sections:
    sections.check(body.sections, services.settings)
    async with services.db.tenant(caller.tenant.id) as tx:
        await sections.replace(tx, body.sections, caller.actor)
    return body
