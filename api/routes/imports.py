import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import Field, StrictBool

from api.auth import MayManage
from api.context import Shared
from tether.imports import store
from tether.imports.mcp import read_mcp
from tether.imports.openapi import read_openapi
from tether.imports.store import Report
from tether.plumbing.addresses import check_url
from tether.plumbing.shape import Shape
from tether.tools import credentials
from tether.tools.secret import Credential, Secret
from tether.tools.tool import Name

router = APIRouter(prefix="/v1/tools/import", tags=["tools"])

# Few, because a document in memory is many times its size and its thread slows the event loop.
READERS = ThreadPoolExecutor(2, thread_name_prefix="openapi")
DOCUMENT = {
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": {}}, "application/yaml": {"schema": {}}},
    }
}


class Options(Shape):
    dry_run: bool = False
    restore: list[str] = []


class OpenApiOptions(Options):
    base_url: str | None = Field(default=None, max_length=1_000)
    tag: list[str] = []
    operation: list[str] = []
    source: Name | None = None


class McpServer(Shape):
    url: str = Field(max_length=2_000)
    credential: Credential | None = None
    read: list[str] = []
    operations: list[str] = []
    restore: list[str] = []
    domain: str | None = Field(default=None, min_length=1, max_length=100)
    source: Name | None = None
    dry_run: StrictBool = False


@router.post("/openapi", openapi_extra=DOCUMENT)
async def import_openapi(
    request: Request,
    options: Annotated[OpenApiOptions, Query()],
    caller: MayManage,
    services: Shared,
) -> Report:
    read = partial(
        read_openapi,
        await request.body(),
        services.settings,
        base_url=options.base_url,
        tags=options.tag,
        operations=options.operation,
    )
    offer = await asyncio.get_running_loop().run_in_executor(READERS, read)
    offer.restored = {*options.restore}
    async with services.db.tenant(caller.tenant.id) as tx:
        return await store.take(
            tx,
            offer,
            services.settings,
            caller.actor,
            source=options.source,
            dry_run=options.dry_run,
        )


@router.post("/mcp")
async def import_mcp(
    body: McpServer, options: Annotated[Options, Query()], caller: MayManage, services: Shared
) -> Report:
    tenant_id, settings = caller.tenant.id, services.settings
    dry_run = body.dry_run or options.dry_run
    check_url(body.url, allow_private=settings.allow_private_hosts)
    async with services.db.tenant(tenant_id) as tx:
        row, secret = await credentials.find(tx, body.url), Secret()
    if body.credential:
        row = credentials.seal(settings, tenant_id, body.url, body.credential)
    if row:
        row, secret = await credentials.prove(services.http, settings, row)
    offer = await read_mcp(
        services.http,
        services.settings,
        body.url,
        secret,
        domain=body.domain,
        operations=body.operations,
        read=body.read,
    )
    offer.restored = {*body.restore, *options.restore}
    async with services.db.tenant(tenant_id) as tx:
        if row and body.credential and not dry_run:
            await credentials.store(tx, row, caller.actor)
        return await store.take(
            tx, offer, settings, caller.actor, source=body.source, dry_run=dry_run
        )
