"""Every version of a tenant's pack. None is ever rewritten; the highest is in force."""

import json
from dataclasses import replace

from models.tables.packs import PackVersion
from tether.packs.body import from_body, read_lexicon, to_body
from tether.packs.pack import Lexicon, Pack
from tether.plumbing.db import Tx
from tether.plumbing.errors import NotFound
from tether.plumbing.paging import Page
from tether.plumbing.versions import require_version
from tether.tenancy import audit

MAX_VERSION = 2**31 - 1


async def load(tx: Tx, version: int) -> Pack:
    return from_body(json.loads((await find(tx, version)).body)) if version else Pack()


async def find(tx: Tx, version: int) -> PackVersion:
    query = "select * from packs where tenant_id = current_tenant() and version = $1"
    if 0 < version <= MAX_VERSION and (row := await tx.first(PackVersion, query, version)):
        return row
    raise NotFound("unknown_version", "No such version. GET /v1/domain-pack/versions lists them.")


async def versions(tx: Tx, page: Page) -> tuple[list[PackVersion], str | None]:
    """Newest first, without their bodies."""
    query = "select id, version, created_at from packs where tenant_id = current_tenant()"
    return await page.of(tx, PackVersion, query)


async def register(tx: Tx, pack: Pack, actor: str, if_version: str | None = None) -> int:
    version = await _next_version(tx)
    require_version(version - 1, if_version)
    return await _keep(tx, version, pack, actor, "pack.registered")


async def restore(tx: Tx, version: int, actor: str) -> int:
    pack = from_body(json.loads((await find(tx, version)).body))
    return await _keep(tx, await _next_version(tx), pack, actor, "pack.restored")


async def extend(tx: Tx, lexicon: Lexicon, actor: str) -> tuple[int, list[str]]:
    """Adds the domains that the pack does not name yet. Gives the new version, and those."""
    version = await _next_version(tx)
    pack = await load(tx, version - 1)
    added = {domain: words for domain, words in lexicon.items() if domain not in pack.lexicon}
    extended = replace(pack, lexicon=read_lexicon({**pack.lexicon, **added}))
    return await _keep(tx, version, extended, actor, "pack.registered"), list(added)


async def _next_version(tx: Tx) -> int:
    """Locks the tenant's row, so other writers wait here until this transaction ends."""
    version: int = await tx.value(
        "update tenants set pack_version = pack_version + 1"
        " where id = current_tenant() returning pack_version"
    )
    return version


async def _keep(tx: Tx, version: int, pack: Pack, actor: str, event: str) -> int:
    # The clock is read under the lock, so the order of times is the order of versions.
    await tx.execute(
        "insert into packs (id, tenant_id, created_at, version, body)"
        " values (gen_random_uuid(), current_tenant(), clock_timestamp(), $1, $2)",
        version,
        json.dumps(to_body(pack), ensure_ascii=False),
    )
    await audit.record(tx, actor, event, version)
    return version
