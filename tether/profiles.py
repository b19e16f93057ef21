"""A tenant's catalog, pack and instructions at fixed versions, with their compiled router."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from uuid import UUID

from cachetools import LRUCache

from models.tables.tenancy import Tenant
from models.tables.turns import Turn
from tether import instructions
from tether.packs import store as packs
from tether.packs.pack import Pack
from tether.plumbing.db import Database
from tether.routing.router import Router
from tether.tenancy.owners import OwnerKind
from tether.tools import catalog
from tether.tools.tool import Tool

CACHED_TOOLS = 10_000


@dataclass(frozen=True)
class Profile:
    tools: Mapping[str, Tool]
    pack: Pack
    instructions: str
    router: Router

    def eligible(self, owner: OwnerKind, *, deep: bool) -> set[str]:
        """The only tools that a turn may be offered or run."""
        return {
            name
            for name, tool in self.tools.items()
            if tool.is_open_to(owner) and (deep or not tool.deep_analysis_only)
        }


class Profiles:
    """Use it outside any transaction: a miss takes a connection of its own."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._compiling: defaultdict[UUID, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._cache: LRUCache[tuple[UUID, int, int, int], Profile] = LRUCache(
            CACHED_TOOLS, getsizeof=lambda profile: min(len(profile.tools) + 10, CACHED_TOOLS)
        )

    async def of(self, turn: Turn) -> Profile:
        versions = turn.tenant_id, turn.catalog_version, turn.pack_version
        if turn.instructions_version != instructions.DRAFT:
            return await self._get(*versions, turn.instructions_version)
        profile = await self._get(*versions, 0)
        async with self._db.tenant(turn.tenant_id) as tx:  # A draft changes, so it is not cached.
            return replace(profile, instructions=await instructions.load(tx, instructions.DRAFT))

    async def current(self, tenant: Tenant) -> Profile:
        versions = tenant.catalog_version, tenant.pack_version, tenant.instructions_version
        return await self._get(tenant.id, *versions)

    async def _get(
        self, tenant_id: UUID, catalog_version: int, pack_version: int, instructions_version: int
    ) -> Profile:
        key = tenant_id, catalog_version, pack_version, instructions_version
        async with self._compiling[tenant_id]:
            if key not in self._cache:
                self._cache[key] = await self._compile(*key)
            return self._cache[key]

    async def _compile(
        self, tenant_id: UUID, catalog_version: int, pack_version: int, instructions_version: int
    ) -> Profile:
        async with self._db.tenant(tenant_id) as tx:
            tools = await catalog.load(tx, catalog_version)
            pack = await packs.load(tx, pack_version)
            text = await instructions.load(tx, instructions_version)
        router = await asyncio.to_thread(Router, tools, pack.lexicon)
        return Profile({tool.name: tool for tool in tools}, pack, text, router)
