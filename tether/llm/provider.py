"""Calls to the model provider. One attempt each: retries belong to the workflow."""

import asyncio
import base64
import json
import math
from array import array
from collections.abc import Callable, Coroutine, Sequence
from contextlib import aclosing, suppress
from typing import Any, TypeVar

import httpx2
import openai

from tether.llm.chat import Chat
from tether.llm.client import http_client
from tether.llm.exchange import Reply, Request, Usage
from tether.llm.failures import FAILURES, Failed, Garbled, ProviderError, classify, reading
from tether.llm.responses import Responses
from tether.llm.wire import Api, Json, Stream, read_usage, scrub
from tether.plumbing.connections import connect_timeout
from tether.plumbing.settings import Settings

__all__ = ["OnText", "Provider", "ProviderError"]

OPENAI_URL = "https://api.openai.com/v1"
DRAIN_SECONDS = 0.1

T = TypeVar("T")
OnText = Callable[[str], None]


class Provider:
    def __init__(self, settings: Settings) -> None:
        key = settings.model_api_key
        self._client = openai.AsyncOpenAI(
            base_url=settings.model_base_url or OPENAI_URL,
            api_key=key.get_secret_value() if key else "none",  # The SDK insists on having one.
            max_retries=0,
            http_client=http_client(),
        )
        # Reasoning models refuse a temperature. Ollama, given none, uses 1 over the model's own.
        temperature = settings.model_temperature
        self._sampling = {} if temperature is None else {"temperature": temperature}
        self._api: Api = (
            Chat(self._client.base_url.host) if settings.model_api == "chat" else Responses()
        )
        self._embedder = Provider(settings.for_embeddings) if settings.embedding_base_url else self

    async def aclose(self) -> None:
        if self._embedder is not self:
            await self._embedder.aclose()
        await self._client.close()

    async def complete(
        self, request: Request, *, timeout: float, on_text: OnText | None = None
    ) -> Reply:
        """Raises ProviderError. With `on_text`, the answer is also passed on as it is written."""
        stream = self._api.stream()
        try:
            return await attempt(self._complete(request, timeout, stream, on_text), timeout)
        except ProviderError as error:
            error.maybe_billed |= stream.has_output
            raise

    async def embed(
        self, model: str, texts: Sequence[str], *, timeout: float
    ) -> tuple[list[list[float]], Usage | None]:
        """One request, so at most 2,048 texts, none of them empty. Raises ProviderError."""
        if not texts:
            return [], None
        return await attempt(self._embedder._embed(model, texts, timeout), timeout)

    async def _complete(
        self, request: Request, timeout: float, stream: Stream, on_text: OnText | None
    ) -> Reply:
        sent = self._api.write(request, stream=on_text is not None) | self._sampling
        async with aclosing(await self._post(self._api.path, sent, timeout)) as response:
            is_stream = "text/event-stream" in response.headers.get("content-type", "")
            body = await (self._gather(response, stream, on_text) if is_stream else _json(response))
        with reading():
            reply = self._api.read(request, scrub(body))
        if on_text and reply.text and not is_stream:  # The server cannot stream.
            on_text(reply.text)
        return reply

    async def _gather(
        self, response: httpx2.Response, stream: Stream, on_text: OnText | None
    ) -> Json:
        events = aiter(httpx2.EventSource(response, max_event_size=None))
        async for event in events:
            if event.data.startswith("[DONE]"):
                break
            with reading():
                text = scrub(stream.feed(json.loads(event.data or "{}")))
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
        response = await self._client.post(
            path,
            cast_to=httpx2.Response,
            content=json.dumps(body, ensure_ascii=False).encode(errors="replace"),
            options={"timeout": connect_timeout(timeout)},
            stream=True,
        )
        assert isinstance(response, httpx2.Response)
        return response


async def attempt(call: Coroutine[Any, Any, T], timeout: float) -> T:
    try:
        async with asyncio.timeout(timeout):
            return await call
    except FAILURES as failure:
        error = classify(failure)
    # Raised out here, it has no context through which the provider's words could reach a log.
    raise error


async def _json(response: httpx2.Response) -> Any:
    await response.aread()
    with reading():
        return json.loads(response.text)


def _vector(written: str | list[float]) -> list[float]:
    vector = array("f", base64.b64decode(written) if isinstance(written, str) else written).tolist()
    if not vector or not math.isfinite(sum(vector)):
        raise Garbled
    return vector
