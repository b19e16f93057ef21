"""Writes a tool's `parameters`: plain JSON Schema, small enough to put before a model."""

import json
import math
import re
from collections import deque
from functools import lru_cache
from typing import Any, NamedTuple

from tether.imports.document import Json, is_storable, is_true, sequence, text
from tether.imports.flatten import Flattener
from tether.tools.schemas import check_schema

# Past either, an object's fields are no longer spelled out, and any object is passed on.
MAX_CHARACTERS = 8_000
MAX_DEPTH = 10
MAX_DESCRIPTION = 300
MAX_ENUM_CHARACTERS = 3_000

TYPES: dict[str, type | tuple[type, ...]] = {
    "string": str,
    "integer": int,
    "number": (int, float),
    "boolean": bool,
    "array": list,
    "object": dict,
}
FORMATS = ("date", "date-time", "email", "uri", "uuid")
COUNTS = ("minLength", "maxLength", "minItems", "maxItems")
BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
QUOTED_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?")


class _Slot(NamedTuple):
    written: Json
    schema: object
    within: tuple[str, ...]  # The references that lead here.
    depth: int


def write_parameters(flattener: Flattener, arguments: Json, required: list[str]) -> Json:
    """References are written out, which small models need, except where one holds itself."""
    writer = _Writer(flattener)
    properties = {name: writer.slot(schema, (), 1) for name, schema in arguments.items()}
    writer.fill()
    parameters = {"type": "object", "properties": properties, "required": required}
    return parameters | ({"$defs": writer.definitions} if writer.definitions else {})


class _Writer:
    """Goes breadth first, so that what is left out of a huge schema is its deepest detail."""

    def __init__(self, flattener: Flattener) -> None:
        self.definitions: Json = {}
        self._flattener = flattener
        self._names: dict[str, str] = {}
        self._slots: deque[_Slot] = deque()
        self._characters = 0

    def slot(self, schema: object, within: tuple[str, ...], depth: int) -> Json:
        self._slots.append(slot := _Slot({}, schema, within, depth))
        self._characters += 50  # A guess until it is filled, or a wide level would pass unnoticed.
        return slot.written

    def fill(self) -> None:
        while self._slots:
            written, schema, within, depth = self._slots.popleft()
            flat, ref = self._flattener.flat(schema), _ref_of(schema)
            if ref in within:
                link = {"$ref": f"#/$defs/{self._defined(ref, depth)}"}
                written |= {"anyOf": [link, {"type": "null"}]} if _is_nullable(flat) else link
                continue
            written |= _keywords(flat)
            self._characters += len(str(written)) - 30
            if depth < MAX_DEPTH and self._characters < MAX_CHARACTERS:
                written |= self._children(flat, (*within, ref) if ref else within, depth + 1)

    def _children(self, flat: Json, within: tuple[str, ...], depth: int) -> Json:
        children: Json = {}
        if fields := self._flattener.writable(flat):
            children["properties"] = {
                name: self.slot(fields[name], within, depth) for name in fields
            }
        if required := [
            n for n in flat.get("required", ()) if n in fields or not flat["properties"]
        ]:
            children["required"] = required
        leading, rest = _items(flat)
        if leading:
            children["prefixItems"] = [self.slot(item, within, depth) for item in leading]
        others = {"items": rest, "additionalProperties": flat.get("additionalProperties")}
        for key, schema in others.items():
            if schema and isinstance(schema, dict):
                children[key] = self.slot(schema, within, depth)
        if choices := flat.get("anyOf"):
            children["anyOf"] = [self.slot(choice, within, depth) for choice in choices]
            children["anyOf"] += [{"type": "null"}] if _is_nullable(flat) else []
        return children

    def _defined(self, ref: str, depth: int) -> str:
        if ref not in self._names:
            name = re.sub(r"[^A-Za-z0-9_]", "_", ref.rpartition("/")[2])[:60] or "item"
            self._names[ref] = name + str(len(self._names)) * (name in self.definitions)
            # Without its own `$ref` on top, or the definition would be a link to itself.
            flat = self._flattener.flat({"$ref": ref})
            self.definitions[self._names[ref]] = self.slot(flat, (*self._names,), depth)
        return self._names[ref]


def _items(flat: Json) -> tuple[list[Any], object]:
    """The schemas of a tuple's places, and that of the items after them."""
    if isinstance(listed := flat.get("items"), list):  # As drafts before 2020-12 write it.
        return listed, flat.get("additionalItems")
    return sequence(flat.get("prefixItems")), flat.get("items", flat.get("unevaluatedItems"))


