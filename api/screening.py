"""Refuses what is too big, too deep or not storable before any route sees it."""

import codecs
import re

import orjson
from pydantic.alias_generators import to_snake
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.errors import refusal_response
from tether.plumbing.errors import Invalid, Refusal, TooLarge
from tether.plumbing.settings import Settings

DOCUMENT_ROUTES = re.compile(r"/v1/tools/import/openapi")
MULTIPART_ROUTES = re.compile(r"/v1(/admin)?/knowledge(/.*)?")
ATTACHMENTS_ROUTE = "/v1/attachments"
MULTIPART_FRAME_BYTES = 16 * 1024
CAMEL_CASE_PARAMETER = re.compile(rb"(?<![^&])[a-z]+(?:[A-Z][a-z]+)+(?==)")
NUL = "Text cannot hold the NUL character (U+0000). Remove it."


class Screening:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app = app
        self.settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] == "http":
                scope["query_string"] = _in_snake_case(scope["query_string"])
                receive = await self._checked(scope, receive)
        except HTTPException as error:
            await refusal_response(TooLarge("too_large", error.detail))(scope, receive, send)
        except Refusal as refusal:
            if scope["path"].startswith("/v1/domain-pack"):
                refusal.details["registered"] = False
            await refusal_response(refusal)(scope, receive, send)
        except ClientDisconnect:
            pass
        else:
            await self.app(scope, receive, send)

    async def _checked(self, scope: Scope, receive: Receive) -> Receive:
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            raise Invalid("invalid_text", NUL)
        if scope["method"] in ("GET", "HEAD", "OPTIONS"):
            return receive
        headers, upload = Headers(scope=scope), self.settings.max_upload_bytes
        if DOCUMENT_ROUTES.fullmatch(scope["path"]):
            return _capped(receive, headers, upload)
        multipart = headers.get("content-type", "").lower().startswith("multipart/")
        if scope["path"] == ATTACHMENTS_ROUTE and multipart:
            most = self.settings.max_attachment_bytes
            return _capped(receive, headers, most, slack=MULTIPART_FRAME_BYTES)
        if multipart and MULTIPART_ROUTES.fullmatch(scope["path"]):
            return _capped(receive, headers, upload, slack=MULTIPART_FRAME_BYTES)

        body = await Request(scope, _capped(receive, headers, self.settings.max_json_bytes)).body()
        if body := body.removeprefix(codecs.BOM_UTF8):
            _check_json(body, self.settings.max_json_depth)
            MutableHeaders(scope=scope)["content-type"] = "application/json"  # `curl -d` says form.
        return _replaying(body, receive)


def _in_snake_case(query: bytes) -> bytes:
    """Or a filter such as `ownerId` would be ignored, and the list would be everyone's."""
    return CAMEL_CASE_PARAMETER.sub(lambda name: to_snake(name[0].decode()).encode(), query)


def _capped(receive: Receive, headers: Headers, limit: int, slack: int = 0) -> Receive:
    # The one exception that FastAPI lets through while it reads a body.
    too_large = HTTPException(413, f"The body is over the limit of {limit:,} bytes. Send less.")
    left = limit + slack
    if int(headers.get("content-length", 0)) > left:
        raise too_large

    async def receive_within_limit() -> Message:
        nonlocal left
        message = await receive()
        left -= len(message.get("body", b""))
        if left < 0:
            raise too_large
        return message

    return receive_within_limit


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


def _check_json(body: bytes, max_depth: int) -> None:
    try:
        level = [orjson.loads(body)]
    except orjson.JSONDecodeError as error:
        raise Invalid("invalid_json", f"The body is not valid JSON: {error}.") from None
    for _ in range(max_depth + 1):
        if any(isinstance(value, str) and "\0" in value for value in level):
            raise Invalid("invalid_text", NUL)
        containers = [value for value in level if isinstance(value, dict | list)]
        if not containers:
            return
        level = [part for value in containers for part in _parts(value)]
    raise Invalid("too_deep", f"The body is nested deeper than the limit of {max_depth} levels.")


def _parts(container: dict[str, object] | list[object]) -> list[object]:
    return [*container, *container.values()] if isinstance(container, dict) else container
