"""Routes (FastAPI, Flask, Django, REST framework and their like) and classes in Python."""

import ast
import warnings
from collections.abc import Iterator

from cli.analyze.findings import Finding, Model, Route, Unreadable

VERBS = {"get", "post", "put", "patch", "delete", "route", "api_route"}
TABLE_BASES = {"Model", "Base", "SQLModel", "Document"}


def read(source: bytes) -> Iterator[Finding]:
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, MemoryError):
        raise Unreadable("not Python that this interpreter can parse") from None
    routers = {
        _name(node.targets[0]): node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        and isinstance(node.value, ast.Call)
        and _name(node.value.func).endswith(("Router", "Blueprint"))
    }
    for node in nodes:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                yield from _decorated(node, routers)
            case ast.Call(func=ast.Name("path" | "re_path"), args=[ast.Constant(str(path)), _, *_]):
                yield Route(path, _text(node, "name"), mounted=True)
            case ast.Call(
                func=ast.Attribute(router, "register"), args=[ast.Constant(str(path)), _, *_]
            ) if "router" in _name(router).lower():
                yield Route(path)
            case ast.ClassDef():
                stored = any(_name(base) in TABLE_BASES for base in node.bases)
                yield Model(node.name, list(_fields(node)), stored=stored)


def _decorated(
    handler: ast.FunctionDef | ast.AsyncFunctionDef, routers: dict[str, ast.Call]
) -> Iterator[Route]:
    for call in handler.decorator_list:
        if not isinstance(call, ast.Call) or _name(call.func) not in VERBS:
            continue
        path = _string(call.args[0]) if call.args else _text(call, "path")
        if path and not path.startswith("/"):  # Some other `patch`, such as a mock's.
            continue
        owner = _name(call.func.value) if isinstance(call.func, ast.Attribute) else ""
        router = routers.get(owner, call)
        prefix = _text(router, "prefix") or _text(router, "url_prefix")
        yield Route(
            f"{prefix}/{path}",
            f"{handler.name} {_text(call, 'summary')}",
            group=_text(call, "tags") or _text(router, "tags"),
            mounted=owner != "app" and not prefix,
        )


def _fields(model: ast.ClassDef) -> Iterator[str]:
    for statement in model.body:
        match statement:
            case ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]):
                if not name.startswith("_"):
                    yield name


def _name(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
    return ""


def _text(call: ast.Call, keyword: str) -> str:
    return next((_string(given.value) for given in call.keywords if given.arg == keyword), "")


def _string(node: ast.expr) -> str:
    """A literal string, or the first in a list of them."""
    match node:
        case ast.Constant(str(text)) | ast.List([ast.Constant(str(text)), *_]):
            return text
    return ""
