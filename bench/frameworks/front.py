"""The thin HTTP front that the frameworks share: `POST /v1/chat`, answered whole or as events."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Awaitable, Callable

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, Response, StreamingResponse
from pydantic import BaseModel

from bench.frameworks import tuning

EVENT_STREAM = "text/event-stream"


class Question(BaseModel):
    prompt: str


class Draft:
    """What the model has written that the client has yet to be sent."""

    def __init__(self) -> None:
        self.changed = asyncio.Event()
        self._unsent = ""
        self._shown = False
        self._withdrawn = False

    def write(self, text: str) -> None:
        if text:
            self._unsent += text
            self.changed.set()

    def reset(self) -> None:
        """A model call has begun, so whatever an earlier one wrote is void."""
        self._withdrawn |= self._shown
        self._unsent, self._shown = "", False

    def take_events(self) -> str:
        events = "event: reset\ndata: {}\n\n" if self._withdrawn else ""
        if self._unsent:
            events += _event("delta", self._unsent)
            self._shown = True
        self._unsent, self._withdrawn = "", False
        self.changed.clear()
        return events


Answer = Callable[[str], Awaitable[str]]
Stream = Callable[[str, Draft], Awaitable[str]]


async def serve(answer: Answer, stream: Stream) -> None:
    """Both take the prompt and return the final text. `stream` writes to the draft meanwhile."""
    app = FastAPI()

    @app.post("/v1/chat")
    async def chat(question: Question, request: Request) -> Response:
        if request.headers.get("accept") == EVENT_STREAM:
            return StreamingResponse(_events(stream, question.prompt), media_type=EVENT_STREAM)
        return JSONResponse({"text": await answer(question.prompt)})

    port = int(os.environ["PORT"])
    config = uvicorn.Config(app, port=port, access_log=False, timeout_keep_alive=75)
    tuning.settle_heap()
    await uvicorn.Server(config).serve()


async def _events(stream: Stream, prompt: str) -> AsyncIterator[str]:
    """The first text leaves at once, and the rest in batches."""
    draft = Draft()
    turn = asyncio.ensure_future(stream(prompt, draft))
    turn.add_done_callback(lambda _: draft.changed.set())
    while not turn.done():
        await draft.changed.wait()
        yield draft.take_events()
        await asyncio.wait([turn], timeout=tuning.TEXT_BATCH.total_seconds())
    yield draft.take_events() + _event("done", turn.result())


def _event(name: str, text: str) -> str:
    return f"event: {name}\ndata: {json.dumps({'text': text})}\n\n"
