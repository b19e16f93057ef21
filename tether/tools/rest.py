"""Writes a tool's arguments into a REST request, so that none can leave its place."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit, urlunsplit

import httpx2

from tether.plumbing.errors import Invalid
from tether.tools.tool import Location, Place, Rest, Tool

FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
PLACEHOLDER = re.compile(r"\{([^{}/]+)\}")
SEPARATORS = {"comma": ",", "space": " ", "pipe": "|", "tab": "\t", "dots": "."}

_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]{1,200}", re.ASCII)
_OWN_HEADERS = re.compile(
    "accept-encoding|connection|content-(encoding|length|type)|expect|host|idempotency-key"
    "|keep-alive|te|trailer|transfer-encoding|upgrade|x-(http-)?method(-override)?"
)


@dataclass(frozen=True)
class Request:
    url: str
    headers: dict[str, str]  # Named in lower case.
    body: bytes | None


class _Argument(NamedTuple):
    name: str  # As the host knows it.
    value: Any
    place: Place


def is_settable_header(name: str) -> bool:
    return bool(_TOKEN.fullmatch(name)) and not _OWN_HEADERS.fullmatch(name.lower())


def is_json(content_type: str) -> bool:
    return content_type.partition(";")[0].strip().lower().endswith(("/json", "+json"))


def default_location(name: str, url: str, content_type: str | None) -> Location:
    """Where an argument goes when `places` does not say."""
    return "path" if f"{{{name}}}" in url else "body" if content_type else "query"


def fault(tool: Tool, rest: Rest) -> str | None:
    """Why no request could be built for the tool."""
    url, places = urlsplit(tool.url), _places(tool, rest)
    if "{" in url.netloc + url.query:
        return "only the path of `url` may hold a {placeholder}."
    filled = {place.name or name for name, place in places.items() if place.location == "path"}
    for name in filled ^ {*PLACEHOLDER.findall(url.path)}:
        return f"`{name}` must be both a parameter and a {{placeholder}} in the path of `url`."
    for name, place in places.items():
        is_header = place.location in ("header", "cookie")
        if is_header and not is_settable_header(place.name or name):
            return f"`{place.name or name}` is not a {place.location} that an argument may set."
        if place.location in ("body", "file", "whole_body") and not rest.content_type:
            return f"`{name}` goes in the body, so `rest` needs a `content_type`."
    return None


def build(tool: Tool, rest: Rest, arguments: dict[str, Any]) -> Request:
    places = _places(tool, rest)
    # In lower case, as some hosts read `Customer` for a bound `customer`.
    taken = {(place.name or name).lower() for name, place in places.items()}
    is_open = rest.content_type and tool.parameters.get("additionalProperties")
    at: defaultdict[Location, list[_Argument]] = defaultdict(list)
    for name, value in arguments.items():
        if place := places.get(name):
            at[place.location].append(_Argument(place.name or name, value, place))
        elif is_open and name.lower() not in taken:
            at["body"].append(_Argument(name, value, Place(location="body")))

    url = urlsplit(tool.url)
    query = "&".join(filter(None, [url.query, *_pairs(at["query"], taken)]))
    content_type, body = _body(rest, at, taken)
    headers = {
        "accept": "application/json, */*;q=0.5",
        "content-type": content_type,
        "cookie": "; ".join(_pairs(at["cookie"], taken)),
        **{each.name.lower(): _header(each) for each in at["header"] if each.value is not None},
    }
    return Request(
        urlunsplit((url.scheme, url.netloc, _path(url.path, at["path"], taken), query, "")),
        {name: value for name, value in headers.items() if value},
        body,
    )


def _places(tool: Tool, rest: Rest) -> dict[str, Place]:
    return {
        name: rest.places.get(name)
        or Place(location=default_location(name, tool.url, rest.content_type))
        for name in tool.parameters.get("properties", {})
    }


def _path(template: str, arguments: list[_Argument], taken: set[str]) -> str:
    given = {argument.name: argument for argument in arguments}

    def fill(placeholder: re.Match[str]) -> str:
        argument = given.get(placeholder[1])
        text = "" if argument is None or argument.value is None else _joined(argument, str)
        # Escaping is not enough: many servers unescape a path before they route it.
        steps = re.split(r"[/\\]", text)
        if argument is None or any(step.partition(";")[0] in ("", ".", "..") for step in steps):
            raise _misfit(placeholder[1], "is part of a path, so it cannot be empty, `.` or `..`")
        if len(steps) > 1 and not argument.place.allow_slashes:
            raise _misfit(argument.name, "is one step of a path, so it cannot hold a slash")
        if argument.place.style == "matrix":
            return "".join(f";{pair}" for pair in _repeated(argument, taken))
        return _joined(argument, _escape)

    return PLACEHOLDER.sub(fill, template)


def _header(argument: _Argument) -> str:
    text = _joined(argument, str)
    if not text.replace("\t", "").isprintable() or text != text.strip():
        raise _misfit(
            argument.name, "is a header, so it must be one line, with no space at either end"
        )
    return text


def _pairs(arguments: list[_Argument], taken: set[str]) -> Iterator[str]:
    for argument in arguments:
        name, value, place = argument
        if value is None:
            continue
        if place.style == "brackets":
            yield from _bracketed(_escape(name), value)
        elif place.style != "repeat":
            yield f"{_escape(name)}={_joined(argument, _escape)}"
        else:
            yield from _repeated(argument, taken)


def _repeated(argument: _Argument, taken: set[str]) -> Iterator[str]:
    """An object's keys become parameters of their own, and must not pass for the others."""
    name, value, _ = argument
    for key, inner in (value if isinstance(value, dict) else {name: value}).items():
        if key != name and key.lower() in taken:
            raise _misfit(name, f"cannot hold `{key}`, which is a parameter of its own")
        yield from (f"{_escape(key)}={_escape(_text(item))}" for item in _items(inner))


