"""The one client for tenants' URLs: tools, context, crawls, MCP servers and webhooks."""

import asyncio
import re
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.cookiejar import CookieJar, DefaultCookiePolicy
from ipaddress import ip_address
from urllib.parse import quote, unquote, unquote_plus, urlencode

import httpcore2
import httpx2

from tether.plumbing.addresses import check_url, is_public, parse_url
from tether.plumbing.connections import FRESH, Connections, connect_timeout, dial_anywhere

__all__ = [
    "Blocked",
    "Http",
    "HttpError",
    "Interrupted",
    "Oversized",
    "Response",
    "Unreachable",
    "check_url",
]

MAX_REDIRECTS = 5
NEXT_ADDRESS_SECONDS = 2  # How long one of a host's several addresses may stay silent.

_DEFAULT_HEADERS = {"user-agent": "Tether", "accept": "*/*", "accept-encoding": "gzip"}
# Any other header may be a credential, so it does not follow a redirect to another origin.
_HARMLESS_HEADERS = {*_DEFAULT_HEADERS, "accept-language", "content-type"}


class HttpError(Exception):
    """Its text is safe to show and to log: it holds neither the URL nor the body."""


class Blocked(HttpError):
    """The URL, or one that it redirects to, may not be called."""


class Unreachable(HttpError):
    """Nothing was sent."""

    def __init__(self, message: str = "The host could not be reached.") -> None:
        super().__init__(message)


class Interrupted(HttpError):
    """The request was sent, so the host may have acted on it."""

    def __init__(self, *, timed_out: bool) -> None:
        super().__init__(
            "The host did not answer in time." if timed_out else "The host's answer broke off."
        )
        self.timed_out = timed_out


class Oversized(HttpError):
    def __init__(self, max_bytes: int) -> None:
        super().__init__(f"The host's answer is larger than {max_bytes:,} bytes.")


