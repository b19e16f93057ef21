"""A tenant's tools. Each change is a new version, so a running turn keeps the one it began with."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from pydantic import TypeAdapter

from tether.plumbing.addresses import check_url
from tether.plumbing.db import Tx
from tether.plumbing.errors import Invalid, NotFound, TooLarge
from tether.plumbing.settings import Settings
from tether.plumbing.versions import require_version
from tether.tenancy import audit
from tether.tools import checks, rest
from tether.tools.schemas import check_schema
from tether.tools.tool import Tool

TOOLS = TypeAdapter(list[Tool])
UNCHECKED = {
    "read": (
        "they can ask for anyone's data. Unless that is public, give it a `guard` such as"
        " `result.customer_id == owner.id`"
    ),
    "write": "they can ask to change anyone's data. Give it a `lookup` of a read with a `guard`",
}


def check(tools: Sequence[Tool], settings: Settings) -> None:
    check_names(tools, settings)
    for tool in tools:
        check_tool(tool, settings)


def check_names(tools: Sequence[Tool], settings: Settings) -> None:
    if len(tools) > settings.max_tools:
        message = f"A catalog holds at most {settings.max_tools:,} tools. Register or import fewer."
        raise TooLarge("too_many_tools", message)
    for name, count in Counter(tool.name for tool in tools).items():
        if count > 1:
            raise Invalid("duplicate_tool", f"{count} tools are named `{name}`. Rename them.")
    checks.check_together(tools)


def check_tool(tool: Tool, settings: Settings) -> None:
    try:
        check_url(tool.url, allow_private=settings.allow_private_hosts)
        check_schema(tool.parameters)
    except Invalid as refusal:
        raise refusal.at("url", f"Tool `{tool.name}`, `url`") from None
    except ValueError as error:
        message = f"Tool `{tool.name}`: `parameters` is not a usable JSON Schema: {error}."
        raise Invalid("invalid_schema", message, field="parameters") from None
    for name in tool.bind.keys() - tool.parameters.get("properties", {}).keys():
        raise Invalid("invalid_bind", f"Tool `{tool.name}` binds `{name}`, not a parameter of it.")
    if tool.rest and tool.mcp:
        raise Invalid("invalid_tool", f"Tool `{tool.name}` has both `rest` and `mcp`. Keep one.")
    if tool.rest and (fault := rest.fault(tool, tool.rest)):
        raise Invalid("invalid_tool", f"Tool `{tool.name}`: {fault}")
    checks.check_rules(tool)


def warnings(tools: Sequence[Tool], catalog: Sequence[Tool]) -> list[str]:
    """What is allowed but is usually a mistake, in these tools of the catalog."""
    confined = {tool.name for tool in catalog if tool.bind or tool.guard or tool.filter}
    return [f"`{tool.name}` {warning}" for tool in tools for warning in _warnings(tool, confined)]


def _checks_its_owner(tool: Tool, confined: Collection[str]) -> bool:
    # A signed call names its owner, so the host can check. The other calls do not.
    if tool.name in confined or not (tool.rest or tool.mcp):
        return True
    conditions = [rule.when for rule in tool.rules]
    if tool.lookup:
        conditions += tool.lookup.arguments.values()
    is_looked_up = tool.lookup is not None and tool.lookup.tool in confined
    return is_looked_up or any("owner.id" in each for each in conditions)


def _warnings(tool: Tool, confined: Collection[str]) -> Iterator[str]:
    if not _checks_its_owner(tool, confined) and (guests := sorted({*tool.audience} - {"staff"})):
        yield (
            f"is open to {' and '.join(f'{guest}s' for guest in guests)} and binds nothing, so"
            f" {UNCHECKED[tool.kind]}, or `bind` the parameter that names the customer."
        )
    for name in checks.unknown_arguments(tool):
        yield f"has an expression with `arguments.{name}`, which is not one of its parameters."
    if tool.bind and "visitor" in tool.audience:
        yield "binds a parameter, so it is never offered to a visitor."


def find(tools: Sequence[Tool], name: str) -> Tool:
    for tool in tools:
        if tool.name == name:
            return tool
    raise NotFound("not_found", "No tool has this name. GET /v1/tools lists them.")


async def load(tx: Tx, version: int) -> list[Tool]:
    stored = await tx.value(
        "select tools from catalogs where tenant_id = current_tenant() and version = $1", version
    )
    return TOOLS.validate_json(stored or "[]")


async def hold(tx: Tx, if_version: str | None = None, *, about: str | None = None) -> list[Tool]:
    """The catalog in force, which nobody else can change until this transaction ends.

    A save that is `about` one tool is not made stale by changes to the others.
    """
    version = await tx.value(
        "select catalog_version from tenants where id = current_tenant() for no key update"
    )
    tools = await load(tx, version)
    if not (about and if_version and find(tools, about) in await _as_read(tx, if_version)):
        require_version(version, if_version)
    return tools


async def _as_read(tx: Tx, version: str) -> list[Tool]:
    return await load(tx, int(version)) if re.fullmatch("[0-9]{1,9}", version) else []


async def replace(tx: Tx, tools: Sequence[Tool], actor: str) -> int:
    """Takes tools that have passed `check`."""
    version: int = await tx.value(
        "update tenants set catalog_version = catalog_version + 1 where id = current_tenant()"
        " returning catalog_version"
    )
    before = {tool.name: tool for tool in await load(tx, version - 1)}
    detail = audit.differences(before, {tool.name: tool for tool in tools})
    await tx.execute(
        "insert into catalogs (tenant_id, version, tools) values (current_tenant(), $1, $2)",
        version,
        TOOLS.dump_json(list(tools)).decode(),
    )
    await tx.execute("""
        delete from catalogs where tenant_id = current_tenant() and version < (
            select max(version) from catalogs
            where tenant_id = current_tenant() and created_at < now() - interval '1 day'
        ) and version not in (
            select catalog_version from turns
            where tenant_id = current_tenant() and finished_at is null
        )
    """)
    await audit.record(tx, actor, "catalog.replaced", version, detail=detail)
    return version
