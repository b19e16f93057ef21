"""Turns a JSON or YAML file into plain data, or refuses it quickly."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from tether.plumbing.errors import Invalid

MAX_DEPTH = 200
MAX_VALUES = 2_000_000  # With YAML's aliases written out.

# YAML 1.2, which OpenAPI asks for: `no`, `on`, `007` and `2024-01-01` are text.
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,30})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")


def read(content: bytes) -> Any:
    # A value follows each of these. Once parsed, 25 MB of `{},` would take 600 MB.
    if sum(map(content.count, (b",", b"[", b"{"))) > MAX_VALUES:
        raise broken(f"holds over {MAX_VALUES:,} values. Split it")
    try:
        return json.loads(content, strict=False, parse_constant=str)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        as_json = error
    try:
        return _Builder(yaml.parse(content, yaml.CBaseLoader)).document()
    except yaml.YAMLError as error:
        if isinstance(as_json, json.JSONDecodeError) and as_json.doc.lstrip().startswith("{"):
            raise broken(f"is not valid JSON: {as_json}") from None
        raise broken(f"is neither JSON nor valid YAML: {_describe(error)}") from None


def broken(fault: str) -> Invalid:
    return Invalid("invalid_document", f"The document {fault}.")


def _too_deep() -> Invalid:
    return broken(f"is nested deeper than {MAX_DEPTH} levels. Flatten it with `$ref`")


def _describe(error: yaml.YAMLError) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and (mark := error.problem_mark):
        return (
            f"{error.problem} at line {mark.line + 1}, column {mark.column + 1}. Look there and "
            "above for a tab, a no-break space, a // comment or a Markdown fence"
        )
    return f"{str(error).splitlines()[0]}. Save it as UTF-8 text"


class _Builder:
    """PyYAML's loaders crash on deep nesting, cannot count aliases, and read `no` as false."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0

    def document(self) -> Any:
        starts = (each for each in self._events if isinstance(each, yaml.DocumentStartEvent))
        documents = [self._value(next(self._events), 0) for _ in starts]
        filled = [document for document in documents if document is not None]
        if len(filled) > 1:
            raise broken("holds several YAML documents. Import them one at a time")
        return filled[0] if filled else None

    def _value(self, event: Any, depth: int) -> Any:
        before = self._values
        self._values += 1
        if isinstance(event, yaml.ScalarEvent):
            value = _scalar(event)
        elif isinstance(event, yaml.AliasEvent):
            return self._repeated(event)
        elif depth > MAX_DEPTH:
            raise _too_deep()
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._children()]
        else:
            value = self._mapping(depth + 1)
        if self._values > MAX_VALUES:
            raise broken(f"holds over {MAX_VALUES:,} values. Split it")
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, depth: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for event in self._children():
            key = self._value(event, depth)
            value = self._value(next(self._events), depth)
            if key == "<<":
                for merged in value if isinstance(value, list) else [value]:
                    for name, inner in merged.items() if isinstance(merged, dict) else ():
                        found.setdefault(name, inner)
            elif isinstance(event, yaml.ScalarEvent):
                found[event.value] = value
            elif isinstance(key, str):  # Any other key is a template left in an example.
                found[key] = value
        return found

    def _repeated(self, alias: Any) -> Any:
        where = f"at line {alias.start_mark.line + 1}"
        if alias.anchor not in self._anchors:
            raise broken(f"has a YAML alias {where} to itself or to nothing. Use `$ref`")
        value, size = self._anchors[alias.anchor]
        self._values += size
        if self._values > MAX_VALUES:
            raise broken(f"has YAML aliases {where} that pass {MAX_VALUES:,} values. Use `$ref`")
        return value


def _scalar(event: Any) -> Any:
    text = event.value
    if event.style or event.tag == "tag:yaml.org,2002:str":
        return text
    if _NUMBER.fullmatch(text):
        return json.loads(text)
    return _WORDS.get(text.lower(), text) if len(text) < 6 else text
