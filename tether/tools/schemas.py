"""Tenants' JSON Schemas, which every tenant's turns share a process with.

The validator fetches nothing and its patterns cannot backtrack without end.
"""

from itertools import islice
from typing import Any, NoReturn
from urllib.parse import unquote

import jsonschema_rs

MOST_NODES = 100_000  # Counted with `$ref`s expanded, since nested ones multiply.
MOST_PROBLEMS_SHOWN = 3


def check_schema(schema: dict[str, Any]) -> None:
    """Raises ValueError with what is wrong and where."""
    if schema.get("type", "object") != "object":
        raise ValueError('its `type` must be "object"')
    try:
        validator(schema)
        nodes = _count(schema, schema, {})
    except jsonschema_rs.ValidationError as error:
        raise ValueError(_describe(error)) from None
    except (LookupError, TypeError, RecursionError):
        raise ValueError("a `$ref` must be a short path such as #/$defs/name") from None
    if nodes > MOST_NODES:
        raise ValueError(f"with its references written out it passes {MOST_NODES:,} nodes")


def problems(schema: dict[str, Any], arguments: object) -> str:
    """Why the arguments do not fit the schema; empty when they do."""
    if not isinstance(arguments, dict):
        return "the arguments must be a JSON object"
    found = islice(validator(schema).iter_errors(arguments), MOST_PROBLEMS_SHOWN)
    return "; ".join(map(_describe, found))


def validator(schema: dict[str, Any], backtracks: int = 1_000_000) -> jsonschema_rs.Validator:
    patterns = jsonschema_rs.FancyRegexOptions(backtrack_limit=backtracks)
    return jsonschema_rs.validator_for(
        schema, retriever=_refuse, validate_formats=True, mask="the value", pattern_options=patterns
    )


def _refuse(uri: str) -> NoReturn:
    raise ValueError("a remote `$ref` is never fetched; copy it into `$defs`")


def _describe(error: jsonschema_rs.ValidationError) -> str:
    place = ".".join(map(str, error.instance_path))
    return (f"{place}: {error.message}" if place else error.message)[:300]


def _count(node: Any, root: dict[str, Any], counted: dict[str, int]) -> int:
    if isinstance(node, list):
        return 1 + sum(_count(part, root, counted) for part in node)
    if not isinstance(node, dict):
        return 1
    total = 1 + sum(_count(part, root, counted) for part in node.values())
    if isinstance(ref := node.get("$ref"), str):
        if ref not in counted:
            counted[ref] = 1  # A cycle counts once.
            counted[ref] = _count(_target(root, ref), root, counted)
        total += counted[ref]
    return total


def _target(node: Any, ref: str) -> Any:
    start, *steps = unquote(ref).split("/")
    if start != "#":
        raise KeyError(ref)
    for step in steps:
        key = step.replace("~1", "/").replace("~0", "~")
        node = node[int(key) if isinstance(node, list) else key]
    return node
