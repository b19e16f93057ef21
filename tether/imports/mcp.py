"""The tools that an MCP server offers."""

import asyncio
from collections.abc import Sequence

import mcp_types

from tether.imports import names
from tether.imports.document import text
from tether.imports.offer import UNUSABLE, Offer, no_match
from tether.plumbing.errors import Invalid, TooLarge
from tether.plumbing.http import Http, HttpError
from tether.plumbing.settings import Settings
from tether.tools.mcp import Declined, Visit
from tether.tools.secret import Secret
from tether.tools.tool import Mcp, Tool

MAX_DESCRIPTION = 4_000


async def read_mcp(
    http: Http,
    settings: Settings,
    url: str,
    secret: Secret,
    *,
    domain: str | None,
    operations: Sequence[str],
    read: Sequence[str],
) -> Offer:
    timeout, max_bytes = settings.request_timeout_seconds, settings.max_upload_bytes
    try:
        visit = Visit(http, url, secret, timeout, max_bytes)
        title, listed = await visit.list_tools(settings.max_tools)
    except (HttpError, Declined) as error:
        is_locked = isinstance(error, Declined) and error.status in (401, 403)
        mend = "Check `credential`." if is_locked else "Check that `url` serves streamable HTTP."
        cause = text(secret.hidden_in(str(error)), 300).rstrip(".")
        message = f"The tools could not be listed. {cause}. {mend}"
        field = "credential" if is_locked else "url"
        raise Invalid("mcp_unavailable", message, field=field, reason=cause) from None
    if len(listed) > settings.max_tools:
        raise TooLarge("too_many_tools", f"The server lists over {settings.max_tools:,} tools.")
    offer = Offer(text(title, 100), url, {tool.name for tool in listed}, named={*operations})
    for name in {*operations, *read} - offer.operations:
        raise no_match("operation", name, [tool.name for tool in listed])
    offer.reads = {*read}
    chosen = [tool for tool in listed if not operations or tool.name in offer.named]
    await asyncio.to_thread(_add_tools, offer, chosen, domain or offer.title or "general", settings)
    return offer


def _add_tools(offer: Offer, listed: list[mcp_types.Tool], domain: str, settings: Settings) -> None:
    for each in listed:
        hint = bool(each.annotations and each.annotations.read_only_hint)
        try:
            tool = Tool(
                name=names.slug(each.name) or "tool",
                domain=domain,
                description=text(each.description or each.title, MAX_DESCRIPTION),
                parameters={"type": "object", "properties": {}} | each.input_schema,
                url=offer.url,
                kind="write",
                mcp=Mcp(name=each.name, read_only_hint=hint),
            )
            offer.add(each.name, tool, settings)
        except UNUSABLE as error:
            offer.skip(text(each.name, 200), None, error)
