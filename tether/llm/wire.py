"""What the two APIs share when their JSON is read."""

import json
import secrets
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Protocol

from tether.llm.exchange import Call, Reply, Request, Usage

Json = dict[str, Any]


class Stream(Protocol):
    """Gathers events into the body that the call would have had without streaming."""

    finished: bool  # No further event matters.
    has_output: bool  # The model has begun to write or to reason, which is billed.

    def feed(self, event: Json) -> str:
        """Returns what the event adds to the answer."""

    def body(self) -> Json: ...


class Api(Protocol):
    path: str

    def write(self, request: Request, *, stream: bool) -> Json: ...

    def read(self, request: Request, body: Json) -> Reply: ...

    def stream(self) -> Stream: ...


def scrub(value: Any) -> Any:
    """Drop NUL and lone surrogates, which Postgres refuses, from every string in a JSON value."""
    match value:
        case str():
            text = value.replace("\0", "")
            if text.isascii():
                return text
            return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
        case list():
            return [scrub(item) for item in value]
        case dict():
            return {scrub(key): scrub(item) for key, item in value.items()}
    return value


def read_calls(found: Iterable[tuple[object, Json]]) -> list[Call]:
    """From (id, function) pairs. Compatible servers omit ids, or give every call the same one."""
    calls: dict[str, Call] = {}
    for given, function in found:
        usable = isinstance(given, str) and given and given not in calls
        call_id = str(given) if usable else f"call_{secrets.token_hex(12)}"
        calls[call_id] = Call(
            id=call_id, name=function["name"], arguments=_arguments(function.get("arguments"))
        )
    return list(calls.values())


def _arguments(written: object) -> str:
    if not isinstance(written, str):
        return json.dumps(written or {}, ensure_ascii=False)
    if "\\u" in written:  # JSON within JSON has escapes of its own.
        with suppress(ValueError, RecursionError):
            parsed = json.loads(written)
            if (clean := scrub(parsed)) != parsed:
                return json.dumps(clean, ensure_ascii=False)
    return written.strip() or "{}"


def read_usage(body: Json, input_key: str, output_key: str) -> Usage | None:
    """None when the counts are missing or senseless, so that the caller estimates them."""
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        counts = body["usage"]
        details = counts.get(f"{input_key}_details") or {}
        # Gemini bills its thinking as output, but counts it only in the total.
        beyond_input = (counts.get("total_tokens") or 0) - counts[input_key]
        usage = Usage(
            input_tokens=counts[input_key],
            output_tokens=max(counts.get(output_key) or 0, beyond_input),
            cached_tokens=details.get("cached_tokens") or 0,
            cache_write_tokens=details.get("cache_write_tokens") or 0,
        )
        if all(count >= 0 for _, count in usage):
            return usage
    return None
