"""Routes (Express and its like, NestJS, Next.js) and types in TypeScript and JavaScript."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from cli.analyze.braces import declarations, enum_members, without_comments, without_strings
from cli.analyze.findings import Finding, Model, Route

_CALL = re.compile(
    r"""\b(?P<owner>app|server|fastify|api|\w{0,40}[rR]out(?:er|es?))\s*+"""
    r"""\.(?:get|post|put|patch|delete|all|route|use)(?:<[^()]{0,200}>)?"""
    r"""\(\s*+['"`](?P<path>/[^'"`\n]{0,200})['"`]"""
    r"""(?:\s*+,(?:[\w\s.,]{0,200}[\s.,])?(?P<handler>\w++)\s*+\))?"""
)
_DECORATOR = re.compile(
    r"""@(?P<kind>Controller|Get|Post|Put|Patch|Delete)\(\s*+(?:\{\s*+path:\s*+)?"""
    r"""(?:['"`](?P<path>[^'"`\n]{0,200}))?"""
)
_HANDLER = re.compile(r"(?<![@\w.])(?!async\b)([a-z]\w*+)\(")
_TYPE = re.compile(
    r"\b(?P<kind>interface|class|enum)\s++(?P<name>\w++)[^{};]{0,200}+\{"
    r"|\btype\s++(?P<alias>\w++)\s*+=\s*+\{"
    r"|\b(?P<value>\w++)\s*+=\s*+(?:new\s++)?(?:\w++\.)?"
    r"(?P<maker>Schema|object|define|\w{2,6}Table)(?:<\w++>)?\([^{};]{0,80}+\{"
)
_FIELD = re.compile(
    r"(?:^|[{;,)])[ \t]*+(?:(?:readonly|public|declare) )?([^\W\d]\w*+)[?!]?:", re.MULTILINE
)


def read(file: PurePath, source: bytes) -> Iterator[Finding]:
    code = without_comments(source)
    yield from _file_route(file)
    for call in _CALL.finditer(code):
        yield Route(call["path"], call["handler"] or "", mounted="out" in call["owner"])
    prefix = ""
    for decorator in _DECORATOR.finditer(code):
        path = decorator["path"] or ""
        if decorator["kind"] == "Controller":
            prefix = path
        else:
            handler = _HANDLER.search(without_strings(code[decorator.start() :][:1000]))
            yield Route(f"{prefix}/{path}", handler[1] if handler else "")
    entities = "@Entity(" in code
    for found, body in declarations(_TYPE, without_strings(code)):
        yield Model(
            found["name"] or found["alias"] or found["value"],
            enum_members(body) if found["kind"] == "enum" else _FIELD.findall(body),
            stored=found["maker"] not in (None, "object")
            or (entities and found["kind"] == "class"),
        )


def _file_route(file: PurePath) -> Iterator[Route]:
    """Next.js takes a route's path from its file's."""
    path = f"/{file.with_suffix('').as_posix()}"
    if "/pages/api/" in path:
        yield Route(path.partition("/pages/api/")[2])
    elif "/app/" in path and file.stem == "route":
        yield Route(path.partition("/app/")[2])
