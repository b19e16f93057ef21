"""A model provider, played on loopback: Responses, Chat Completions, embeddings and speech.

async with played_provider() as provider:
    provider.script(call(("get_order", {"id": "1042"})), say("It has shipped."))
    ...  # With provider.url as the model's base URL.
    assert provider.requests[-1].tool_results == ['{"status":"shipped"}']

A step is one of the functions below, or a Starlette response to send as it is. The script is
played first, then `provider.respond`, which by default says DEFAULT_ANSWER.
"""

import asyncio
import base64
import email
import inspect
import io
import json
import math
import re
import wave
import zlib
from array import array
from collections import deque
from contextlib import asynccontextmanager
from dataclasses import dataclass

from starlette.responses import JSONResponse, Response, StreamingResponse

from tests.peers import dialects, vendors
from tests.peers.server import Received, Reset, serving

DEFAULT_ANSWER = "Here is the answer."
DEFAULT_USAGE = {"input_tokens": 100, "output_tokens": 10}
DIMENSIONS = {"text-embedding-3-small": 1536, "text-embedding-3-large": 3072}


@dataclass(frozen=True)
class Step:
    text: str = ""
    calls: tuple = ()
    stop: str = "done"
    commentary: str = ""  # Said before the answer, over Responses alone.
    # (input, output), a dict or a Usage with tether.llm.exchange's names; None leaves it out.
    usage: object = tuple(DEFAULT_USAGE.values())
    delay: float = 0  # Before the first byte.
    pace: float = 0  # Between a stream's events.
    instead: Response | Reset | None = None

    @property
    def tokens(self):
        if isinstance(self.usage, tuple):
            return dict(zip(DEFAULT_USAGE, self.usage, strict=True))
        return None if self.usage is None else DEFAULT_USAGE | dict(self.usage)


def say(text, **options):
    """Here and below, the options are Step's fields, such as `usage` and `delay`."""
    return Step(text, **options)


def call(*calls, **options):
    """Each call is (name, arguments). Arguments given as a string are sent as they are."""
    return Step(calls=calls, **options)


def refuse(text="I can't help with that.", **options):
    return Step(text, stop="refused", **options)


def exhaust(text="", **options):
    return Step(text, stop="exhausted", **options)


def break_stream(text, **options):
    """Streams the text, then resets the connection. Unstreamed, the body breaks off."""
    return Step(text, stop="broken", **options)


def reset(**options):
    return Step(instead=Reset(), **options)


def fail(status, *, type=None, code=None, retry_after=None, message="It failed.", **options):
    type = type or ("server_error" if status >= 500 else "invalid_request_error")
    error = {"message": message, "type": type, "param": None, "code": code}
    headers = {} if retry_after is None else {"retry-after": str(retry_after)}
    return Step(instead=JSONResponse({"error": error}, status, headers), **options)


class ModelRequest(dict):
    """A request's parsed body, with the same views of it under either API."""

    def __init__(self, received: Received):
        super().__init__(received.json)
        self.headers = received.headers
        self.client = received.client
        self.api = "responses" if received.path.endswith("/responses") else "chat"

    @property
    def entries(self):
        entries = self["input" if self.api == "responses" else "messages"]
        return [{"role": "user", "content": entries}] if isinstance(entries, str) else entries

    @property
    def instructions(self):
        system = [_text(e) for e in self.entries if e.get("role") in ("system", "developer")]
        return "\n".join(filter(None, [self.get("instructions"), *system]))

    @property
    def messages(self):
        """(role, text) for what the user and the assistant said."""
        said = [(e.get("role"), _text(e)) for e in self.entries]
        return [(role, text) for role, text in said if role in ("user", "assistant") and text]

    @property
    def prompt(self):
        return [text for role, text in self.messages if role == "user"][-1]

    @property
    def photos(self):
        """The bytes of each, in order."""
        parts = [
            p for e in self.entries if isinstance(e.get("content"), list) for p in e["content"]
        ]
        urls = [part["image_url"] for part in parts if "image_url" in part]
        urls = [url["url"] if self.api == "chat" else url for url in urls]
        return [base64.b64decode(url.removeprefix("data:image/jpeg;base64,")) for url in urls]

    @property
    def function_names(self):
        return [tool.get("function", tool)["name"] for tool in self.get("tools", [])]

    @property
    def tool_names(self):
        """The tenant's."""
        return [name for name in self.function_names if not name.startswith("tether_")]

    @property
    def own_tool_names(self):
        return [name for name in self.function_names if name.startswith("tether_")]

    @property
    def tool_results(self):
        return [
            entry["output"] if "output" in entry else _text(entry)
            for entry in self.entries
            if entry.get("type") == "function_call_output" or entry.get("role") == "tool"
        ]

    @property
    def text(self):
        """Instructions, messages and tool results together."""
        return "\n".join([self.instructions, *(t for _, t in self.messages), *self.tool_results])

    @property
    def max_output_tokens(self):
        names = ("max_output_tokens", "max_completion_tokens", "max_tokens")
        return next((self[name] for name in names if name in self), None)


def _text(entry):
    content = entry.get("content") or ""
    if isinstance(content, str):
        return content
    return "".join(part.get("text") or part.get("refusal") or "" for part in content)


