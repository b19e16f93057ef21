"""Calls to the server that turns speech into text. One attempt each, like the provider's."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import openai

from tether.llm.client import http_client
from tether.llm.failures import Failed, reading
from tether.llm.provider import OPENAI_URL, attempt
from tether.llm.wire import scrub
from tether.plumbing.connections import connect_timeout
from tether.plumbing.settings import Settings


@dataclass(frozen=True)
class Heard:
    text: str
    billed_seconds: float | None  # Servers that bill by the token, or not at all, leave it out.


class Transcriber:
    def __init__(self, settings: Settings) -> None:
        # The model's key goes to no other server.
        own_url = settings.transcription_base_url
        key = settings.transcription_api_key or (None if own_url else settings.model_api_key)
        self._client = openai.AsyncOpenAI(
            base_url=own_url or settings.model_base_url or OPENAI_URL,
            api_key=key.get_secret_value() if key else "none",
            max_retries=0,
            http_client=http_client(),
        )

    async def aclose(self) -> None:
        await self._client.close()

    async def transcribe(self, model: str, wav: bytes, *, timeout: float) -> Heard:
        """Raises ProviderError."""
        return await attempt(self._transcribe(model, wav, timeout), timeout)

    async def _transcribe(self, model: str, wav: bytes, timeout: float) -> Heard:
        response = await self._client.audio.transcriptions.with_raw_response.create(
            model=model,
            file=("voice.wav", wav, "audio/wav"),
            response_format="json",
            timeout=connect_timeout(timeout),
        )
        with reading():
            body = response.http_response.json()
            if body.get("error"):
                raise Failed(body["error"])
            return Heard(scrub(body["text"].strip()), _billed_seconds(body))


def _billed_seconds(body: Any) -> float | None:
    with suppress(LookupError, TypeError, ValueError):
        if 0 <= (seconds := float(body["usage"]["seconds"])) < math.inf:
            return seconds
    return None
