"""Server-sent events that survive a proxy, and do not survive their caller's access."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress

from fastapi import Request
from fastapi.responses import StreamingResponse
from fastapi.sse import KEEPALIVE_COMMENT, format_sse_event
from pydantic_core import to_json

from api import auth
from tether.plumbing.db import OUTAGES
from tether.plumbing.errors import NotFound
from tether.services import Services
from tether.tenancy import access
from tether.turns.progress import Event

PING_SECONDS = 3  # FastAPI's own 15 outlast some proxies' patience.
RECHECK_SECONDS = 15  # Nothing announces that a key's grace or a sign-in has run out.
UNBUFFERED = {"Cache-Control": "no-cache, no-transform", "X-Accel-Buffering": "no"}


def is_wanted(request: Request) -> bool:
    return "text/event-stream" in request.headers.get("accept", "").lower()


def respond(request: Request, events: AsyncGenerator[Event | None]) -> StreamingResponse:
    """None stands for a quiet second, in which to send a ping or to notice that the API stops."""
    encoded = _encode(_while_allowed(request, events), request.app.state.stopping)
    return StreamingResponse(encoded, media_type="text/event-stream", headers=UNBUFFERED)


async def _while_allowed(
    request: Request, events: AsyncGenerator[Event | None]
) -> AsyncGenerator[Event | None]:
    """Postgres gives notices in order, so one of lost access comes before any later message's."""
    services: Services = request.app.state.services
    due = 0.0  # At once: access may have gone between the request's own check and now.
    with services.changes.subscribed(access.topic(request.state.caller.tenant.id)) as narrowed:
        async with aclosing(events):
            async for event in events:
                if narrowed.is_set() or time.monotonic() >= due:
                    narrowed.clear()
                    if not await auth.still_has_access(request):
                        return
                    due = time.monotonic() + RECHECK_SECONDS
                yield event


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
