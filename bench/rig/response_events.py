"""A response as the Responses API streams it, with every field that a typed SDK reads."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import Any

Json = dict[str, Any]

# Every reply's message has this id, so that a token's event is encoded once for all replies.
MESSAGE_ID = "msg_bench"


def writes(response: Json) -> list[bytes]:
    """One for each token of text, with the events that precede it, and one for the ending."""
    numbers, done, waiting = count(), [], b""
    for kind, fields in _events(response):
        if kind == "output_text.delta":
            done.append(waiting + _token(next(numbers), **fields))
            waiting = b""
        else:
            waiting += _encode(next(numbers), kind, fields)
    return [*done, waiting]


def _events(response: Json) -> Iterator[tuple[str, Json]]:
    yield "created", {"response": response | {"status": "in_progress", "output": [], "usage": None}}
    for index, item in enumerate(response["output"]):
        if item["type"] == "message":
            item["id"] = MESSAGE_ID
        place = {"output_index": index, "item_id": item["id"]}
        blank = {key: type(item[key])() for key in ("content", "arguments") if key in item}
        yield "output_item.added", {"output_index": index, "item": item | blank}
        for part in item.get("content", []):
            yield from _text_events(part, place | {"content_index": 0})
        if arguments := item.get("arguments"):
            yield "function_call_arguments.delta", place | {"delta": arguments}
            whole = {"name": item["name"], "arguments": arguments}
            yield "function_call_arguments.done", place | whole
        yield "output_item.done", {"output_index": index, "item": item}
    yield "completed", {"response": response}


def _text_events(part: Json, place: Json) -> Iterator[tuple[str, Json]]:
    yield "content_part.added", place | {"part": part | {"text": ""}}
    for word in re.findall(r"\s*\S+", part["text"]):
        yield "output_text.delta", place | {"delta": word}
    yield "output_text.done", place | {"text": part["text"], "logprobs": []}
    yield "content_part.done", place | {"part": part}


@lru_cache(maxsize=4096)
def _token(number: int, **fields: object) -> bytes:
    return _encode(number, "output_text.delta", fields | {"logprobs": []})


def _encode(number: int, kind: str, fields: Json) -> bytes:
    event = {"type": f"response.{kind}", "sequence_number": number, **fields}
    return f"event: response.{kind}\ndata: {json.dumps(event)}\n\n".encode()
