"""An operation's parameters and body, as one flat set of arguments that each know their place."""

import re
from typing import Any

from tether.imports.document import Document, Json, Unsupported, is_true, mapping, sequence, text
from tether.imports.flatten import Flattener
from tether.imports.names import unique
from tether.imports.parameters import write_parameters
from tether.tools.rest import (
    FORM,
    MULTIPART,
    PLACEHOLDER,
    default_location,
    is_json,
    is_settable_header,
)
from tether.tools.tool import Location, Place, Style

MAX_ARGUMENTS = 1_000
JSON = "application/json"

LOCATIONS: dict[str, Location] = {
    "path": "path",
    "query": "query",
    "header": "header",
    "cookie": "cookie",
    "formdata": "body",
}
STYLES: dict[str, Style] = {
    "csv": "comma",
    "ssv": "space",
    "tsv": "tab",
    "pipes": "pipe",
    "spaceDelimited": "space",
    "pipeDelimited": "pipe",
    "deepObject": "brackets",
}
# With `explode`, in a path or a header. Without it, each of them has commas.
EXPLODED: dict[str, Style] = {"simple": "pairs", "label": "dots", "matrix": "matrix"}
SCALARS = ("string", "integer", "number", "boolean")
_KEY_HEADER = re.compile(r"(proxy-)?authorization|cookie|.*(api.?key|(auth|access).?token)")


