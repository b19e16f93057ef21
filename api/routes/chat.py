from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Header, Request, Response
from fastapi.responses import JSONResponse

from api import streams
from api.auth import MayChat
from api.context import Shared, Temporal
from models.contracts.turn import TurnRef
from models.tables.turns import Turn
from tether.plumbing import logs, metrics
from tether.plumbing.errors import TooFast
from tether.tenancy.callers import Caller
from tether.turns import intake, notices, overload, refusals, store, visitors
from tether.turns.answer import Answer, as_seen_by
from tether.turns.intake import ChatRequest, Delivery
from tether.turns.progress import Event, Progress
from workflows.open_turns import start_turn

# Past the turn's own deadline, for the queue before it and the accounting after.
PATIENCE_SECONDS = 5
RETRY_AFTER = {"Retry-After": "5"}
OTHER_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {"content": {"text/event-stream": {}}},
    202: {"description": "Not answered yet: `turn_id`, `session_id` and `status`."},
    503: {"description": "Busy. The body is an answer.", "model": Answer},
}

router = APIRouter(prefix="/v1", tags=["chat"])


@router.post("/chat", response_model=Answer, responses=OTHER_ANSWERS)
async def chat(
    body: ChatRequest,
    request: Request,
    caller: MayChat,
    services: Shared,
    temporal: Temporal,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Response:
    """`Accept: text/event-stream` streams the answer; `Prefer: respond-async` does not wait."""
    settings, delivery = services.settings, _delivery(request)
    intake.check(body, caller, settings)
    try:
        async with services.db.tenant(caller.tenant.id) as tx:
            turn, session_id = await intake.accept(
                tx, caller, body, settings, delivery=delivery, idempotency_key=idempotency_key
            )
    except TooFast as limit:
        if isinstance(limit, visitors.AddressLimited):
            async with services.db.tenant(caller.tenant.id) as tx:
                await visitors.report(tx, "address")
        pack = (await services.profiles.current(caller.tenant)).pack
        raise refusals.with_notice(limit, body.prompt, caller, pack, _language(request)) from None
    except overload.Overloaded:
        metrics.turns.labels("busy").inc()
        pack = (await services.profiles.current(caller.tenant)).pack
        busy = overload.busy(body.prompt, body.session_id, caller, pack, _language(request))
        return _answered(busy, caller)
    logs.turn_id.set(turn.id)
    if not turn.finished_at:
        await start_turn(
            temporal, services.settings, TurnRef(tenant_id=turn.tenant_id, turn_id=turn.id)
        )
    if delivery == "stream":
        return streams.respond(
            request, _events(services.progress, caller, turn, session_id, after=0)
        )
    if delivery == "async":
        return _accepted(turn, session_id)
    answer = await services.progress.answer(
        turn.id, settings.request_timeout_seconds + PATIENCE_SECONDS
    )
    return _answered(answer, caller) if answer else _accepted(turn, session_id)


@router.get("/turns/{turn_id}", response_model=Answer, responses=OTHER_ANSWERS)
async def read_turn(
    turn_id: UUID,
    request: Request,
    caller: MayChat,
    services: Shared,
    last_event_id: Annotated[int, Header(ge=0, lt=2**31)] = 0,
) -> Response:
    """With `Accept: text/event-stream`, resumes the turn's stream after `Last-Event-ID`."""
    async with services.db.tenant(caller.tenant.id) as tx:
        turn, session_id = await store.find(tx, caller, turn_id)
        answer = (await store.get(tx, turn.merged_into) if turn.merged_into else turn).answer
    if streams.is_wanted(request):
        return streams.respond(
            request, _events(services.progress, caller, turn, session_id, after=last_event_id)
        )
    return JSONResponse(as_seen_by(caller, answer)) if answer else _accepted(turn, session_id)


def _delivery(request: Request) -> Delivery:
    if "respond-async" in request.headers.get("prefer", "").lower():
        return "async"
    return "stream" if streams.is_wanted(request) else "wait"


def _language(request: Request) -> str:
    """Of the page that sent a message, for one that has no language of its own."""
    return notices.spoken(request.headers.get("accept-language", "")[:2].lower())


def _answered(answer: dict[str, Any], caller: Caller) -> Response:
    if answer["meta"]["outcome"] == "busy":
        return JSONResponse(as_seen_by(caller, answer), 503, RETRY_AFTER)
    return JSONResponse(as_seen_by(caller, answer))


def _accepted(turn: Turn, session_id: str) -> Response:
    body = {"turn_id": str(turn.id), "session_id": session_id, "status": "pending"}
    return JSONResponse(body, 202, {"Location": f"/v1/turns/{turn.id}"})


async def _events(
    progress: Progress, caller: Caller, turn: Turn, session_id: str, *, after: int
) -> AsyncGenerator[Event | None]:
    yield Event("turn", {"turn_id": turn.id, "session_id": session_id})
    async with aclosing(progress.events(turn.id, after)) as events:
        async for event in events:
            if event and event.name == "done":
                event = Event("done", as_seen_by(caller, event.body))
            elif event and event.name == "status" and not caller.may("debug"):
                event = replace(event, body={"status": event.body["status"]})  # No tools' names.
            yield event
