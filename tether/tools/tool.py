"""A tool, as a tenant registers it."""

import hashlib
import json
import re
from typing import Annotated, Any, Literal

from pydantic import Field, StrictBool

from tether.language.translations import Language, nearest
from tether.plumbing.shape import Shape
from tether.tenancy.owners import Owner, OwnerKind
from tether.tools.labels import Labels
from tether.tools.rules import Allowance, Expression, Filter, Lookup, Path, Rule, Sentence

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]

Location = Literal["path", "query", "header", "cookie", "body", "file", "whole_body"]
Style = Literal[
    "repeat", "comma", "space", "pipe", "tab", "brackets", "json", "pairs", "dots", "matrix"
]


class Place(Shape):
    """Where an argument goes in a REST request."""

    location: Location
    name: str | None = Field(default=None, min_length=1, max_length=200)  # If not the argument's.
    style: Style = "repeat"  # How a list or an object is written.
    allow_slashes: StrictBool = False


class Rest(Shape):
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE"]
    content_type: str | None = Field(default=None, pattern=r"^[!-~][ -~]{0,199}$")
    places: dict[str, Place] = {}
    optional_body: StrictBool = False  # With none of its fields given, no body is sent.


class Mcp(Shape):
    name: str = Field(min_length=1, max_length=200)
    read_only_hint: StrictBool = False


class Source(Shape):
    """How a later import finds the tool again, even once it is renamed."""

    name: Name
    operation: str = Field(max_length=2_000)


class Tool(Shape):
    name: Name
    domain: str = Field(default="general", min_length=1, max_length=100)
    description: str = Field(default="", max_length=4_000)
    parameters: dict[str, Any] = {"type": "object", "properties": {}}
    url: str = Field(max_length=2_000)
    kind: Literal["read", "write"]
    audience: list[OwnerKind] = ["staff"]
    approval: Literal["owner", "staff"] = "owner"
    idempotent: StrictBool = False
    deep_analysis_only: StrictBool = False
    direct: list[str] | None = None
    bind: dict[str, Literal["owner.id"]] = {}
    guard: Expression | None = None
    filter: Filter | None = None
    hide: list[Path] = Field(default=[], max_length=100)
    lookup: Lookup | None = None
    rules: list[Rule] = Field(default=[], max_length=50)
    allowances: list[Allowance] = Field(default=[], max_length=10)
    summary: dict[Language, Sentence] = Field(default={}, max_length=20)
    labels: dict[Language, Labels] = Field(default={}, max_length=20)
    # With neither, the tool is called by a signed POST.
    rest: Rest | None = None
    mcp: Mcp | None = None
    source: Source | None = None

    def is_open_to(self, owner: OwnerKind) -> bool:
        # Nobody vouches for a visitor, so there is no id to bind.
        return owner in self.audience and not (owner == "visitor" and self.bind)

    def labels_in(self, language: str) -> Labels:
        return nearest(self.labels, language) or Labels()

    @property
    def open_parameters(self) -> dict[str, Any]:
        """The schema without the bound parameters: what a model or a message may fill."""
        if not self.bind:
            return self.parameters
        properties = self.parameters.get("properties", {})
        schema = self.parameters | {
            "properties": {name: properties[name] for name in properties if name not in self.bind},
            "required": [n for n in self.parameters.get("required", []) if n not in self.bind],
        }
        if isinstance(needs := schema.get("dependentRequired"), dict):
            schema["dependentRequired"] = {
                name: [each for each in needed if each not in self.bind]
                for name, needed in needs.items()
                if name not in self.bind and isinstance(needed, list)
            }
        return schema

    def bound(self, arguments: dict[str, Any], owner: Owner) -> dict[str, Any]:
        """The arguments with each bound parameter set from the owner, whatever was given for it."""
        properties = self.parameters.get("properties", {})
        return arguments | {name: _typed(owner.id, properties.get(name)) for name in self.bind}

    @property
    def fingerprint(self) -> str:
        """Changes with the tool, but not when a later release adds a field with a default."""
        definition = self.model_dump(mode="json", exclude_defaults=True, exclude={"source"})
        return hashlib.sha256(json.dumps(definition, sort_keys=True).encode()).hexdigest()


def _typed(owner_id: str, schema: object) -> str | int:
    """Only the canonical spelling becomes a number: customer `007` is not customer `7`."""
    types = _types(schema)
    is_numeric = "string" not in types and ("integer" in types or "number" in types)
    is_canonical = re.fullmatch(r"0|-?[1-9][0-9]{0,18}", owner_id)
    return int(owner_id) if is_numeric and is_canonical else owner_id


def _types(schema: object) -> list[str]:
    if not isinstance(schema, dict):
        return []
    declared = schema.get("type", [])
    choices = [name for choice in schema.get("anyOf", []) for name in _types(choice)]
    return ([declared] if isinstance(declared, str) else declared) or choices
