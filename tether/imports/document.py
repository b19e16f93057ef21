"""An OpenAPI document as people write them: a part of the wrong type counts as missing."""

import re
from typing import Any
from urllib.parse import unquote

from tether.imports.reader import MAX_VALUES, broken, read
from tether.plumbing.errors import Invalid

Json = dict[str, Any]

LONGEST_REF_CHAIN = 32
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Unsupported(Exception):
    """Why one operation is skipped."""


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def text(value: object, most: int = 2_000) -> str:
    if not isinstance(value, str | int | float) or isinstance(value, bool):
        return ""
    return " ".join(_UNSTORABLE.sub("", str(value)[: most * 2]).split())[:most].strip()


def is_true(value: object) -> bool:
    return value is True or value in ("true", "yes")


def is_storable(value: str) -> bool:
    return not _UNSTORABLE.search(value)


class Document:
    def __init__(self, content: bytes) -> None:
        self.root = mapping(read(content))
        version = text(self.root.get("openapi") or self.root.get("swagger"), 20)
        if not version:
            raise broken(
                "has no `openapi` or `swagger` field. Send the OpenAPI file itself as the body, "
                "as in curl --data-binary @openapi.yaml"
            )
        if version.partition(".")[0] not in ("2", "3"):
            raise broken(f"is of version {version}. Convert it to Swagger 2.0 or OpenAPI 3")
        self.is_swagger = version.startswith("2")
        _refuse_remote_refs(self.root)

    def resolved(self, node: object) -> Json:
        """What the node refers to, with anything written beside the `$ref` on top."""
        found = mapping(node)
        for _ in range(LONGEST_REF_CHAIN):
            if not isinstance(ref := found.get("$ref"), str):
                return found
            beside = {key: value for key, value in found.items() if key != "$ref"}
            found = self.target(ref) | beside
        raise Unsupported(f"The `$ref` {text(ref, 200)} leads back to itself.")

    def target(self, ref: str) -> Json:
        start, *steps = unquote(ref).split("/")
        if not start.startswith("#"):
            raise _remote(ref)
        node: Any = self.root if start == "#" else None
        try:
            for step in steps:
                key = step.replace("~1", "/").replace("~0", "~")
                node = node[int(key) if isinstance(node, list) else key]
        except (LookupError, TypeError, ValueError):
            node = None
        if node is None:
            raise Unsupported(f"The `$ref` {text(ref, 200)} points at nothing in the document.")
        return mapping(node)


def _refuse_remote_refs(root: Json) -> None:
    pending: list[Any] = [root]
    for _ in range(MAX_VALUES):
        if not pending:
            return
        node = pending.pop()
        if isinstance(node, dict):
            if isinstance(ref := node.get("$ref"), str) and not ref.startswith("#"):
                raise _remote(ref)
            # In examples and vendors' extensions, `$ref` is only data.
            node = [
                node[key] for key in node if key not in ("example", "value") and key[:2] != "x-"
            ]
        pending += [inner for inner in node if isinstance(inner, dict | list)]
    raise broken(f"holds over {MAX_VALUES:,} values. Split it")


def _remote(ref: str) -> Invalid:
    return Invalid(
        "remote_ref",
        f"The document has a remote `$ref`, {text(ref, 200)}, and Tether fetches none. "
        "Bundle the document into one file.",
    )
