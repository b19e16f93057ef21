"""Calls to the model provider. One attempt each: retries belong to the workflow."""

import asyncio
import base64
import json
import math
from array import array
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from typing import Any, TypeVar

import httpx2
import openai

from tether.llm.chat import Chat
from tether.llm.client import http_client
from tether.llm.concessions import Concessions
from tether.llm.exchange import Reply, Request, Usage
from tether.llm.failures import FAILURES, Failed, Garbled, ProviderError, classify, reading
from tether.llm.responses import Responses
from tether.llm.wire import Api, Json, Stream, read_usage, scrub
from tether.plumbing.connections import connect_timeout
from tether.plumbing.http import Http, HttpError, Oversized, Unreachable
from tether.plumbing.settings import MB, Settings

__all__ = ["OnText", "Provider", "ProviderError"]

OPENAI_URL = "https://api.openai.com/v1"
DRAIN_SECONDS = 0.1
# What a tenant's server may send. A stream wraps each token in a few hundred bytes.
MOST_STREAM_BYTES = 16 * MB
MOST_BODY_BYTES = 2 * MB  # Or one event of a stream.
MOST_CHARACTERS_PER_TOKEN = 16

T = TypeVar("T")
OnText = Callable[[str], None]


class Provider:
    def __init__(
        self, settings: Settings, *, is_main: bool = True, guard: Http | None = None
    ) -> None:
        """With a `guard` the server is a tenant's choice, and is trusted no more than its tools."""
        key = settings.model_api_key
        self._client = openai.AsyncOpenAI(
            base_url=settings.model_base_url or OPENAI_URL,
            api_key=key.get_secret_value() if key else "none",  # The SDK insists on having one.
            max_retries=0,
            http_client=guard.client(
                timeout=settings.request_timeout_seconds, max_bytes=MOST_STREAM_BYTES
            )
            if guard
            else http_client(),
        )
        self._is_guarded = guard is not None
        self._most_bytes = MOST_BODY_BYTES if guard else None
        self._headers = {} if is_main else _own_headers(self._client)
        # Reasoning models refuse a temperature. Ollama, given none, uses 1 over the model's own.
        temperature = settings.model_temperature
        self._sampling = {} if temperature is None else {"temperature": temperature}
        self._api: Api = (
            Chat(self._client.base_url.host) if settings.model_api == "chat" else Responses()
        )
        self._concessions = Concessions()

    async def aclose(self) -> None:
        await self._client.close()

    async def complete(
        self,
        request: Request,
        *,
        timeout: float,
        on_text: OnText | None = None,
        patience: float = 1,
    ) -> Reply:
        """Raises ProviderError. With `on_text`, the answer is also passed on as it is written.

        `patience` is the share of the time left for which the model may be silent.
        """
        stream = self._api.stream()
        try:
            return await attempt(
                self._complete(request, timeout, patience, stream, on_text), timeout
            )
        except ProviderError as error:
            error.maybe_billed |= stream.has_output
            raise

    async def embed(
        self, model: str, texts: Sequence[str], *, timeout: float
    ) -> tuple[list[list[float]], Usage | None]:
        """One request, so at most 2,048 texts, none of them empty. Raises ProviderError."""
        if not texts:
            return [], None
        return await attempt(self._embed(model, texts, timeout), timeout)

    async def _complete(
        self,
        request: Request,
        timeout: float,
        patience: float,
        stream: Stream,
        on_text: OnText | None,
    ) -> Reply:
        sent = self._api.write(request, stream=on_text is not None) | self._sampling
        async with (
            _unless_silent(timeout, patience) as heard,
            aclosing(await self._ask(sent, timeout * patience)) as response,
        ):
            if is_stream := "text/event-stream" in response.headers.get("content-type", ""):
                body = await self._gather(response, stream, on_text, heard)
            else:
                body = await _json(response, self._most_bytes)
        with reading():
            reply = self._api.read(request, scrub(body))
        most_characters = request.max_output_tokens * MOST_CHARACTERS_PER_TOKEN
        if self._is_guarded and len(reply.text) > most_characters:
            raise Oversized(most_characters)
        if on_text and reply.text and not is_stream:  # The server cannot stream.
            on_text(reply.text)
        return reply

    async def _ask(self, body: Json, timeout: float) -> httpx2.Response:
        while True:
            sent = self._concessions.apply(body)
            try:
                return await self._post(self._api.path, sent, timeout)
            except openai.BadRequestError as refusal:
                if not self._concessions.learn(sent, refusal.body):
                    raise

    async def _gather(
        self,
        response: httpx2.Response,
        stream: Stream,
        on_text: OnText | None,
        heard: Callable[[], None],
    ) -> Json:
        events = aiter(httpx2.EventSource(response, max_event_size=self._most_bytes))
        async for event in events:
            if event.data.startswith("[DONE]"):
                break
            with reading():
                text = scrub(stream.feed(json.loads(event.data or "{}")))
            if stream.has_output:
                heard()
            if text and on_text:
                on_text(text)
            if stream.finished:
                break
        # Only a connection that was read to its end can be used again.
        with suppress(TimeoutError, httpx2.RequestError):
            async with asyncio.timeout(DRAIN_SECONDS):
                async for _ in events:
                    pass
        with reading():
            return stream.body()

    async def _embed(
        self, model: str, texts: Sequence[str], timeout: float
    ) -> tuple[list[list[float]], Usage | None]:
        sent = {"model": model, "input": list(texts), "encoding_format": "base64"}
        async with aclosing(await self._post("/embeddings", sent, timeout)) as response:
            body = await _json(response)
        with reading():
            if body.get("error"):
                raise Failed(body["error"])
            rows = sorted(body["data"], key=lambda row: row.get("index", 0))
            vectors = [_vector(row["embedding"]) for row in rows]
        if len(vectors) != len(texts) or len({len(vector) for vector in vectors}) > 1:
            raise Garbled
        return vectors, read_usage(body, "prompt_tokens", "completion_tokens")

    async def _post(self, path: str, body: Json, timeout: float) -> httpx2.Response:
        # The SDK's typed methods walk the request and the response, at twice the CPU.
        try:
            response = await self._client.post(
                path,
                cast_to=httpx2.Response,
                content=json.dumps(body, ensure_ascii=False).encode(errors="replace"),
                options={"timeout": connect_timeout(timeout), "headers": self._headers},
                stream=True,
            )
        except openai.APIConnectionError as error:
            is_unsent = isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)
            if self._is_guarded and is_unsent:  # Only the guarded client means exactly that.
                raise Unreachable from None
            raise
        assert isinstance(response, httpx2.Response)
        return response