def _bracketed(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _bracketed(f"{name}%5B{_escape(str(key))}%5D", inner)
    elif value is not None:
        yield f"{name}={_escape(_text(value))}"


def _body(
    rest: Rest, at: dict[Location, list[_Argument]], taken: set[str]
) -> tuple[str, bytes | None]:
    kind, fields = rest.content_type or "", at["body"] + at["file"]
    if at["whole_body"]:
        value = at["whole_body"][0].value
        if kind not in (FORM, MULTIPART) or not isinstance(value, dict):
            return kind, (_json(value) if is_json(kind) else _text(value)).encode()
        place = at["whole_body"][0].place
        fields = [_Argument(name, inner, place) for name, inner in value.items()]
    is_whole = any(place.location == "whole_body" for place in rest.places.values())
    is_optional = is_whole or rest.optional_body or rest.method in ("GET", "HEAD")
    if not fields and (not kind or is_optional):
        return "", None
    if kind == FORM:
        return kind, "&".join(_pairs(fields, taken)).encode()
    if kind == MULTIPART:
        parts = [
            (name, (name if place.location == "file" else None, _text(item).encode()))
            for name, value, place in fields
            for item in _items(value)
        ]
        encoded = httpx2.Request("POST", "/", files=parts)
        return encoded.headers.get("content-type", ""), encoded.read()
    return kind, _json({name: value for name, value, _ in fields}).encode()


def _joined(argument: _Argument, escape: Callable[[str], str]) -> str:
    _, value, place = argument
    if place.style == "json":
        return escape(_json(value))
    separator = SEPARATORS.get(place.style, ",")
    if separator.isspace():
        separator = escape(separator)
    if not isinstance(value, dict):
        return separator.join(escape(_text(item)) for item in _items(value))
    within = "=" if place.style in ("pairs", "dots") else separator
    fields = ((key, inner) for key, inner in value.items() if inner is not None)
    return separator.join(escape(key) + within + escape(_text(inner)) for key, inner in fields)


def _items(value: Any) -> list[Any]:
    return [item for item in (value if isinstance(value, list) else [value]) if item is not None]


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():  # 7.0 passes for an integer in a schema.
        value = int(value)
    return value if isinstance(value, str) else _json(value)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _escape(text: str) -> str:
    return quote(text, safe="")


def _misfit(name: str, rule: str) -> Invalid:
    return Invalid("invalid_argument", f"Nothing was sent: `{name}` {rule}.")
