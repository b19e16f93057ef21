"""OpenAPI documents and translation files."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any
from xml.etree import ElementTree

from cli.analyze.findings import Finding, Label, Model, Route, Unreadable
from tether.imports import reader
from tether.plumbing.errors import Invalid

# YAML aliases can repeat one large object everywhere, so no more than this is read of each.
MAX_VALUES = 500

METHODS = ("get", "post", "put", "patch", "delete")
TRANSLATION_FOLDERS = {"i18n", "l10n", "lang", "langs", "locale", "locales", "translations"}

_OPENAPI = re.compile(rb"""(openapi|swagger)["']?\s*+:\s*+["']?[23]""")
_LOCALE_FILE = re.compile(r"(.+[._])?(en|ka|ru|de|fr|es|it|pt|tr|uk)([-_][a-z]{2})?")
_PO_ENTRY = re.compile(r'^(msgid|msgstr)(_plural|\[\d+\])?[ \t]++((?:".*+\s*+)++)', re.MULTILINE)


def read_json_or_yaml(file: PurePath, source: bytes) -> Iterator[Finding]:
    """Other JSON and YAML is configuration, which may hold secrets, and is not even parsed."""
    names = [part.lower() for part in file.with_suffix("").parts]
    if _OPENAPI.search(source):
        yield from _openapi(_mapping(_load(source)))
    elif TRANSLATION_FOLDERS.intersection(names) or _LOCALE_FILE.fullmatch(names[-1]):
        for keys, text in _strings(_load(source)):
            yield Label(".".join([file.stem, *keys]), text)


def read_po(source: bytes) -> Iterator[Finding]:
    original = ""
    for keyword, form, quoted in _PO_ENTRY.findall(source.decode("utf-8-sig")):
        joined = "".join(line.strip()[1:-1] for line in quoted.splitlines())
        text = re.sub(r"\\.", " ", joined)
        if keyword == "msgid" and not form:
            original = text
        if original:  # The entry with no original is the file's header.
            yield Label(original, text)


def read_resx(file: PurePath, source: bytes) -> Iterator[Finding]:
    try:
        entries = ElementTree.fromstring(source).findall("data")
    except (ElementTree.ParseError, LookupError, ValueError):
        raise Unreadable("not valid XML") from None
    for entry in entries:
        if not {"type", "mimetype"} & entry.attrib.keys():  # Those are images and other objects.
            yield Label(f"{file.stem}.{entry.get('name', '')}", entry.findtext("value", ""))


def _load(source: bytes) -> object:
    try:
        return reader.read(source)
    except Invalid as refusal:
        raise Unreadable(refusal.message.replace("The document", "it", 1).rstrip(".")) from None


def _openapi(document: dict[str, Any]) -> Iterator[Finding]:
    group_of: dict[str, str] = {}
    for path, item in _mapping(document.get("paths")).items():
        for method in METHODS:
            if operation := _mapping(_mapping(item).get(method)):
                tag = _text(operation.get("tags"))
                names = (_text(operation.get(key)) for key in ("operationId", "summary"))
                yield Route(path, " ".join(names), group=tag)
                for keys, text in islice(_strings(operation), MAX_VALUES):
                    if keys[-1] == "$ref":
                        group_of.setdefault(text.rpartition("/")[2], tag or path)
    schemas = _mapping(document.get("components")).get("schemas") or document.get("definitions")
    for name, schema in _mapping(schemas).items():
        fields: dict[str, None] = {}
        for keys, text in islice(_strings(schema), MAX_VALUES):
            if keys[-1:] == ("enum",):
                fields[text] = None
            elif keys[-3:-2] == ("properties",) and not {"example", "examples"} & {*keys}:
                fields[keys[-2]] = None
        yield Model(name, list(fields), group=group_of.get(name, ""))


def _strings(document: object) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each string with the keys that lead to it. What an alias repeats is visited once."""
    seen = set()
    pending: list[tuple[tuple[str, ...], object]] = [((), document)]
    while pending:
        keys, value = pending.pop()
        if isinstance(value, str):
            yield keys, value
        elif id(value) not in seen:
            seen.add(id(value))
            if isinstance(value, dict):
                pending += (((*keys, key), inner) for key, inner in value.items())
            elif isinstance(value, list):
                pending += ((keys, inner) for inner in value)


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: object) -> str:
    """A string, or the first in a list of them."""
    first = value[0] if isinstance(value, list) and value else value
    return first if isinstance(first, str) else ""
