"""Gathers a Chat Completions stream into the body that the call would have had unstreamed."""

from collections import defaultdict
from typing import Any

from tether.llm.failures import EndedEarly, Failed
from tether.llm.thoughts import Thoughts
from tether.llm.wire import Json

# Servers that put a model's reasoning in one of these want it back during a tool loop.
REASONING_FIELDS = ("reasoning_content", "reasoning")
DETAILS = "reasoning_details"  # OpenRouter's signed reasoning.
SIGNATURE = "extra_content"  # Gemini's.
_TEXT_FIELDS = ("content", "refusal", *REASONING_FIELDS)
_DETAIL_TEXTS = {"reasoning.text": "text", "reasoning.summary": "summary"}


class ChatStream:
    def __init__(self) -> None:
        self.finished = False
        self.has_output = False
        self._texts: dict[str, list[str]] = defaultdict(list)
        self._thoughts = Thoughts()
        self._calls: list[Json] = []
        self._open_calls: dict[int | None, Json] = {}
        self._details: list[Json] = []
        self._signature: Json | None = None
        self._finish: str | None = None
        self._usage: Json | None = None

    def feed(self, event: Json) -> str:
        if event.get("error"):
            raise Failed(event["error"])
        self._usage = event.get("usage") or self._usage
        if not event.get("choices"):
            self.finished = bool(self._finish and self._usage)
            return ""
        choice = event["choices"][0]
        self._finish = choice.get("finish_reason") or self._finish
        delta = choice.get("delta") or {}
        self.has_output |= any(map(delta.get, (*_TEXT_FIELDS, DETAILS, "tool_calls")))
        self._signature = delta.get(SIGNATURE) or self._signature
        for field in _TEXT_FIELDS:
            self._texts[field].append(text_of(delta.get(field)))
        for piece in delta.get("tool_calls") or []:
            self._add_to_call(piece)
        for piece in delta.get(DETAILS) or []:
            self._add_to_details(piece)
        return self._thoughts.drop(self._texts["content"][-1]) + self._texts["refusal"][-1]

    def body(self) -> Json:
        if not self._finish:
            raise EndedEarly
        message: Json = {field: "".join(parts) for field, parts in self._texts.items()}
        message |= {"tool_calls": self._calls, DETAILS: self._details, SIGNATURE: self._signature}
        return {
            "choices": [{"message": message, "finish_reason": self._finish}],
            "usage": self._usage,
        }

    def _add_to_call(self, piece: Json) -> None:
        function = piece.get("function") or {}
        call = self._open_calls.get(piece.get("index"))
        if call is None and not (piece.get("id") or function.get("name")):
            self._signature = piece.get(SIGNATURE) or self._signature
            return
        # Some servers give every call the same index, or none: then a name starts the next one.
        if call is None or (function.get("name") and not _continues(call, piece)):
            call = piece | {"function": {"name": "", "arguments": ""}}
            self._open_calls[piece.get("index")] = call
            self._calls.append(call)
        call[SIGNATURE] = piece.get(SIGNATURE) or call.get(SIGNATURE)
        call["function"]["name"] = function.get("name") or call["function"]["name"]
        arguments = function.get("arguments") or ""
        if isinstance(arguments, str):
            arguments = call["function"]["arguments"] + arguments
        call["function"]["arguments"] = arguments

    def _add_to_details(self, piece: Json) -> None:
        """A signature covers its block's whole text, so the pieces must go back as one."""
        last, field = self._details[-1] if self._details else {}, _DETAIL_TEXTS.get(piece["type"])
        if field and last.get("type") == piece["type"] and not last.get("signature"):
            text = (last.get(field) or "") + (piece.get(field) or "")
            last |= {key: value for key, value in piece.items() if value} | {field: text}
        else:
            self._details.append(piece)


def _continues(call: Json, piece: Json) -> bool:
    return not call["function"]["name"] or bool(call.get("id") and call["id"] == piece.get("id"))


def text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content or [] if part["type"] == "text")
