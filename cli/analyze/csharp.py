"""Routes (ASP.NET controllers and minimal APIs) and types in C#."""

import re
from collections.abc import Iterator

from cli.analyze.braces import declarations, enum_members, without_comments, without_strings
from cli.analyze.findings import Finding, Model, Route

_CONTROLLER = re.compile(r"\bclass\s++(\w{1,100})Controller\b")
_ACTION = re.compile(
    r"""[\[,]\s*+Http(?:Get|Post|Put|Patch|Delete)\b(?:\(\s*+"(?P<path>[^"\n]{0,200})")?"""
)
_METHOD = re.compile(r"\bpublic\s[^=;{]{0,200}?\b(\w++)\s*+\(")
_MAP = re.compile(
    r"""(?:\b(?P<variable>\w++)\s*+=\s*+)?(?:\b(?P<owner>\w++)\s*+)?"""
    r"""\.Map(?P<kind>Group|Get|Post|Put|Patch|Delete)\(\s*+"(?P<path>[^"\n]{0,200})\""""
    r"""(?:\s*+,\s*+(?P<handler>[\w.]++)\s*+\))?"""
)
_TYPE = re.compile(
    r"\b(?P<kind>class|record|struct|enum)\s++(?:(?:class|struct)\s++)?(?P<name>[A-Z]\w*+)"
    r"(?:\s*+\((?P<parameters>[^;{]{0,2000})\))?"
)
_PROPERTY = re.compile(r"\b(\w++)\s*+\{\s*+get\b")
_PARAMETER = re.compile(r"\b(\w++)\s*+(?:=[^,]*+)?(?:,(?![\w ]{0,40}>)|$)")
_TABLE = re.compile(r"\bDbSet<(\w++)>")


def read(source: bytes) -> Iterator[Finding]:
    code = without_comments(source)
    yield from _actions(code)
    yield from _minimal_routes(code)
    code = without_strings(code)
    for found, body in declarations(_TYPE, code):
        if found["kind"] == "enum":
            yield Model(found["name"], enum_members(body))
        else:
            parameters = found["parameters"] if found["kind"] == "record" else None
            yield Model(
                found["name"], _PARAMETER.findall(parameters or "") + _PROPERTY.findall(body)
            )
    for name in _TABLE.findall(code):
        yield Model(name, [], stored=True)


def _actions(code: str) -> Iterator[Route]:
    _, *controllers = _CONTROLLER.split(code)
    for name, body in zip(controllers[::2], controllers[1::2], strict=True):
        for action in _ACTION.finditer(body):
            method = _METHOD.search(body, action.end(), action.end() + 1000)
            yield Route(action["path"] or "", method[1] if method else "", group=name)


def _minimal_routes(code: str) -> Iterator[Route]:
    prefixes: dict[str, str] = {}
    for call in _MAP.finditer(code):
        path = f"{prefixes.get(call['owner'], '')}/{call['path']}"
        if call["kind"] == "Group" and call["variable"]:
            prefixes[call["variable"]] = path
        else:
            yield Route(path, call["handler"] or "", mounted=call["owner"] != "app")
