"""One visit to a tenant's MCP server: the official SDK, speaking through the guarded client."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx2
import mcp_types
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from tether.plumbing.connections import FRESH
from tether.plumbing.http import Http, HttpError, Interrupted, Oversized, Unreachable

Result = TypeVar("Result")

# A server gives these before it runs a tool.
_NOT_RUN = (mcp_types.INVALID_PARAMS, mcp_types.METHOD_NOT_FOUND, mcp_types.HEADER_MISMATCH)


class Declined(Exception):
    """The server answered with an error. Its text is the server's, so it is never logged."""

    def __init__(self, text: str, status: int | None = None, *, is_in_doubt: bool = False) -> None:
        super().__init__(text)
        self.status = status
        self.is_in_doubt = is_in_doubt


@dataclass
class Visit:
    """Raises Declined, or an HttpError that means what it does for a plain request."""

    http: Http
    url: str
    headers: dict[str, str]
    timeout: float
    max_bytes: int  # Of all the server's answers together.

    # The SDK reports most failures alike, so the facts are noted on the way through.
    _key: str = ""
    _has_called: bool = False
    _status: int = 0
    _received: int = 0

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

    async def call(self, name: str, arguments: dict[str, Any], key: str) -> str:
        self._key = key
        result = await self._run(lambda client: client.call_tool(name, arguments))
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
            headers=self.headers, timeout=self.timeout, max_bytes=self.max_bytes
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
        if request.method == "POST":
            self._status = 0
            if json.loads(request.content).get("method") == "tools/call":
                self._has_called = True
                request.headers["idempotency-key"] = self._key
                request.extensions[FRESH] = True

    async def _on_response(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            self._status = response.status_code
            assert isinstance(response.stream, httpx2.AsyncByteStream)
            response.stream = _Counted(response.stream, self._count)

    def _count(self, size: int) -> None:
        self._received += size
        if self._received > self.max_bytes:
            raise Oversized(self.max_bytes)

    def _explained(self, error: BaseException) -> Exception:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if self._received > self.max_bytes:
            return Oversized(self.max_bytes)
        if isinstance(error, HttpError | Declined):
            return error
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
            return Unreachable()
        said = error.message if isinstance(error, MCPError) else ""
        answered = f"The server answered HTTP {self._status}."
        if self._status >= 500 and not self._has_called:
            return Unreachable(answered)
        if self._status >= 300:
            return Declined(f"{answered} {said}", self._status, is_in_doubt=self._status >= 500)
        if isinstance(error, MCPError) and error.code != mcp_types.CONNECTION_CLOSED:
            is_in_doubt = self._has_called and error.code not in _NOT_RUN
            return Declined(f"The server answered with an error. {said}", is_in_doubt=is_in_doubt)
        if not self._has_called:
            return Unreachable("The server did not answer as an MCP server does, or not in time.")
        return Interrupted(timed_out=isinstance(error, TimeoutError | httpx2.TimeoutException))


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
