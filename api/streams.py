"""Server-sent events that survive a proxy."""

import time
from collections.abc import AsyncIterator
from contextlib import suppress

from fastapi import Request
from fastapi.responses import StreamingResponse
from fastapi.sse import KEEPALIVE_COMMENT, format_sse_event
from pydantic_core import to_json

from tether.errors import NotFound
from tether.turns.results import Event

PING_SECONDS = 3  # FastAPI's own 15 outlast some proxies' patience.
UNBUFFERED = {"Cache-Control": "no-cache, no-transform", "X-Accel-Buffering": "no"}


def is_wanted(request: Request) -> bool:
    return "text/event-stream" in request.headers.get("accept", "").lower()


def respond(events: AsyncIterator[Event | None]) -> StreamingResponse:
    """None stands for a quiet moment, in which a ping may be due."""
    return StreamingResponse(_encode(events), media_type="text/event-stream", headers=UNBUFFERED)


async def _encode(events: AsyncIterator[Event | None]) -> AsyncIterator[bytes]:
    last = time.monotonic()
    with suppress(NotFound):  # It was erased while the client watched.
        async for event in events:
            if event:
                number = None if event.number is None else str(event.number)
                data = to_json(event.body).decode()
                yield format_sse_event(event=event.name, data_str=data, id=number)
            elif time.monotonic() - last >= PING_SECONDS:
                yield KEEPALIVE_COMMENT
            else:
                continue
            last = time.monotonic()
