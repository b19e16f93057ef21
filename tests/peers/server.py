"""Serves an async function on a free loopback port, in the running loop."""

import asyncio
import json
import socket
import struct
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cached_property

import uvicorn
from starlette.datastructures import Headers, QueryParams
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response


@dataclass
class Received:
    method: str
    path: str
    query: QueryParams
    headers: Headers
    body: bytes
    client: tuple[str, int]  # Requests that share a connection share this.

    @cached_property
    def json(self):
        return json.loads(self.body)


class Reset(Exception):
    """Returned or raised by a handler, even halfway through a body: resets the connection."""


class _Server(uvicorn.Server):
    def reset(self, client):
        for connection in self.server_state.connections:
            if connection.client == client:
                peer = connection.transport.get_extra_info("socket")
                peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                connection.transport.abort()


@asynccontextmanager
async def serving(handle):
    """Yields the base URL. `handle(Received)` returns JSON, a Starlette response or a Reset."""

    async def app(scope, receive, send):
        request = Request(scope, receive)
        try:
            received = Received(
                request.method,
                scope["path"],
                request.query_params,
                request.headers,
                await request.body(),
                scope["client"],
            )
            answer = await handle(received)
            if isinstance(answer, Reset):
                raise answer
            response = answer if isinstance(answer, Response) else JSONResponse(answer)
            await response(scope, receive, send)
        except Reset:
            server.reset(scope["client"])
            await asyncio.sleep(0)  # Lets uvicorn see the disconnect, so that it logs no error.
        except (ClientDisconnect, asyncio.CancelledError):
            pass

    config = uvicorn.Config(
        app,
        port=0,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        timeout_keep_alive=75,  # As nginx has it. Uvicorn's own is shorter than a played pause.
    )
    config.load()
    server = _Server(config)
    server.lifespan = config.lifespan_class(config)
    await server.startup()
    (listener,) = server.servers
    try:
        yield f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    finally:
        listener.close()
        for connection in list(server.server_state.connections):
            connection.transport.abort()
        await asyncio.sleep(0)
        for task in (tasks := list(server.server_state.tasks)):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
