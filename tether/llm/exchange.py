"""What is said to a model and what it says back, whichever API carries it."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel


class Usage(BaseModel, frozen=True):
    """Cached and cache-write tokens are parts of the input, as reasoning is of the output."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0


class Call(BaseModel, frozen=True):
    id: str
    name: str
    arguments: str  # JSON as the model wrote it, so possibly not JSON at all.


class Reply(BaseModel, frozen=True):
    text: str = ""
    calls: list[Call] = []
    stop: Literal["done", "refused", "exhausted"] = "done"
    usage: Usage | None = None  # Some compatible servers leave it out.
    response_id: str | None = None
    replay: list[dict[str, Any]] = []  # What the provider must be sent back in a tool loop.
    model: str | None = None  # Who wrote it,
    origin: str = ""  # and as which of a lineup's candidates.


@dataclass(frozen=True)
class Photo:
    jpeg: bytes
    most_tokens: int  # Its bytes say nothing of them.

    @property
    def url(self) -> str:
        return f"data:image/jpeg;base64,{base64.b64encode(self.jpeg).decode()}"


@dataclass(frozen=True)
class Said:
    role: Literal["user", "assistant", "system"]
    text: str
    photos: Sequence[Photo] = ()


@dataclass(frozen=True)
class Round:
    """A reply with one result for each of its calls, so neither is ever sent alone."""

    reply: Reply
    results: Sequence[str]
    remark: Said | None = None  # Why a reply that made no call was sent back.


@dataclass(frozen=True)
class Function:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class Request:
    model: str
    instructions: str
    messages: Sequence[Said]
    max_output_tokens: int
    rounds: Sequence[Round] = ()
    functions: Sequence[Function] = ()
    store: bool = False
    previous_response_id: str | None = None
    context: str = ""  # What changes with each turn. It goes late, which keeps the rest cached.

    @property
    def said(self) -> list[Said]:
        """The messages, with the context just before the last."""
        context = [Said("system", self.context)] if self.context else []
        return [*self.messages[:-1], *context, *self.messages[-1:]]
