"""One level of an OpenAPI schema with its `$ref`, `allOf` and choices folded in."""

from collections.abc import Sequence

from tether.imports.document import Document, Json, Unsupported, is_true, mapping, sequence

MAX_NESTING = 32
MAX_FOLDED_FIELDS = 5_000_000  # For a whole document: each merge may copy every field.


class Flattener:
    """A flat schema has no `$ref`, `allOf` or `oneOf`. Its children are as the document has them.

    `oneOf` becomes `anyOf`: real choices overlap, and the host is the judge of which was meant.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self._flat: dict[
            int, tuple[Json, Json]
        ] = {}  # Keeps each node alive, so its id is not reused.
        self._open: set[int] = set()
        self._folded = 0

    def flat(self, schema: object) -> Json:
        node = mapping(schema)
        if id(node) in self._open:  # A schema that extends itself gains nothing by it.
            return {}
        if id(node) not in self._flat:
            if len(self._open) > MAX_NESTING or self._folded > MAX_FOLDED_FIELDS:
                raise Unsupported("Its schemas extend one another too many times over.")
            self._open.add(id(node))
            try:
                self._flat[id(node)] = node, self._fold(node)
            finally:
                self._open.remove(id(node))
        return self._flat[id(node)][1]

    def fields(self, schema: object) -> Json:
        """The schema as one object: with a choice of objects, every field that any has."""
        flat = self.flat(schema)
        choices = [self.flat(choice) for choice in flat.get("anyOf", ())]
        if not choices or any(each.get("type", "object") != "object" for each in choices):
            return flat
        if any("anyOf" in each for each in choices):
            return flat
        versions: dict[str, list[object]] = {}
        for choice in choices:
            for name, field in choice.get("properties", {}).items():
                versions.setdefault(name, []).append(field)
        common = set.intersection(*({*choice.get("required", ())} for choice in choices))
        union = {
            "properties": {name: {"anyOf": fields} for name, fields in versions.items()},
            "required": sorted(common),
        }
        return self._joined([{key: flat[key] for key in flat if key != "anyOf"}, union])

    def _fold(self, node: Json) -> Json:
        own = {key: node[key] for key in node if key not in ("$ref", "allOf", "oneOf", "anyOf")}
        own["properties"] = mapping(node.get("properties"))
        own["required"] = [name for name in sequence(node.get("required")) if isinstance(name, str)]
        # Swagger 1 marked the field itself, and many documents still do.
        own["required"] += [
            name
            for name, field in own["properties"].items()
            if mapping(field).get("required") is True
        ]
        if isinstance(types := own.get("type"), list):
            named = [name for name in types if name not in ("null", None)]
            own["nullable"] = len(named) < len(types)
            own["type"] = named[0] if len(named) == 1 else named
        parts = [self._inherited(part, node) for part in sequence(node.get("allOf"))]
        if isinstance(ref := node.get("$ref"), str):
            parts.insert(0, self.flat(self._document.target(ref)))
        return self._joined([*parts, self._choice(node), own])

    def _inherited(self, parent: object, child: Json) -> Json:
        """A parent may list its children as choices. To the child, that choice is made."""
        flat = self.flat(parent)
        refs = (mapping(choice).get("$ref") for choice in flat.get("anyOf", ()))
        is_listed = any(isinstance(r, str) and self._document.target(r) is child for r in refs)
        return {key: flat[key] for key in flat if key != "anyOf"} if is_listed else flat

    def _choice(self, node: Json) -> Json:
        listed = sequence(node.get("oneOf") or node.get("anyOf"))
        distinct = {_identity(choice): choice for choice in listed}.values()
        choices = [
            choice
            for choice in distinct
            if self._document.resolved(choice).get("type", "") not in ("null", None)
        ]
        nullable = {"nullable": True} if len(choices) < len(distinct) else {}
        if len(choices) == 1 and not node.get("properties"):
            return self.flat(choices[0]) | nullable
        return {"anyOf": choices, **nullable} if choices else {}

    def _joined(self, parts: Sequence[Json]) -> Json:
        joined: Json = {}
        properties: Json = {}
        required: dict[str, None] = {}
        for part in parts:
            joined |= part
            required |= dict.fromkeys(part.get("required", ()))
            for name, field in part.get("properties", {}).items():
                is_refined = name in properties and properties[name] is not field
                properties[name] = {"allOf": [properties[name], field]} if is_refined else field
            self._folded += (
                len(part) + len(part.get("properties", ())) + len(part.get("required", ()))
            )
            if self._folded > MAX_FOLDED_FIELDS:
                raise Unsupported("Its schemas extend one another too many times over.")
        return joined | {"properties": properties, "required": [*required]}

    def writable(self, flat: Json) -> Json:
        """The fields that a request may hold."""
        return {
            name: field
            for name, field in flat.get("properties", {}).items()
            if not is_true(self.flat(field).get("readOnly"))
        }


def _identity(choice: object) -> object:
    plain = mapping(choice)
    is_simple = all(isinstance(value, str | int | float) for value in plain.values())
    return frozenset(plain.items()) if is_simple else id(choice)
