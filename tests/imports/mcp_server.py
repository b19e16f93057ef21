"""A real MCP server on loopback, which lists two tools to a page."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ListToolsResult, ToolAnnotations
from starlette.requests import Request
from starlette.responses import Response

TOKEN = "mcp-token-marker"
PAGE = 2


class Warehouse(MCPServer):
    def __init__(self):
        super().__init__("Warehouse", log_level="CRITICAL")
        self.url = ""
        self.calls = []  # The headers and parameters of each tools/call.
        self.instead = {}  # A response to give in place of the server's, by JSON-RPC method.
        self.methods = []
        self.admits = lambda request: request.headers.get("authorization") == f"Bearer {TOKEN}"
        self.moved = None  # Or the answer at /mcp, as a function of the request.

        @self.tool(name="stock.get", annotations=ToolAnnotations(read_only_hint=True))
        def get_stock(sku: str) -> dict[str, int]:
            """How many of a product are in stock."""
            return {sku: 3}

        @self.tool()
        def reserve_stock(sku: str, customer_id: int | None = None) -> str:
            """Reserve a product in stock."""
            if sku == "gone":
                raise ToolError(f"Sold out, says {TOKEN}")
            return "Reserved"

        @self.tool()
        def export() -> str:
            return "x" * 300_000

        @self.tool()
        async def hang() -> str:
            await asyncio.Event().wait()

    async def _handle_list_tools(self, context, params):
        start, tools = int(params.cursor or 0) if params else 0, await self.list_tools()
        cursor = str(start + PAGE) if start + PAGE < len(tools) else None
        return ListToolsResult(tools=tools[start : start + PAGE], next_cursor=cursor)

    def behind_a_gate(self, app):
        async def gate(scope, receive, send):
            if scope["type"] != "http" or scope["method"] != "POST":
                return await app(scope, receive, send)
            request = Request(scope, receive)
            unread = [{"type": "http.request", "body": await request.body()}]
            message = json.loads(await request.body())
            if self.moved and scope["path"] == "/mcp":
                return await self.moved(request)(scope, receive, send)
            self.methods.append(message["method"])
            if message["method"] == "tools/call":
                self.calls.append((request.headers, message["params"]))
            answer = self.instead.get(message["method"], app)
            if not self.admits(request):
                answer = Response(status_code=401)

            async def replay():
                return unread.pop() if unread else await receive()

            return await answer(scope, replay, send)

        return gate


@asynccontextmanager
async def warehouse(path="/mcp"):
    server = Warehouse()
    app = server.behind_a_gate(server.streamable_http_app(streamable_http_path=path))
    listener = socket.create_server(("127.0.0.1", 0))
    server.url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
    web = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    serving = asyncio.create_task(web._serve([listener]))  # `serve` would take SIGINT.
    try:
        yield server
    finally:
        web.should_exit = True
        await serving