async def attempt(call: Coroutine[Any, Any, T], timeout: float) -> T:
    try:
        async with asyncio.timeout(timeout):
            return await call
    except FAILURES as failure:
        error = classify(failure)
    except HttpError as failure:
        error = ProviderError("unavailable", maybe_billed=isinstance(failure, Oversized))
    # Raised out here, it has no context through which the provider's words could reach a log.
    raise error


@asynccontextmanager
async def _unless_silent(timeout: float, patience: float) -> AsyncIterator[Callable[[], None]]:
    """Times out after that share of the time left, counted anew whenever the model is heard."""
    clock = asyncio.get_running_loop().time
    deadline = clock() + timeout

    def heard() -> None:
        if patience < 1 and not silence.expired():
            silence.reschedule(clock() + (deadline - clock()) * patience)

    async with asyncio.timeout(None) as silence:
        heard()
        yield heard


def _own_headers(client: openai.AsyncOpenAI) -> dict[str, str | openai.Omit]:
    """The SDK adds headers from OPENAI_* variables, which are meant for the main provider alone."""
    own = {
        "authorization": f"Bearer {client.api_key}",
        "accept": "application/json",
        "content-type": "application/json",
        "user-agent": "Tether",
    }
    return {name: openai.omit for name in client.default_headers if name.lower() not in own} | own


async def _json(response: httpx2.Response, most_bytes: int | None = None) -> Any:
    body = await response.aread()
    if most_bytes and len(body) > most_bytes:
        raise Oversized(most_bytes)
    with reading():
        return json.loads(response.text)


def _vector(written: str | list[float]) -> list[float]:
    vector = array("f", base64.b64decode(written) if isinstance(written, str) else written).tolist()
    if not vector or not math.isfinite(sum(vector)):
        raise Garbled
    return vector
