"""Takes an offer into the catalog, and remembers it for the next import."""

import asyncio

from pydantic import BaseModel, TypeAdapter

from models.tables.imports import LastImport
from tether.imports import names
from tether.imports.merge import Change, Deleted, Merge
from tether.imports.offer import Offer, Skipped
from tether.imports.security import Suggestion
from tether.plumbing.db import Tx
from tether.plumbing.settings import Settings
from tether.tools import catalog, credentials
from tether.tools.tool import Tool

BY_OPERATION = TypeAdapter(dict[str, Tool])


class Report(BaseModel):
    tools: list[Tool]
    skipped: list[Skipped]
    added: list[str]
    changed: list[Change]
    removed: list[str]
    deleted: list[Deleted]
    warnings: list[str]
    needs_credential: bool  # The API asks for one, and none is stored.
    suggested_credentials: list[Suggestion]
    source: str
    url: str
    dry_run: bool
    version: int


async def take(
    tx: Tx, offer: Offer, settings: Settings, actor: str, *, source: str | None, dry_run: bool
) -> Report:
    held = await catalog.hold(tx)
    earlier = await tx.all(
        LastImport,
        "select * from imports where tenant_id = current_tenant() and source = any($1)"
        " order by created_at desc",
        list({tool.source.name for tool in held if tool.source}),
    )
    source, merge = await asyncio.to_thread(_merged, offer, held, earlier, source, settings)
    tools = list(merge.catalog.values())
    catalog.check_names(tools, settings)
    version = await tx.value("select catalog_version from tenants where id = current_tenant()")
    if not dry_run:
        if tools != held:
            version = await catalog.replace(tx, tools, actor)
        await tx.execute(
            """
            insert into imports (tenant_id, source, title, url, tools)
            values (current_tenant(), $1, $2, $3, $4)
            on conflict (tenant_id, source) do update
            set title = $2, url = $3, tools = $4, created_at = now()
            """,
            *(source, offer.title, offer.url, BY_OPERATION.dump_json(merge.last).decode()),
        )
    is_locked_out = offer.needs_credential and not await credentials.find(tx, offer.url)
    return Report(
        tools=list(merge.imported.values()),
        skipped=offer.skipped,
        added=merge.added,
        changed=merge.changed,
        removed=merge.removed,
        deleted=merge.deleted,
        warnings=_warnings(offer, merge, is_locked_out=is_locked_out),
        needs_credential=is_locked_out,
        suggested_credentials=offer.credentials,
        source=source,
        url=offer.url,
        dry_run=dry_run,
        version=version,
    )


def _merged(
    offer: Offer,
    held: list[Tool],
    earlier: list[LastImport],
    source: str | None,
    settings: Settings,
) -> tuple[str, Merge]:
    last = {row.source: BY_OPERATION.validate_json(row.tools) for row in earlier}
    if source is None:
        likeness = {row.source: _likeness(offer, row, last[row.source]) for row in earlier}
        best = max(likeness, key=likeness.__getitem__, default=None)
        source = best if best and likeness[best] >= 2 else names.unique(offer.source_name, last)
    merge = Merge(source, held, last.get(source, {}), settings)
    merge.take(offer)
    return source, merge


def _likeness(offer: Offer, row: LastImport, last: dict[str, Tool]) -> int:
    """No one sign will do: APIs move, share a gateway, and keep their framework's title."""
    shared = len(last.keys() & offer.operations)
    is_mostly_shared = 2 * shared > min(len(last), len(offer.operations))
    return (row.title == offer.title) + (row.url == offer.url) + is_mostly_shared


def _warnings(offer: Offer, merge: Merge, *, is_locked_out: bool) -> list[str]:
    of_tools = catalog.warnings([*merge.imported.values()], [*merge.catalog.values()])
    found = [*offer.warnings, *merge.warnings, *of_tools]
    if is_locked_out:
        lack = f"The API asks for a credential, and none is stored for {offer.url}."
        taken = ", or ".join(map(str, offer.credentials))
        found.insert(0, f"{lack} It takes {taken}." if taken else lack)
    for operation, tool in merge.imported.items():
        found += (f"`{tool.name}` {note}" for note in offer.notes.get(operation, ()))
        if tool.mcp and tool.mcp.read_only_hint and tool.kind == "write":
            found.append(
                f"`{tool.name}` is a write, though its server says that it only reads. "
                "If you trust that, set its `kind` to `read`."
            )
    return found
