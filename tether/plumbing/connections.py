"""Keep-alive connections at a constant cost per request.

httpcore's own pool walks all its connections whenever a request starts or ends, and a worker
holds hundreds. This transport keeps httpcore's HTTP/1.1 and replaces only the bookkeeping.
"""

import asyncio
import ssl
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial

import httpcore2
import httpx2

# Uvicorn and Node close an idle connection after 5 s. Closing first avoids writing to a dead one.
KEEP_ALIVE_SECONDS = 4
CONNECT_SECONDS = 10
FRESH = "tether.fresh"  # A request extension: do not reuse a connection.

Dial = Callable[[str, int], Awaitable[httpcore2.AsyncNetworkStream]]
_Connection = httpcore2.AsyncHTTP11Connection
_Origin = tuple[bytes, bytes, int | None]

dial_anywhere: Dial = httpcore2.AnyIOBackend().connect_tcp


def connect_timeout(timeout: float) -> httpx2.Timeout:
    """For an exchange with its own deadline: give up connecting first, to know nothing was sent."""
    return httpx2.Timeout(None, connect=min(CONNECT_SECONDS, timeout * 0.9))


class Connections(httpx2.AsyncBaseTransport):
    """Raises ConnectError or ConnectTimeout exactly when no byte of the request has left."""

    def __init__(self, dial: Dial = dial_anywhere) -> None:
        self._dial = dial
        self._idle: dict[_Origin, list[_Connection]] = {}
        self._next_sweep = 0.0
        self._closed = False

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        await self._sweep()
        url = request.url
        origin = (url.raw_scheme, url.raw_host, url.port)
        outgoing = httpcore2.Request(
            request.method,
            httpcore2.URL(scheme=origin[0], host=origin[1], port=origin[2], target=url.raw_path),
            headers=request.headers.raw,
            content=request.stream,
            extensions=request.extensions,
        )
        while True:
            idle = None if request.extensions.get(FRESH) else await self._take(origin)
            connection = idle or await self._connect(outgoing)
            try:
                with _as_httpx_errors():
                    response = await connection.handle_async_request(outgoing)
            except httpcore2.ConnectionNotAvailable:
                continue  # The server hung up while it was idle. Nothing was written.
            except BaseException:
                await connection.aclose()
                raise
            return httpx2.Response(
                response.status,
                headers=response.headers,
                stream=_Body(response, partial(self._release, origin, connection)),
                extensions=response.extensions,
            )

    async def aclose(self) -> None:
        self._closed = True
        await self._close_idle(lambda _: True)

    async def _connect(self, request: httpcore2.Request) -> _Connection:
        origin = request.url.origin
        host = origin.host.decode("ascii")
        try:
            async with asyncio.timeout(request.extensions.get("timeout", {}).get("connect")):
                stream = await self._dial(host, origin.port)
                if origin.scheme == b"https":
                    stream = await stream.start_tls(_tls(), server_hostname=host)
        except (TimeoutError, httpcore2.ConnectTimeout) as error:
            raise httpx2.ConnectTimeout("Connecting timed out.") from error
        except (OSError, httpcore2.ConnectError) as error:
            raise httpx2.ConnectError("Connecting failed.") from error
        return _Connection(origin, stream, keepalive_expiry=KEEP_ALIVE_SECONDS)

    async def _take(self, origin: _Origin) -> _Connection | None:
        while idle := self._idle.get(origin):
            connection = idle.pop()
            if not connection.has_expired():
                return connection
            await connection.aclose()
        return None

    async def _release(self, origin: _Origin, connection: _Connection) -> None:
        if connection.is_idle() and not self._closed:
            self._idle.setdefault(origin, []).append(connection)
        else:
            await connection.aclose()

    async def _sweep(self) -> None:
        """Close connections to hosts that nobody has called lately."""
        if (now := time.monotonic()) > self._next_sweep:
            self._next_sweep = now + KEEP_ALIVE_SECONDS
            await self._close_idle(_Connection.has_expired)

    async def _close_idle(self, is_due: Callable[[_Connection], bool]) -> None:
        before, self._idle = self._idle, {}
        due: list[_Connection] = []
        for origin, connections in before.items():
            for connection in connections:
                (due if is_due(connection) else self._idle.setdefault(origin, [])).append(
                    connection
                )
        await asyncio.gather(*(connection.aclose() for connection in due))


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: httpcore2.Response, release: Callable[[], Awaitable[None]]):
        self._response = response
        self._release = release

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _as_httpx_errors():
            async for chunk in self._response.aiter_stream():
                yield chunk

    async def aclose(self) -> None:
        try:
            await self._response.aclose()
        finally:
            await self._release()


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


@contextmanager
def _as_httpx_errors() -> Iterator[None]:
    try:
        yield
    except httpcore2.LocalProtocolError:
        # Not chained: the cause quotes the header, which may be a credential.
        raise httpx2.LocalProtocolError("The request has an illegal header.") from None
    except httpcore2.TimeoutException as error:
        raise httpx2.ReadTimeout("The answer timed out.") from error
    except (httpcore2.NetworkError, httpcore2.RemoteProtocolError) as error:
        raise httpx2.ReadError("The connection broke.") from error