def _ref_of(schema: Any) -> str:
    """The reference that the schema stands for, bare or wrapped as generators wrap them."""
    if not isinstance(schema, dict) or schema.get("properties"):
        return ""
    wrapped = sequence(schema.get("allOf") or schema.get("anyOf") or schema.get("oneOf") or schema)
    meant = [each for each in wrapped if isinstance(each, dict) and each != {"type": "null"}]
    return ref if len(meant) == 1 and isinstance(ref := meant[0].get("$ref"), str) else ""


def _is_nullable(flat: Json) -> bool:
    return is_true(flat.get("nullable")) or is_true(flat.get("x-nullable"))


def _keywords(flat: Json) -> Json:
    """A constraint that is malformed is dropped. The host still enforces it."""
    types = _types(flat)
    written: Json = {}
    if types:
        allowed = types + ["null"] * _is_nullable(flat)
        written["type"] = allowed if len(allowed) > 1 else allowed[0]
    if "array" in types:
        written["items"] = {}  # Some providers refuse an array with no `items`.
    if description := text(flat.get("description"), MAX_DESCRIPTION):
        written["description"] = description
    listed = [flat["const"]] if "const" in flat else sequence(flat.get("enum"))
    if len(listed) < MAX_ENUM_CHARACTERS and (values := _values(listed, types)):
        is_short = sum(len(str(value)) + 3 for value in values) < MAX_ENUM_CHARACTERS
        written |= {"enum": values + [None] * _is_nullable(flat)} if is_short else {}
    if defaults := _values([flat.get("default")], types):
        written["default"] = defaults[0]
    if flat.get("format") in FORMATS:
        written["format"] = flat["format"]
    if isinstance(pattern := flat.get("pattern"), str) and _is_usable(pattern):
        written["pattern"] = pattern
    flat = flat | {key: _unquoted(flat[key]) for key in (*COUNTS, *BOUNDS) if key in flat}
    written |= {
        key: flat[key] for key in COUNTS if _is_number(flat.get(key), int) and flat[key] > 0
    }
    leading, rest = _items(flat)
    if leading and rest is False:
        written["maxItems"] = min(len(leading), written.get("maxItems", len(leading)))
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if _is_number(flat.get(bound)):
            written[exclusive if flat.get(exclusive) is True else bound] = flat[bound]
        if _is_number(flat.get(exclusive)):
            written[exclusive] = flat[exclusive]
    return written


def _unquoted(value: object) -> object:
    """Some generators write a bound as "1"."""
    is_quoted = isinstance(value, str) and QUOTED_NUMBER.fullmatch(value)
    return json.loads(str(value)) if is_quoted else value


def _types(flat: Json) -> list[str]:
    named = [text(name).lower() for name in sequence(flat.get("type"))]
    if known := [name for name in TYPES if name in named or (name == "string" and "file" in named)]:
        return known
    return ["object"] if flat.get("properties") else ["array"] if any(_items(flat)) else []


def _values(listed: list[Any], types: list[str]) -> list[Any]:
    """Those that fit the type. YAML reads an unquoted 1 or true as no string."""
    plain = [v for v in listed if isinstance(v, bool) or _is_number(v) or _is_short_text(v)]
    if types == ["string"]:
        plain = [value if isinstance(value, str) else json.dumps(value) for value in plain]
    fitting = [v for v in plain if not types or any(isinstance(v, TYPES[t]) for t in types)]
    # A list with a member missing would refuse what the host accepts.
    return fitting if len(fitting) == len(listed) - listed.count(None) else []


def _is_short_text(value: object) -> bool:
    return isinstance(value, str) and len(value) <= MAX_DESCRIPTION and is_storable(value)


def _is_number(value: Any, kind: Any = int | float) -> bool:
    is_numeric = isinstance(value, kind) and not isinstance(value, bool)
    return is_numeric and abs(value) < 2**63 and math.isfinite(value)


def _is_usable(pattern: str) -> bool:
    # /like this/ is a script's literal, whose slashes no value would match.
    return (
        _is_short_text(pattern) and not re.fullmatch("/.*/[a-z]*", pattern) and _compiles(pattern)
    )


@lru_cache(maxsize=1_000)
def _compiles(pattern: str) -> bool:
    try:
        check_schema({"properties": {"text": {"pattern": pattern}}})
    except ValueError:
        return False
    return True
