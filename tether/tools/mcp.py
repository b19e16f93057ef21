"""One visit to a tenant's MCP server: the official SDK, speaking through the guarded client."""

import asyncio
import json
import sys
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import httpx2
import mcp_types
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.inbound import find_invalid_x_mcp_header, mcp_param_headers, x_mcp_header_map

from tether.plumbing.connections import FRESH
from tether.plumbing.http import Blocked, Http, HttpError, Interrupted, Oversized, Unreachable
from tether.tools.secret import Secret

Result = TypeVar("Result")

# A server gives these before it runs a tool.
_NOT_RUN = (mcp_types.INVALID_PARAMS, mcp_types.METHOD_NOT_FOUND, mcp_types.HEADER_MISMATCH)


class Declined(Exception):
    """The server answered with an error. Its text is the server's, so it is never logged."""

    def __init__(self, text: str, status: int | None = None, *, is_in_doubt: bool = False) -> None:
        super().__init__(text)
        self.status = status
        self.is_in_doubt = is_in_doubt


@dataclass(frozen=True)
class Call:
    name: str
    schema: dict[str, Any]
    arguments: dict[str, Any]
    key: str
    max_bytes: int  # Of the result.

    @property
    def mirrored(self) -> dict[str, str]:
        """The arguments that `x-mcp-header` wants in headers too.

        The SDK knows them only from a listing, which it would fetch once the call was refused.
        """
        if find_invalid_x_mcp_header(self.schema):
            return {}
        return mcp_param_headers(x_mcp_header_map(self.schema), self.arguments)


