"""What a guest may see of a tool's result."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from tether.expressions.scope import Scope, Unevaluable
from tether.tenancy.owners import Owner
from tether.tools.rules import Filter
from tether.tools.tool import Tool


class Withheld(Exception):
    """The guest may see none of it. The text says why, and is for staff alone."""


def apply_to(tool: Tool, owner: Owner) -> bool:
    return owner.kind != "staff" and bool(tool.guard or tool.filter or tool.hide)


def screened(tool: Tool, owner: Owner, arguments: dict[str, Any], text: str) -> str:
    """The result that is left after the guard, the filter and the hidden fields."""
    if not apply_to(tool, owner):
        return text
    result: Any
    try:
        result = from_json(text)
    except ValueError:
        if tool.filter or tool.hide:
            raise Withheld("the result is not JSON") from None
        result = text
    scope = Scope(owner, arguments=arguments)
    try:
        if tool.guard and not scope.including(result=result).holds(tool.guard):
            raise Withheld("the guard is not true")
    except Unevaluable as error:
        raise Withheld(f"the guard cannot be evaluated: {error}") from None
    if isinstance(result, str) and not tool.filter:
        return text
    if tool.filter:
        result = _filtered(result, tool.filter.path, tool.filter, scope)
    return json.dumps(without(result, tool.hide), ensure_ascii=False, separators=(",", ":"))


def _filtered(data: Any, path: str, wanted: Filter, scope: Scope) -> Any:
    first, _, rest = path.partition(".")
    if not path and isinstance(data, list):
        kept = [item for item in data if _keeps(wanted, item, scope)]
        if scope.is_exhausted:  # A list cut short would pass for the whole.
            raise Withheld("the list is too long to filter")
        return kept
    if path and isinstance(data, dict) and first in data:
        return data | {first: _filtered(data[first], rest, wanted, scope)}
    raise Withheld("there is no list at the filter's path")


def _keeps(wanted: Filter, item: object, scope: Scope) -> bool:
    with suppress(Unevaluable):
        return scope.including(item=item).holds(wanted.keep)
    return False


def without(data: Any, hidden: Sequence[str], path: str = "") -> Any:
    """A name is hidden at any depth, and `supplier.name` inside any `supplier`."""
    if hidden and isinstance(data, list):
        return [without(item, hidden, path) for item in data]
    if not (hidden and isinstance(data, dict)):
        return data
    endings = tuple(f".{name}" for name in hidden)
    return {
        name: without(part, hidden, f"{path}.{name}")
        for name, part in data.items()
        if not f"{path}.{name}".endswith(endings)
    }
