"""One real call of a read tool, so that its owner can see what it answers."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from uuid import uuid4

from pydantic import BaseModel
from pydantic_core import from_json

from models.tables.tenancy import Tenant
from tether.plumbing.errors import Invalid
from tether.tenancy.owners import Owner
from tether.tools import nulls, schemas
from tether.tools.dispatch import Dispatcher, Invocation, Status
from tether.tools.tool import Tool

MOST_ITEMS = 20  # Of a list, since a later item may have a field that the first lacks.


class Sample(BaseModel):
    status: Status
    http_status: int | None
    error: str | None = None
    result: Any = None
    fields: list[str] = []


async def fetch(
    dispatcher: Dispatcher, tenant: Tenant, tool: Tool, arguments: dict[str, Any], owner: Owner
) -> Sample:
    if tool.kind != "read":
        raise Invalid("not_a_read", "A write runs only once it is approved. Sample a read.")
    arguments = nulls.left_out(tool.parameters, tool.bound(arguments, owner))
    if problems := schemas.problems(tool.parameters, arguments):
        message = f"The arguments do not fit the tool: {problems}."
        raise Invalid("invalid_arguments", message, field="arguments", reason=problems)
    call = uuid4()
    # A guard is written from the sample, so none may stand in its way.
    bare = tool.model_copy(update={"guard": None, "filter": None, "hide": []})
    invocation = Invocation(tenant, bare, arguments, owner, f"sample-{call}", call, str(call))
    attempt = await dispatcher.send(invocation, dispatcher.settings.tool_timeout_seconds)
    if attempt.status != "ok":
        return Sample(status=attempt.status, http_status=attempt.http_status, error=attempt.text)
    result = parsed(attempt.text)
    return Sample(
        status="ok", http_status=attempt.http_status, result=result, fields=fields(result)
    )


def parsed(text: str) -> Any:
    with suppress(ValueError):
        return from_json(text, allow_inf_nan=False)
    return text


def fields(result: Any) -> list[str]:
    """What `direct` can show: paths such as `delivery.eta`, in the result or in its items."""
    records = result[:MOST_ITEMS] if isinstance(result, list) else [result]
    return list(dict.fromkeys(path for record in records for path in _paths(record)))


def _paths(record: Any, prefix: str = "") -> Iterator[str]:
    for name, value in record.items() if isinstance(record, dict) else ():
        yield prefix + name
        yield from _paths(value, f"{prefix}{name}.")