@dataclass
class Visit:
    """Raises Declined, or an HttpError that means what it does for a plain request."""

    http: Http
    url: str
    secret: Secret
    timeout: float
    max_bytes: int  # Of all the server's answers together, but for a call's result.

    # The SDK reports most failures alike, so the facts are noted on the way through.
    has_called: bool = False
    _call: Call | None = None
    _has_listed: bool = False
    _endpoint: httpx2.URL | None = None  # Where the server's redirects have led.
    _status: int = 0
    _received: Counter[int] = field(default_factory=Counter)  # By the limit that they count to.

    async def list_tools(self, most: int) -> tuple[str, list[mcp_types.Tool]]:
        """The server's name, and its tools. Stops once there are more than `most`."""

        async def read_pages(client: Client) -> tuple[str, list[mcp_types.Tool]]:
            tools: list[mcp_types.Tool] = []
            cursor, seen = None, set()
            while len(tools) <= most:
                page = await client.list_tools(cursor=cursor)
                tools += page.tools
                if not (cursor := page.next_cursor):
                    break
                if cursor in seen:
                    raise Declined("The server's list of tools repeats a page and never ends.")
                seen.add(cursor)
            return client.server_info.name if client.server_info else "", tools

        return await self._run(read_pages)

    async def call(self, call: Call) -> str:
        self._call = call
        result = await self._run(lambda client: client.call_tool(call.name, call.arguments))
        text = "\n".join(map(_text_of, result.content))
        if result.is_error:
            raise Declined(f"The tool reported an error. {text}".strip())
        if result.structured_content is None:
            return text
        # Servers wrap a bare value or list as {"result": ...}, which says no more than the text.
        is_wrapped = isinstance(result.structured_content, dict) and (
            result.structured_content.keys() == {"result"}
        )
        return (
            text
            if is_wrapped and len(result.content) == 1
            else json.dumps(result.structured_content)
        )

    async def _run(self, work: Callable[[Client], Awaitable[Result]]) -> Result:
        http = self.http.client(
            headers=self.secret.headers,
            keys=self.secret.query,
            timeout=self.timeout,
            max_bytes=max(self.max_bytes, self._call.max_bytes if self._call else 0),
        )
        http.event_hooks = {"request": [self._on_request], "response": [self._on_response]}
        transport = streamable_http_client(self.url, http_client=http, max_sse_event_size=None)
        results: list[Result] = []
        try:
            async with (
                asyncio.timeout(self.timeout),
                http,
                Client(transport, cache=None, validate_tool_results=False) as client,
            ):
                results.append(await work(client))
        except Exception as error:
            if not results:  # An error while closing keeps the answer.
                raise self._explained(error) from None
        return results[0]

    async def _on_request(self, request: httpx2.Request) -> None:
        url = httpx2.URL(self.url)
        if request.url.origin != url.origin:  # The SDK would go on from http:// to https://.
            raise Blocked("The server redirects to another origin. Give that address instead.")
        if self._endpoint and request.url == url:
            request.url = self._endpoint
        if request.method != "POST":
            return
        self._status = 0
        method = json.loads(await request.aread()).get("method")
        if method == "tools/list":
            # In a call, the server has refused the headers of a schema that has since changed.
            self._has_listed, self.has_called = True, False
        elif method == "tools/call" and self._call:
            self.has_called = True
            request.headers.update({} if self._has_listed else self._call.mirrored)
            request.headers["idempotency-key"] = self._call.key
            request.extensions[FRESH] = True

    async def _on_response(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            self._status = response.status_code
            if response.is_success:
                self._endpoint = response.request.url
        if response.has_redirect_location and not self.has_called:
            _mend_slash_redirect(response)
        limit = self._call.max_bytes if self._call and self.has_called else self.max_bytes
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Counted(response.stream, partial(self._count, limit))

    def _count(self, limit: int, size: int) -> None:
        self._received[limit] += size
        if self._received[limit] > limit:
            raise Oversized(limit)

    def _explained(self, error: BaseException) -> Exception:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        for limit, size in self._received.items():
            if size > limit:
                return Oversized(limit) if self.has_called else Blocked(str(Oversized(limit)))
        if isinstance(error, HttpError | Declined):
            return error
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
            return Unreachable()
        said = error.message if isinstance(error, MCPError) else ""
        answered = f"The server answered HTTP {self._status}."
        if self._status >= 500 and not self.has_called:
            return Unreachable(answered)
        if self._status >= 300:
            return Declined(f"{answered} {said}", self._status, is_in_doubt=self._status >= 500)
        if isinstance(error, MCPError) and error.code != mcp_types.CONNECTION_CLOSED:
            is_in_doubt = self.has_called and error.code not in _NOT_RUN
            return Declined(f"The server answered with an error. {said}", is_in_doubt=is_in_doubt)
        if not self.has_called:
            return Unreachable("The server did not answer as an MCP server does, or not in time.")
        return Interrupted(timed_out=isinstance(error, TimeoutError | httpx2.TimeoutException))


def _mend_slash_redirect(response: httpx2.Response) -> None:
    """Makes a redirect between /mcp and /mcp/ one that the SDK follows.

    It follows neither nginx's 301 nor the http:// that a server behind a TLS proxy names.
    """
    url = response.request.url
    try:
        target = url.join(response.headers["location"])
    except httpx2.InvalidURL:
        return
    is_slash = target.path != url.path and target.path.rstrip("/") == url.path.rstrip("/")
    if is_slash and target.host == url.host:
        response.status_code = 307
        path = target.raw_path.partition(b"?")[0].decode()
        response.headers["location"] = str(url.copy_with(path=path))


class _Counted(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, count: Callable[[int], None]) -> None:
        self._stream = stream
        self._count = count

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            async for chunk in self._stream:
                self._count(len(chunk))
                yield chunk
        except Oversized:
            self._count(sys.maxsize)  # The HTTP client hit the size limit first.

    async def aclose(self) -> None:
        await self._stream.aclose()


def _text_of(block: mcp_types.ContentBlock) -> str:
    match block:
        case mcp_types.TextContent(text=text):
            return text
        case mcp_types.EmbeddedResource(resource=mcp_types.TextResourceContents(text=text)):
            return text
        case mcp_types.ResourceLink():
            return f"{block.name}: {block.uri}"
    return f"[{block.type} left out]"
