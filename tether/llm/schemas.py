"""Mends valid JSON Schemas that providers refuse. One such tool would fail its whole request.

A mended schema only ever allows more. Arguments are still checked against the tenant's own.
"""

import re
from collections.abc import Iterator
from typing import Any

from tether.llm.exchange import Function
from tether.llm.wire import Json

_BRANCHES = ("allOf", "anyOf", "oneOf")
_NOT_AT_THE_ROOT = (*_BRANCHES, "not", "enum", "const", "if", "then", "else", "$ref", "$schema")
_NAMED_PARTS = ("properties", "patternProperties", "$defs", "definitions")
_LISTED_PARTS = (*_BRANCHES, "prefixItems")
_LONE_PARTS = ("items", "additionalProperties", "not", "if", "then", "else", "contains")
_BOUNDS = ("exclusiveMinimum", "exclusiveMaximum")
# Providers read patterns as Python does, which has no \p{…} and names its groups otherwise.
_FOREIGN_PATTERN = re.compile(r"\\[pPk]|\(\?<[A-Za-z_]")


def declared(function: Function) -> Json:
    return vars(function) | {"parameters": _mended(_one_object(function.parameters))}


def _one_object(root: Json) -> Json:
    properties: Json = {}
    required: list[str] = []
    for part, always_applies in _parts(root, root, set()):
        for name, schema in part.get("properties", {}).items():
            known = properties.setdefault(name, schema)
            if known != schema and not always_applies:
                properties[name] = {"anyOf": [known, schema]}
        if always_applies:
            required += [name for name in part.get("required", []) if name not in required]
    kept = {key: value for key, value in root.items() if key not in _NOT_AT_THE_ROOT}
    gathered = {"properties": properties} | ({"required": required} if required else {})
    return kept | {"type": "object"} | gathered


def _parts(
    schema: Any, root: Json, followed: set[str], always_applies: bool = True
) -> Iterator[tuple[Json, bool]]:
    """The schema, and those that it refers to or branches into."""
    if not isinstance(schema, dict):
        return
    yield schema, always_applies
    if (reference := schema.get("$ref")) and reference not in followed:
        followed.add(reference)
        place, _, name = reference.removeprefix("#/").partition("/")
        yield from _parts(root.get(place, {}).get(name), root, followed, always_applies)
    for keyword in _BRANCHES:
        for branch in schema.get(keyword, []):
            yield from _parts(branch, root, followed, always_applies and keyword == "allOf")


def _mended(schema: Any) -> Json:
    if not isinstance(schema, dict):  # `true` and `false` are schemas too.
        return {}
    mended = {key: _value(key, value) for key, value in schema.items() if _is_taken(key, value)}
    kind = mended.get("type", [])
    if "array" in ([kind] if isinstance(kind, str) else kind):
        mended.setdefault("items", {})
    if undefined := [
        n for n in mended.get("required", []) if n not in mended.get("properties", {})
    ]:
        mended["properties"] = mended.get("properties", {}) | {name: {} for name in undefined}
    return mended


def _is_taken(key: str, value: Any) -> bool:
    if isinstance(value, bool):
        return key not in (*_BOUNDS, "items")
    return key != "pattern" or not _FOREIGN_PATTERN.search(value)


def _value(key: str, value: Any) -> Any:
    match value:
        case dict() if key in _NAMED_PARTS:
            return {name: _mended(part) for name, part in value.items()}
        case dict() if key in _LONE_PARTS:
            return _mended(value)
        case list() if key in _LISTED_PARTS:
            return [_mended(part) for part in value]
        case list() if key == "items":  # A tuple, as older drafts write it.
            return {"anyOf": [_mended(part) for part in value]} if value else {}
    return value
