"""The Chat Completions API."""

import re
from collections import defaultdict
from typing import Any

from tether.llm.exchange import Call, Reply, Request, Round, Said
from tether.llm.failures import EndedEarly, Failed
from tether.llm.wire import Json, read_calls, read_usage

_OPENAI_HOSTS = (".openai.com", ".azure.com")
_OPENAI_MODEL = re.compile(r"(gpt-|o)\d")
_GPT_VERSION = re.compile(r"gpt-(\d)(?:\.(\d+))?\b")
# Servers that put a model's reasoning in one of these want it back during a tool loop.
_REASONING_FIELDS = ("reasoning_content", "reasoning")
_TEXT_FIELDS = ("content", "refusal", *_REASONING_FIELDS)


class Chat:
    path = "/chat/completions"

    def __init__(self, host: str) -> None:
        self._is_openai = host.endswith(_OPENAI_HOSTS)

    def write(self, request: Request, *, stream: bool) -> Json:
        if request.previous_response_id:
            raise Failed({"code": "previous_response_not_found"})  # This API keeps no threads.
        # OpenAI's reasoning models refuse the old name. Ollama would ignore the new one.
        renamed = self._is_openai or _OPENAI_MODEL.match(request.model)
        body: Json = {
            "model": request.model,
            "messages": [
                {"role": "system", "content": request.instructions},
                *({"role": said.role, "content": _content(said)} for said in request.said),
                *(message for past in request.rounds for message in _replay(past)),
            ],
            "max_completion_tokens" if renamed else "max_tokens": request.max_output_tokens,
        }
        if request.functions:
            body["tools"] = [{"type": "function", "function": vars(f)} for f in request.functions]
            if _refuses_tools_with_reasoning(request.model):
                body["reasoning_effort"] = "none"
        if stream:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        return body

    def read(self, request: Request, body: Json) -> Reply:
        usage = read_usage(body, "prompt_tokens", "completion_tokens")
        if body.get("error"):
            raise Failed(body["error"], usage)
        choice = body["choices"][0]
        message, finish = choice["message"], choice.get("finish_reason")
        text = _text(message.get("content"))
        if finish == "error":
            raise Failed(choice.get("error"), usage)
        # A reply that is cut short or refused ends the loop: its calls may be half written.
        if message.get("refusal") or finish == "content_filter":
            return Reply(text=message.get("refusal") or "", stop="refused", usage=usage)
        if finish == "length":
            return Reply(text=text, stop="exhausted", usage=usage)

        written = message.get("tool_calls") or []
        calls = read_calls((call.get("id"), call["function"]) for call in written)
        replay = _assistant(text, calls)
        replay |= {field: message[field] for field in _REASONING_FIELDS if message.get(field)}
        for ours, theirs in zip(replay.get("tool_calls", []), written, strict=True):
            if signature := theirs.get("extra_content"):  # Gemini's signed reasoning.
                ours["extra_content"] = signature
        return Reply(text=text, calls=calls, usage=usage, replay=[replay])

    def stream(self) -> "_Stream":
        return _Stream()


class _Stream:
    def __init__(self) -> None:
        self.finished = False
        self.has_output = False
        self._texts: dict[str, list[str]] = defaultdict(list)
        self._calls: list[Json] = []
        self._open_calls: dict[int | None, Json] = {}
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
        self.has_output = self.has_output or any(map(delta.get, (*_TEXT_FIELDS, "tool_calls")))
        for field in _TEXT_FIELDS:
            self._texts[field].append(_text(delta.get(field)))
        for piece in delta.get("tool_calls") or []:
            self._add_to_call(piece)
        return self._texts["content"][-1] + self._texts["refusal"][-1]

    def body(self) -> Json:
        if not self._finish:
            raise EndedEarly
        message = {field: "".join(parts) for field, parts in self._texts.items()}
        choice = {"message": message | {"tool_calls": self._calls}, "finish_reason": self._finish}
        return {"choices": [choice], "usage": self._usage}

    def _add_to_call(self, piece: Json) -> None:
        function = piece.get("function") or {}
        call = self._open_calls.get(piece.get("index"))
        # Some servers give every call the same index, or none: then a name starts the next one.
        if call is None or (function.get("name") and not _continues(call, piece)):
            call = piece | {"function": {"name": "", "arguments": ""}}
            self._open_calls[piece.get("index")] = call
            self._calls.append(call)
        call["function"]["name"] = function.get("name") or call["function"]["name"]
        arguments = function.get("arguments") or ""
        if isinstance(arguments, str):
            arguments = call["function"]["arguments"] + arguments
        call["function"]["arguments"] = arguments


def _continues(call: Json, piece: Json) -> bool:
    return not call["function"]["name"] or bool(call.get("id") and call["id"] == piece.get("id"))


def _refuses_tools_with_reasoning(model: str) -> bool:
    version = _GPT_VERSION.match(model)
    return version is not None and (int(version[1]), int(version[2] or 0)) >= (5, 4)


def _content(said: Said) -> str | list[Json]:
    photos = [{"type": "image_url", "image_url": {"url": photo.url}} for photo in said.photos]
    return [{"type": "text", "text": said.text}, *photos] if photos else said.text


def _replay(past: Round) -> list[Json]:
    reply = past.reply
    is_ours = reply.replay and not any("type" in item for item in reply.replay)
    return [
        *(reply.replay if is_ours else [_assistant(reply.text, reply.calls)]),
        *(
            {"role": "tool", "tool_call_id": call.id, "content": result}
            for call, result in zip(reply.calls, past.results, strict=True)
        ),
        *([{"role": past.remark.role, "content": past.remark.text}] if past.remark else []),
    ]


def _assistant(text: str, calls: list[Call]) -> Json:
    message: Json = {"role": "assistant", "content": text}
    if calls:
        message["content"] = text or None
        message["tool_calls"] = [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
            for c in calls
        ]
    return message


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content or [] if part["type"] == "text")
