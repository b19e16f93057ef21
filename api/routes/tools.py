import asyncio

from fastapi import APIRouter
from pydantic import BaseModel

from api.auth import Business
from api.context import Shared
from tether.shape import Shape
from tether.tools import catalog
from tether.tools.tool import Tool

router = APIRouter(prefix="/v1/tools", tags=["tools"])


class Replacement(Shape):
    tools: list[Tool]
    # Ignored, so that what GET answers can be PUT back.
    version: int | None = None
    warnings: list[str] = []


class CatalogView(BaseModel):
    version: int
    tools: list[Tool]
    warnings: list[str]


def _view(version: int, tools: list[Tool]) -> CatalogView:
    return CatalogView(version=version, tools=tools, warnings=catalog.warnings(tools))


@router.get("")
async def read_tools(caller: Business, services: Shared) -> CatalogView:
    version = caller.tenant.catalog_version
    async with services.db.tenant(caller.tenant.id) as tx:
        return _view(version, await catalog.load(tx, version))


@router.put("")
async def replace_tools(body: Replacement, caller: Business, services: Shared) -> CatalogView:
    await asyncio.to_thread(catalog.check, body.tools, services.settings)
    async with services.db.tenant(caller.tenant.id) as tx:
        return _view(await catalog.replace(tx, body.tools, caller.actor), body.tools)