class Arguments:
    def __init__(self, document: Document, flattener: Flattener, path: str) -> None:
        self.path = path
        self.content_type: str | None = None
        self.has_optional_body = False
        self.notes: list[str] = []
        self._document = document
        self._flattener = flattener
        self._schemas: Json = {}
        self._places: dict[str, Place] = {}
        self._required: list[str] = []
        self._needs: dict[str, list[str]] = {}  # What giving an argument makes required.
        self._is_open = False

    def read(self, item: Json, operation: Json, secrets: set[tuple[str, str]]) -> None:
        """`secrets` are the locations and lower-case names in which the API takes its key."""
        listed = sequence(item.get("parameters")) + sequence(operation.get("parameters"))
        if len(listed) > MAX_ARGUMENTS:
            raise Unsupported(f"It has over {MAX_ARGUMENTS:,} parameters.")
        undeclared = [{"in": "path", "name": name} for name in PLACEHOLDER.findall(self.path)]
        declared = {
            (text(each.get("in")).lower(), text(each.get("name"), 200)): each
            for each in map(self._document.resolved, undeclared + listed)
        }
        body = self._document.resolved(operation.get("requestBody"))
        consumes = sequence(operation.get("consumes") or self._document.root.get("consumes"))
        for (where, name), parameter in declared.items():
            if where == "body":
                content = {text(kind): parameter for kind in consumes or [JSON]}
                body = parameter | {"content": content}
            elif name and where not in LOCATIONS:
                raise Unsupported(f"Its parameter `{name}` does not say where it goes, with `in`.")
            elif name and (where, name.lower()) not in secrets:
                self._add_parameter(name, LOCATIONS[where], parameter)
        locations = {place.location for place in self._places.values()}
        if locations & {"body", "file"}:
            is_multipart = "file" in locations or (MULTIPART in consumes and FORM not in consumes)
            self.content_type = MULTIPART if is_multipart else FORM
        elif content := mapping(body.get("content")):
            self._add_body(body, content)

    def parameters(self) -> Json:
        written = write_parameters(self._flattener, self._schemas, self._required)
        if self._needs:
            written["dependentRequired"] = self._needs
        return written | ({"additionalProperties": True} if self._is_open else {})

    def places(self) -> dict[str, Place]:
        """Those that the default would get wrong."""
        return {
            name: place
            for name, place in self._places.items()
            if place != Place(location=default_location(name, self.path, self.content_type))
        }

    def _add_parameter(self, name: str, location: Location, parameter: Json) -> None:
        if location == "path" and f"{{{name}}}" not in self.path:
            return
        is_ignored = name.lower() == "accept" or not is_settable_header(name)
        if location in ("header", "cookie") and is_ignored:
            return
        if location == "header" and _KEY_HEADER.fullmatch(name.lower()):
            self.notes.append(f"takes the header {name}, which a stored credential must fill.")
            return
        media = next(iter(mapping(parameter.get("content")).values()), None)
        # Swagger writes the schema on the parameter itself.
        schema = parameter.get("schema") or mapping(media).get("schema") or parameter
        flat = self._flattener.flat(schema)
        if (
            not flat.keys() & {"type", "anyOf", "enum", "items", "prefixItems"}
            and not flat["properties"]
        ):
            schema = {"allOf": [schema], "type": "string"}
        style = "json" if media else self._style(parameter, flat, location)
        if (
            location == "path"
            and parameter.get("style") in ("label", "matrix")
            and style != "matrix"
        ):
            prefix = "." if parameter["style"] == "label" else f";{name}="
            self.path = self.path.replace(f"{{{name}}}", f"{prefix}{{{name}}}")
        self._add(
            name,
            _described(schema, parameter.get("description")),
            location == "path" or is_true(parameter.get("required")),
            location="file" if location == "body" and self._is_file(schema) else location,
            style=style,
            allow_slashes=location == "path" and is_true(parameter.get("allowReserved")),
        )

    def _add_body(self, body: Json, content: Json) -> None:
        chosen = min(content, key=_preference)
        media, kind = mapping(content[chosen]), text(chosen).lower().partition(";")[0].strip()
        is_form = kind in (FORM, MULTIPART)
        schema = media.get("schema")
        flat = self._flattener.fields(schema)
        fields = self._flattener.writable(flat)
        if "*" in kind or "/" not in kind:
            kind = "application/octet-stream" if self._is_file(schema) else JSON
        self.content_type = kind if is_form or kind == JSON else text(chosen, 200)
        if not (is_form or is_json(kind)):
            self.content_type = kind if "*" in chosen else self.content_type
            self.notes.append(f"takes a body of {kind}, which a model can give only as text.")
            schema, fields = {"type": "string", "description": f"The body, as {kind}."}, {}
        if not fields or "anyOf" in flat or flat.get("type", "object") != "object":
            described = _described(schema, body.get("description"))
            self._add("body", described, is_true(body.get("required")), location="whole_body")
            return
        self._is_open = bool(flat.get("additionalProperties"))
        self.has_optional_body = not is_true(body.get("required"))
        is_required = {}
        for name, field in fields.items():
            encoding = mapping(mapping(media.get("encoding")).get(name))
            is_needed = name in flat["required"]
            argument = self._add(
                name,
                self._noted(field) if is_needed and self.has_optional_body else field,
                is_needed and not self.has_optional_body,
                location="file" if kind == MULTIPART and self._is_file(field) else "body",
                style=self._field_style(encoding, field) if kind == FORM else "repeat",
            )
            is_required[argument] = is_needed
        if self.has_optional_body:
            self._needs = _all_or_none(is_required)

    def _noted(self, field: object) -> object:
        """Models heed a description more than they do `dependentRequired`."""
        description = text(self._flattener.flat(field).get("description"))
        return _described(field, f"Required if the body is sent. {description}")

    def _add(self, name: str, schema: object, is_required: bool, **place: Any) -> str:
        if len(self._schemas) == MAX_ARGUMENTS:
            raise Unsupported(f"It has over {MAX_ARGUMENTS:,} parameters.")
        where = "body" if place["location"] in ("file", "whole_body") else place["location"]
        argument = unique(f"{where}_{name}", self._schemas) if name in self._schemas else name
        if place["location"] == "file":
            self.notes.append(f"takes the file `{name}`, which a model can give only as text.")
        self._schemas[argument] = schema
        self._places[argument] = Place(name=None if argument == name else name, **place)
        self._required += [argument] * is_required
        return argument

    def _style(self, parameter: Json, flat: Json, location: Location) -> Style:
        if flat.get("type") in SCALARS:
            return "repeat"
        if self._document.is_swagger and flat.get("type") == "array":
            return STYLES.get(text(parameter.get("collectionFormat", "csv")), "repeat")
        if location in ("path", "header") and is_true(parameter.get("explode")):
            return EXPLODED.get(text(parameter.get("style")), "pairs")
        style, explodes = STYLES.get(text(parameter.get("style"))), parameter.get("explode")
        if style == "brackets" or (style and not explodes):
            return style
        return "comma" if explodes is False else "repeat"

    def _field_style(self, encoding: Json, field: object) -> Style:
        flat = self._flattener.flat(field)
        is_object = flat.get("type") == "object" or flat.get("properties")
        is_styled = encoding.keys() & {"style", "explode"}
        return "json" if is_object and not is_styled else self._style(encoding, flat, "body")

    def _is_file(self, schema: object) -> bool:
        flat = self._flattener.flat(schema)
        return any(
            each.get("type") == "file"
            or each.get("format") == "binary"
            or "contentMediaType" in each
            for each in (flat, self._flattener.flat(flat.get("items")))
        )


def _all_or_none(is_required: dict[str, bool]) -> dict[str, list[str]]:
    """Any field needs the required ones. It goes by the first, so that the schema stays small."""
    required = [name for name in is_required if is_required[name]]
    if not required:
        return {}
    first, *others = required
    needs = {name: others if name == first else [first] for name in is_required}
    return {name: needed for name, needed in needs.items() if needed}


def _described(schema: object, description: object) -> object:
    return mapping(schema) | {"description": description} if text(description) else schema


def _preference(content_type: str) -> int:
    kind = content_type.lower().partition(";")[0].strip()
    fits = [kind == JSON, is_json(kind), kind == FORM, kind == MULTIPART, "*" in kind, True]
    return fits.index(True)
