"""What each parameter of a schema takes, and what a value of a message would be as its argument."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from jsonschema_rs import Validator

from tether.direct.values import Value
from tether.language.words import stem, words
from tether.tools.schemas import validator

Takes = Literal["choice", "identifier", "number", "shape", "search", "text", "nothing"]

_IDENTIFIERS = frozenset(
    {"id", "number", "no", "num", "code", "ref", "reference", "sku", "tracking"}
)
_SEARCHES = frozenset({"q", "query", "search", "keyword", "keywords", "term", "terms"})
_SAYS_SEARCH = re.compile(r"\b(search|look(ing)? for|keywords?)\b", re.IGNORECASE)
_SUMS = frozenset(map(stem, ["amount", "price", "sum", "total", "cost", "budget", "value"]))
_SIGNS = (("email", "@"), ("url", "://"), ("phone", "+"))
# A shorter number that nothing names is likelier a count than an identifier.
_SHORTEST_IDENTIFIER = 3
_DEEPEST_REFERENCE = 8
# Every value is tried against every pattern, so one that backtracks must give up early.
_MOST_BACKTRACKS = 2_000


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str
    takes: Takes
    is_required: bool
    labels: frozenset[str]
    """The stems by which a message may name it."""
    schema: dict[str, Any]
    _validator: Validator

    @property
    def choices(self) -> list[Any]:
        return _choices(self.schema)

    def accepts(self, argument: object) -> bool:
        # Rules across parameters have no path, and wait until all the arguments are there.
        errors = self._validator.iter_errors({self.name: argument})
        return not any(error.instance_path for error in errors)

    def may_mean(self, value: Value, *, is_named: bool, is_alone: bool) -> bool:
        """Whether the value is of this parameter's sort, whatever the schema's limits say."""
        is_long = len(value.text) >= _SHORTEST_IDENTIFIER
        match self.takes, value.kind:
            case "identifier", "number" | "code":
                return not value.unit and (is_named or is_alone or is_long or value.is_marked)
            case "identifier", "address" | "quotation":
                return is_named
            case "number", "number":
                is_sum = value.unit == "money" and not self.labels.isdisjoint(_SUMS)
                if value.unit == "other":
                    return stem(value.after) in self.labels
                is_plain = self.is_required and not value.unit and not value.is_marked
                return is_named or is_sum or is_plain
            case "shape", "date":
                return self.schema.get("format") == "date" or self.read(value) is not None
            case "shape" | "identifier", "word":
                # Any word fits a loose pattern, so only capitals make a word a code.
                is_code = value.text.isupper() and len(value.text) > 1 and "pattern" in self.schema
                return is_code and self.read(value) is not None
            case "shape", _:
                return not value.unit and self.read(value) is not None
            case "text", "quotation":
                return is_named or self.is_required
            case "text", "number" | "code":
                # "Booking BK-20931" is whole; "address 12 Rustaveli Avenue" has only begun.
                return is_named and is_long and not value.after and not value.unit
            case "text", "address":
                return any(word in self.labels and sign in value.text for word, sign in _SIGNS)
        return False

    def read(self, value: Value) -> Any:
        """The argument that the value stands for, or None if the schema refuses it."""
        return next(filter(self.accepts, self._spellings(value)), None)

    def _spellings(self, value: Value) -> Iterator[Any]:
        if value.kind == "date" and value.date:
            yield value.date
        # Identifier 007 is not identifier 7.
        number = value.number
        if number is not None and self.takes == "number":
            yield number
        if self.takes == "identifier" and "," in value.text:
            return
        yield value.text
        yield value.text.upper()
        if value.kind == "address":
            yield re.sub(r"[ ()-]", "", value.text)
        if value.is_marked:
            yield f"#{value.text}"
        if isinstance(number, int) and number >= 0 and str(number) == value.text:
            yield number


def parameters(schema: dict[str, Any]) -> list[Parameter]:
    compiled = validator(schema, _MOST_BACKTRACKS)
    required = schema.get("required", [])
    properties = schema.get("properties", {})
    found = []
    for name in dict.fromkeys([*properties, *required]):
        own = _resolved(properties.get(name), schema)
        labels = frozenset(map(stem, words(f"{name} {own.get('title', '')}")))
        found.append(Parameter(name, _takes(name, own), name in required, labels, own, compiled))
    return found


def _resolved(node: Any, root: dict[str, Any], depth: int = _DEEPEST_REFERENCE) -> dict[str, Any]:
    """A parameter's schema, seen through a reference and through "or null"."""
    if not isinstance(node, dict) or not depth:
        return {}
    branches = [
        branch
        for key in ("anyOf", "oneOf", "allOf")
        for branch in node.get(key, ())
        if branch != {"type": "null"}
    ]
    if target := re.fullmatch(r"#/(\$defs|definitions)/([^/]+)", node.get("$ref", "")):
        branches = [root.get(target[1], {}).get(target[2])]
    return _resolved(branches[0], root, depth - 1) | node if len(branches) == 1 else node


def _choices(schema: dict[str, Any]) -> list[Any]:
    listed = [schema["const"]] if "const" in schema else schema.get("enum", [])
    return [choice for choice in listed if choice is not None]


def _takes(name: str, schema: dict[str, Any]) -> Takes:
    declared = schema.get("type", [])
    types = {declared} if isinstance(declared, str) else set(declared)
    said = words(name)
    if choices := _choices(schema):
        return "number" if all(str(choice).isdigit() for choice in choices) else "choice"
    if types.isdisjoint({"string", "integer", "number"}):
        return "nothing"
    if "string" in types and "format" in schema:
        return "shape"
    if _IDENTIFIERS.intersection(said[-1:]) and "phone" not in said:
        return "identifier"
    if "string" not in types:
        return "number"
    if "pattern" in schema:
        return "shape"
    if _SEARCHES.intersection(said) or _SAYS_SEARCH.search(schema.get("description", "")):
        return "search"
    return "text"
