import asyncio
from typing import Any, Literal

from fastapi import APIRouter
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, StrictBool, ValidationError

from api.auth import MayManage
from api.context import Shared
from api.versions import IfVersion
from tether.plumbing.shape import Shape
from tether.tenancy import audit
from tether.tenancy.owners import HostId, Owner, OwnerKind
from tether.tools import catalog, samples
from tether.tools.labels import Labels
from tether.tools.rules import Allowance, Filter, Lookup, Rule
from tether.tools.tool import Mcp, Rest, Source, Tool

router = APIRouter(prefix="/v1/tools", tags=["tools"])


class Replacement(Shape):
    tools: list[Tool]
    # Ignored, so that what GET answers can be PUT back.
    version: int | None = None
    warnings: list[str] = []


class Edit(Shape):
    """Each field that is given takes the place of the tool's. Null restores its default."""

    name: str | None = None
    domain: str | None = None
    description: str | None = None
    parameters: dict[str, Any] | None = None
    url: str | None = None
    kind: Literal["read", "write"] | None = None
    audience: list[OwnerKind] | None = None
    approval: Literal["owner", "staff"] | None = None
    idempotent: StrictBool | None = None
    deep_analysis_only: StrictBool | None = None
    direct: list[str] | None = None
    bind: dict[str, Literal["owner.id"]] | None = None
    guard: str | None = None
    filter: Filter | None = None
    hide: list[str] | None = None
    lookup: Lookup | None = None
    rules: list[Rule] | None = None
    allowances: list[Allowance] | None = None
    summary: dict[str, str] | None = None
    labels: dict[str, Labels] | None = None
    rest: Rest | None = None
    mcp: Mcp | None = None
    source: Source | None = None
    warnings: list[str] = Field(default=[], exclude=True)

    def applied_to(self, tool: Tool) -> Tool:
        fields = tool.model_dump() | self.model_dump(exclude_unset=True)
        try:
            return Tool(**{name: value for name, value in fields.items() if value is not None})
        except ValidationError as error:
            problems = [each | {"loc": ("body", *each["loc"])} for each in error.errors()]
            raise RequestValidationError(problems) from None


class WantedSample(Shape):
    arguments: dict[str, Any] = {}
    customer_id: HostId | None = None


class ToolView(Tool):
    warnings: list[str]


class CatalogView(BaseModel):
    version: int
    tools: list[Tool]
    warnings: list[str]


def _view(version: int, tools: list[Tool]) -> CatalogView:
    return CatalogView(version=version, tools=tools, warnings=catalog.warnings(tools, tools))


@router.get("")
async def read_tools(caller: MayManage, services: Shared) -> CatalogView:
    version = caller.tenant.catalog_version
    async with services.db.tenant(caller.tenant.id) as tx:
        return _view(version, await catalog.load(tx, version))


@router.put("")
async def replace_tools(
    body: Replacement, caller: MayManage, services: Shared, if_version: IfVersion = None
) -> CatalogView:
    await asyncio.to_thread(catalog.check, body.tools, services.settings)
    async with services.db.tenant(caller.tenant.id) as tx:
        await catalog.hold(tx, if_version)
        return _view(await catalog.replace(tx, body.tools, caller.actor), body.tools)


def _tool_view(tool: Tool, tools: list[Tool]) -> ToolView:
    return ToolView(**dict(tool), warnings=catalog.warnings([tool], tools))


@router.get("/{name}")
async def read_tool(name: str, caller: MayManage, services: Shared) -> ToolView:
    async with services.db.tenant(caller.tenant.id) as tx:
        tools = await catalog.load(tx, caller.tenant.catalog_version)
    return _tool_view(catalog.find(tools, name), tools)


@router.patch("/{name}")
async def edit_tool(
    name: str, body: Edit, caller: MayManage, services: Shared, if_version: IfVersion = None
) -> ToolView:
    async with services.db.tenant(caller.tenant.id) as tx:
        held = await catalog.hold(tx, if_version, about=name)
        edited = body.applied_to(catalog.find(held, name))
        tools = [edited if tool.name == name else tool for tool in held]
        catalog.check_names(tools, services.settings)
        await asyncio.to_thread(catalog.check_tool, edited, services.settings)
        await catalog.replace(tx, tools, caller.actor)
    return _tool_view(edited, tools)


@router.delete("/{name}", status_code=204)
async def delete_tool(
    name: str, caller: MayManage, services: Shared, if_version: IfVersion = None
) -> None:
    async with services.db.tenant(caller.tenant.id) as tx:
        tools = await catalog.hold(tx, if_version, about=name)
        tools.remove(catalog.find(tools, name))
        catalog.check_names(tools, services.settings)
        await catalog.replace(tx, tools, caller.actor)


@router.post("/{name}/sample")
async def sample_tool(
    name: str, wanted: WantedSample, caller: MayManage, services: Shared
) -> samples.Sample:
    """Calls a read tool once, as that customer or else as staff. The result is not stored."""
    async with services.db.tenant(caller.tenant.id) as tx:
        tool = catalog.find(await catalog.load(tx, caller.tenant.catalog_version), name)
    staff = caller.owner or Owner("staff", caller.actor)
    owner = Owner("customer", wanted.customer_id) if wanted.customer_id else staff
    sample = await samples.fetch(services.dispatcher, caller.tenant, tool, wanted.arguments, owner)
    async with services.db.tenant(caller.tenant.id) as tx:
        await audit.record(tx, caller.actor, "tool.sampled", name)
    return sample
