"""Why a model call failed, in the few kinds that a turn treats differently."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Literal

import aiohttp
import httpx2
import openai

from tether.llm.exchange import Usage

Kind = Literal[
    "unavailable",
    "billing",
    "denied",
    "too_long",
    "thread_lost",
    "late_system",
    "against_policy",
    "rejected",
]

# Only OpenAI has a code for this. The others are vLLM, llama.cpp, Anthropic and Gemini.
_TOO_LONG = re.compile(
    r"context[ _](length|window|size)|maximum model length|prompt is too long|input token count"
)
# Anthropic and Gemini say these with a 400. An error may quote the prompt, though not at its start.
_NO_CREDIT = re.compile(r"your credit balance|you have reached your specified .*limit")
_BAD_KEY = re.compile(r"api key (not valid|expired)|please pass a valid api key")
_POLICY_CODE = re.compile(r"policy|content_filter|moderation")
# Some chat templates take a system message only at the start.
_LATE_SYSTEM = re.compile(r"system (message|role)|roles must alternate|role .system")
# A ValueError is a key that cannot go in a header.
_NEVER_SENT = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
    ValueError,
)


class ProviderError(Exception):
    """Only "unavailable" is worth a retry. Providers quote prompts, so their words are left out."""

    def __init__(
        self,
        kind: Kind,
        retry_after: float | None = None,
        maybe_billed: bool = False,
        usage: Usage | None = None,
        *,
        status: int | None = None,
    ) -> None:
        super().__init__(kind if status is None else f"{kind} (HTTP {status})")
        self.kind = kind
        self.retry_after = retry_after
        self.maybe_billed = maybe_billed
        self.usage = usage
        self.status = status


class Failed(Exception):
    """An error that the provider reported inside a 200 response."""

    def __init__(self, error: object, usage: Usage | None = None) -> None:
        self.error = error
        self.usage = usage


class Garbled(Exception):
    """A 200 response that is not in the API's shape."""


class EndedEarly(Exception):
    """A stream that stopped before its last event."""


FAILURES = (openai.APIError, httpx2.RequestError, TimeoutError, Failed, Garbled, EndedEarly)


@contextmanager
def reading() -> Iterator[None]:
    """Around code that takes the provider's JSON at its word."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Garbled from None


def classify(failure: Exception) -> ProviderError:
    match failure:
        case openai.APIStatusError(status_code=status, body=error, response=response):
            return ProviderError(_kind(status, error), _delay(response.headers), status=status)
        case Failed(error=error, usage=usage):
            return ProviderError(_kind(None, error), usage=usage)
        case Garbled():
            return ProviderError("unavailable")
    return ProviderError("unavailable", maybe_billed=not isinstance(_origin(failure), _NEVER_SENT))


def _origin(failure: BaseException) -> BaseException:
    """The SDK's transport reports a lost connection as a failure to connect. aiohttp does not."""
    is_wrapper = isinstance(failure, openai.APIConnectionError | httpx2.RequestError)
    return _origin(failure.__cause__) if is_wrapper and failure.__cause__ else failure


def fields_of(error: object) -> dict[str, Any]:
    match error:
        case [{"error": inner}]:  # Gemini's comes in a list.
            return fields_of(inner)
        case dict():
            return error
    return {"message": error}


def _kind(status: int | None, error: object) -> Kind:
    fields = fields_of(error)
    if status is None and isinstance(fields.get("code"), int):  # OpenRouter's, inside a 200.
        status = fields["code"]
    labels = {str(fields.get("type")), str(fields.get("code"))}
    message = str(fields.get("message")).lower()
    words = " ".join([*labels, str(fields.get("param")), message]).lower()
    is_billing = any(name == "insufficient_quota" or "billing" in name for name in labels)
    if is_billing or status == 402 or _NO_CREDIT.match(message):
        return "billing"
    if _BAD_KEY.match(message):
        return "denied"
    if any(map(_POLICY_CODE.search, labels)) or (status == 403 and "flagged" in message):
        return "against_policy"
    if _LATE_SYSTEM.search(words):
        return "late_system"
    if status is not None and (status in (408, 409, 429) or status >= 500):
        return "unavailable"
    if "previous_response" in words:
        return "thread_lost"
    if _TOO_LONG.search(words) or status == 413:
        return "too_long"
    if status is None:
        return "rejected" if any(name.startswith("invalid") for name in labels) else "unavailable"
    return "denied" if status in (401, 403, 404) else "rejected"


def _delay(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            seconds = float(headers[name]) / per_second
            return max(seconds, 0) if math.isfinite(seconds) else None
    with suppress(KeyError, ValueError, TypeError):
        when = parsedate_to_datetime(headers["retry-after"])
        return max((when - datetime.now(UTC)).total_seconds(), 0)
    return None