@dataclass(frozen=True)
class Response:
    status: int
    headers: httpx2.Headers
    body: bytes
    url: str

    @property
    def text(self) -> str:
        """Never fails: a write has happened by the time that its answer is read."""
        charset = httpx2.Response(self.status, headers=self.headers).charset_encoding
        try:
            return self.body.decode(charset or "utf-8", "replace")
        except (LookupError, ValueError):
            return self.body.decode("utf-8", "replace")

    @property
    def retry_after(self) -> float | None:
        """The seconds that `Retry-After` asks for, as a number or as a date."""
        asked = self.headers.get("retry-after", "").strip()
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
            return float(asked)
        try:
            when = parsedate_to_datetime(asked)
        except (ValueError, OverflowError):
            return None
        return max(0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


class Http:
    """Keeps no cookies, ignores proxy variables and never retries."""

    def __init__(self, allow_private: bool) -> None:
        self._connections = Connections(dial_anywhere if allow_private else _dial_public)

    async def aclose(self) -> None:
        await self._connections.aclose()

    async def send(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        keys: Mapping[str, str] | None = None,
        content: bytes | None = None,
        timeout: float,
        max_bytes: int,
        follow_redirects: bool = False,
        fresh: bool = False,
        cut: bool = False,
    ) -> Response:
        """Any status is a Response. `timeout` bounds the whole exchange, redirects included.

        `fresh` is for a write that gets one attempt: a kept connection may die just as it is
        reused, which would leave the outcome unknown. With `cut`, a body ends at `max_bytes`.

        `keys` are secret parameters of the query. They join it on the wire alone, and like the
        headers they do not follow a redirect to another origin.
        """
        transport = _Guarded(self._connections, max_bytes, keys)
        extensions = {"timeout": connect_timeout(timeout).as_dict(), FRESH: fresh}
        try:
            sent = httpx2.Headers(_DEFAULT_HEADERS, encoding="utf-8")
            sent.update(httpx2.Headers(headers, encoding="utf-8"))
            request = httpx2.Request(
                method, _allowed(url), headers=sent, content=content, extensions=extensions
            )
            async with asyncio.timeout(timeout):
                for _ in range(MAX_REDIRECTS + 1):
                    async with aclosing(await transport.handle_async_request(request)) as answer:
                        if not (follow_redirects and answer.has_redirect_location):
                            body = await (_opening(answer) if cut else answer.aread())
                            return Response(
                                answer.status_code, answer.headers, body, str(request.url)
                            )
                    origin, request = request.url.origin, _redirected(request, answer)
                    request.url = _without_keys(request.url, keys or {})
                    if request.url.origin != origin:
                        transport = _Guarded(self._connections, max_bytes)
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise Unreachable from None
        except httpx2.LocalProtocolError:
            raise Unreachable("A header holds a character that HTTP does not allow.") from None
        except TimeoutError:
            raise Interrupted(timed_out=True) from None
        except httpx2.RequestError:
            raise Interrupted(timed_out=False) from None
        raise Blocked(f"The host redirected more than {MAX_REDIRECTS} times.")

    def client(
        self,
        *,
        headers: Mapping[str, str] | None = None,
        keys: Mapping[str, str] | None = None,
        timeout: float,
        max_bytes: int,
    ) -> httpx2.AsyncClient:
        """For an SDK that brings its own requests. It raises Blocked, Oversized or httpx2's errors.

        Here `timeout` bounds each wait, so put a deadline around the whole session. Every request
        gets `headers` and `keys`, so keep the SDK to one origin.
        """
        return httpx2.AsyncClient(
            transport=_Guarded(self._connections, max_bytes, keys),
            headers={**_DEFAULT_HEADERS, **{k.lower(): v for k, v in (headers or {}).items()}},
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            timeout=timeout,
            trust_env=False,
        )


async def _dial_public(host: str, port: int) -> httpcore2.AsyncNetworkStream:
    """Connect to the very addresses that were checked, so a second lookup cannot swap them."""
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not all(is_public(ip_address(address)) for address in addresses):
        raise Blocked("The URL leads to a private address.")
    for address in addresses[:-1]:
        with suppress(TimeoutError, httpcore2.ConnectError):
            async with asyncio.timeout(NEXT_ADDRESS_SECONDS):
                return await dial_anywhere(address, port)
    return await dial_anywhere(addresses[-1], port)


async def _opening(answer: httpx2.Response) -> bytes:
    body = bytearray()
    with suppress(Oversized):
        async for chunk in answer.aiter_raw():
            body += chunk
    return bytes(body)


def _allowed(url: str) -> httpx2.URL:
    try:
        return parse_url(url)
    except ValueError as error:
        raise Blocked(str(error)) from None


def _redirected(request: httpx2.Request, answer: httpx2.Response) -> httpx2.Request:
    try:
        url = _allowed(str(request.url.join(answer.headers["location"])))
    except (httpx2.InvalidURL, ValueError):
        raise Blocked("The host redirected to a malformed URL.") from None
    headers = {
        name: value
        for name, value in request.headers.items()
        if name not in ("host", "content-length")
        and (url.origin == request.url.origin or name in _HARMLESS_HEADERS)
    }
    repeats = answer.status_code in (307, 308) or request.method == "HEAD"
    return httpx2.Request(
        request.method if repeats else "GET",
        url,
        headers=httpx2.Headers(headers, encoding="utf-8"),
        content=request.content if repeats else None,
        extensions=request.extensions,
    )


def _with_keys(url: httpx2.URL, keys: Mapping[str, str]) -> httpx2.URL:
    """Each takes the place of any parameter of its name. The others stay as they were written."""
    names = {name.lower() for name in keys}
    kept = [pair for pair in _pairs(url) if unquote(pair.partition("=")[0]).lower() not in names]
    return _with_pairs(url, [*kept, urlencode(keys, quote_via=quote)])


def _without_keys(url: httpx2.URL, keys: Mapping[str, str]) -> httpx2.URL:
    """A redirect often repeats the query, or the whole URL as one parameter."""

    def holds_key(pair: str) -> bool:
        readings = (pair, unquote(pair), unquote_plus(pair), unquote(unquote(pair)))
        return any(f"{name}={key}" in text for name, key in keys.items() for text in readings)

    kept = [pair for pair in _pairs(url) if not holds_key(pair)]
    return url if kept == _pairs(url) else _with_pairs(url, kept)


def _pairs(url: httpx2.URL) -> list[str]:
    return [pair for pair in url.query.decode().split("&") if pair]


def _with_pairs(url: httpx2.URL, pairs: list[str]) -> httpx2.URL:
    try:
        return url.copy_with(query="&".join(pairs).encode() or None)
    except httpx2.InvalidURL:
        raise Blocked("The URL is too long.") from None


class _Guarded(httpx2.AsyncBaseTransport):
    """Decodes bodies itself, so that the cap counts what a compressed one grows to."""

    def __init__(
        self, connections: Connections, max_bytes: int, keys: Mapping[str, str] | None = None
    ) -> None:
        self._connections = connections
        self._max_bytes = max_bytes
        self._keys = keys

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if self._keys:  # In a request of its own, since the caller's may be logged.
            request = httpx2.Request(
                request.method,
                _with_keys(request.url, self._keys),
                headers=request.headers,
                stream=request.stream,
                extensions=request.extensions,
            )
        encoded = await self._connections.handle_async_request(request)
        headers = encoded.headers.copy()
        if headers.pop("content-encoding", None):
            headers.pop("content-length", None)
        return httpx2.Response(
            encoded.status_code, headers=headers, stream=_Capped(encoded, self._max_bytes)
        )


class _Capped(httpx2.AsyncByteStream):
    def __init__(self, encoded: httpx2.Response, max_bytes: int) -> None:
        self._encoded = encoded
        self._max_bytes = max_bytes

    async def __aiter__(self) -> AsyncIterator[bytes]:
        # Compression within compression can burn minutes of CPU without yielding a byte.
        if "," in self._encoded.headers.get("content-encoding", ""):
            raise httpx2.DecodingError("The body is compressed more than once.")
        size = 0
        async with aclosing(self._encoded.aiter_bytes()) as chunks:
            async for chunk in chunks:
                size += len(chunk)
                if size > self._max_bytes:
                    yield chunk[: self._max_bytes - size]
                    raise Oversized(self._max_bytes)
                yield chunk

    async def aclose(self) -> None:
        await self._encoded.aclose()
