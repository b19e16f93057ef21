"""Server-sent events that survive a proxy."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress

from fastapi import Request
from fastapi.responses import StreamingResponse
from fastapi.sse import KEEPALIVE_COMMENT, format_sse_event
from pydantic_core import to_json

from tether.plumbing.db import OUTAGES
from tether.plumbing.errors import NotFound
from tether.turns.progress import Event

PING_SECONDS = 3  # FastAPI's own 15 outlast some proxies' patience.
UNBUFFERED = {"Cache-Control": "no-cache, no-transform", "X-Accel-Buffering": "no"}


def is_wanted(request: Request) -> bool:
    return "text/event-stream" in request.headers.get("accept", "").lower()


def respond(request: Request, events: AsyncGenerator[Event | None]) -> StreamingResponse:
    """None stands for a quiet second, in which to send a ping or to notice that the API stops."""
    encoded = _encode(events, request.app.state.stopping)
    return StreamingResponse(encoded, media_type="text/event-stream", headers=UNBUFFERED)


async def _encode(
    events: AsyncGenerator[Event | None], stopping: asyncio.Event
) -> AsyncIterator[bytes]:
    """Ends early if the API stops, if Postgres does or on erasure. The client then resumes."""
    last = time.monotonic()
    with suppress(NotFound, *OUTAGES):
        async with aclosing(events):
            async for event in events:
                if event or time.monotonic() - last >= PING_SECONDS:
                    yield _format(event) if event else KEEPALIVE_COMMENT
                    last = time.monotonic()
                if stopping.is_set():
                    return


def _format(event: Event) -> bytes:
    number = None if event.number is None else str(event.number)
    return format_sse_event(event=event.name, data_str=to_json(event.body).decode(), id=number)