def embedding(text, model):
    """A hashed bag of words. A model named like `embed-256` has that many dimensions."""
    named = re.search(r"-(\d{1,4})$", model)
    vector = [0.0] * (DIMENSIONS.get(model) or (int(named[1]) if named else 256))
    for word in re.findall(r"\w+", text.lower()) or [text]:
        vector[zlib.crc32(word.encode()) % len(vector)] += 1
    length = math.hypot(*vector)
    return [value / length for value in vector]


class PlayedProvider:
    def __init__(self):
        self.url = ""
        self.requests: list[ModelRequest] = []
        self.embedding_requests: list[dict] = []
        self.transcription_requests: list[dict] = []
        self._transcription_steps = deque()
        self.stored = {}  # Response id -> the ids of its calls. Clear it to lose every thread.
        self.respond = None
        self.vendor = vendors.OpenAI()
        self._steps = deque()
        self._embedding_steps = deque()

    def script(self, *steps):
        self._steps.extend(steps)

    def script_embeddings(self, *steps):
        """Failures or delays for the next embedding requests."""
        self._embedding_steps.extend(steps)

    def script_transcriptions(self, *steps):
        """`say` gives the words that are heard."""
        self._transcription_steps.extend(steps)

    def clear(self):
        self.transcription_requests.clear()
        self._transcription_steps.clear()
        self.respond = None
        self.vendor = vendors.OpenAI()
        self.requests.clear()
        self.embedding_requests.clear()
        self.stored.clear()
        self._steps.clear()
        self._embedding_steps.clear()

    async def handle(self, received):
        if received.path == "/v1/embeddings":
            return await self._embed(received.json)
        if received.path == "/v1/audio/transcriptions":
            return await self._transcribe(received)
        if received.path.removeprefix(self.vendor.path) not in ("/responses", "/chat/completions"):
            return fail(404).instead
        request = ModelRequest(received)
        self.requests.append(request)
        previous = request.get("previous_response_id")
        if previous and previous not in self.stored:
            return fail(400, code="previous_response_not_found").instead
        if objection := dialects.objection(request, self.stored.get(previous, [])):
            return fail(400, message=objection).instead
        if refusal := self.vendor.refusal(request):
            return refusal

        step = await self._next_step(request)
        if isinstance(step, Response):
            return step
        await asyncio.sleep(step.delay)
        return step.instead or self._answer(request, step)

    async def _next_step(self, request):
        step = self._steps.popleft() if self._steps else self.respond or say(DEFAULT_ANSWER)
        if callable(step) and not isinstance(step, Response):
            step = step(request)
        return await step if inspect.isawaitable(step) else step

    def _answer(self, request, step):
        body = self.vendor.body(request, step)
        if request.api == "responses" and request.get("store", True):
            self.stored[body["id"]] = [i["call_id"] for i in body["output"] if "call_id" in i]
        if request.get("stream"):
            events = self.vendor.events(request, body)
            return StreamingResponse(_stream(events, step), media_type="text/event-stream")
        if step.stop == "broken":
            return StreamingResponse(_broken(json.dumps(body)), media_type="application/json")
        return Response(json.dumps(body), media_type="application/json")

    async def _transcribe(self, received):
        header = f"Content-Type: {received.headers['content-type']}\r\n\r\n".encode()
        form = {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            for part in email.message_from_bytes(header + received.body).get_payload()
        }
        with wave.open(io.BytesIO(form["file"])) as sound:
            seconds = sound.getnframes() / sound.getframerate()
        key = received.headers["authorization"].removeprefix("Bearer ")
        self.transcription_requests.append({"model": form["model"].decode(), "key": key})
        step = self._transcription_steps.popleft()
        step = await step(received) if callable(step) else step
        usage = step.usage and {"type": "duration", "seconds": math.ceil(seconds)}
        return step.instead or {"text": step.text, "usage": usage}

    async def _embed(self, body):
        self.embedding_requests.append(body)
        if self._embedding_steps:
            step = self._embedding_steps.popleft()
            if isinstance(step, Response):
                return step
            await asyncio.sleep(step.delay)
            if step.instead:
                return step.instead
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        if not 0 < len(texts) <= 2048 or not all(texts):
            return fail(400, message="Give 1 to 2,048 inputs, none of them empty.").instead
        vectors = [embedding(text, body["model"]) for text in texts]
        if body.get("encoding_format") == "base64":
            vectors = [base64.b64encode(array("f", vector)).decode() for vector in vectors]
        tokens = sum(len(text.split()) for text in texts)
        return {
            "object": "list",
            "model": body["model"],
            "data": [
                {"object": "embedding", "index": index, "embedding": vector}
                for index, vector in enumerate(vectors)
            ],
            "usage": {"prompt_tokens": tokens, "total_tokens": tokens},
        }


async def _stream(events, step):
    for event in events:
        if step.stop == "broken" and dialects.is_ending(event):
            await _break_off()
        name = f"event: {event['type']}\n" if event != "[DONE]" and "type" in event else ""
        yield f"{name}data: {event if event == '[DONE]' else json.dumps(event)}\n\n"
        await asyncio.sleep(step.pace)


async def _broken(body):
    yield body[: len(body) // 2]
    await _break_off()


async def _break_off():
    await asyncio.sleep(0.05)  # A reset may discard what the client has yet to read.
    raise Reset


@asynccontextmanager
async def played_provider():
    provider = PlayedProvider()
    async with serving(provider.handle) as base_url:
        provider.url = f"{base_url}/v1"
        yield provider
