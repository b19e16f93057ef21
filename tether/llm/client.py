"""The HTTP client for the provider, made for hundreds of streams at once.

It runs on aiohttp, whose parser takes a fraction of httpcore's CPU for each token.
"""

import asyncio
import time
from collections.abc import AsyncIterator

import httpx2
import openai

# Uvicorn and Node close an idle connection after 5 s. Closing first avoids writing to a dead one.
KEEP_ALIVE_SECONDS = 4
# Reading several tokens costs little more than reading one. So once a response has lasted a while,
# it is read with pauses, which lengthen with the number of responses in hand.
UNPAUSED_SECONDS = 1
TRICKLE_BYTES = 4096  # After a larger chunk, more is probably waiting.
SECONDS_PER_RESPONSE = 0.002
LONGEST_PAUSE_SECONDS = 0.5


def http_client() -> httpx2.AsyncClient:
    bodies: set[_PacedBody] = set()

    async def pace(response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _PacedBody(response.stream, bodies)

    return openai.DefaultAioHttpClient(
        limits=httpx2.Limits(max_connections=0, keepalive_expiry=KEEP_ALIVE_SECONDS),  # No limit.
        follow_redirects=False,
        event_hooks={"response": [pace]},
    )


class _PacedBody(httpx2.AsyncByteStream):
    def __init__(self, body: httpx2.AsyncByteStream, in_hand: set["_PacedBody"]) -> None:
        self._body = body
        self._in_hand = in_hand
        in_hand.add(self)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        pause_from = time.monotonic() + UNPAUSED_SECONDS
        async for chunk in self._body:
            yield chunk
            if len(chunk) < TRICKLE_BYTES and time.monotonic() > pause_from:
                pause = len(self._in_hand) * SECONDS_PER_RESPONSE
                await asyncio.sleep(min(pause, LONGEST_PAUSE_SECONDS))

    async def aclose(self) -> None:
        self._in_hand.discard(self)
        await self._body.aclose()
