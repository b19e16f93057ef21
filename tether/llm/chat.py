"""The Chat Completions API."""

import re

from tether.llm.chat_stream import DETAILS, REASONING_FIELDS, SIGNATURE, ChatStream, text_of
from tether.llm.exchange import Call, Reply, Request, Round, Said
from tether.llm.failures import Failed
from tether.llm.schemas import declared
from tether.llm.thoughts import without_thoughts
from tether.llm.wire import Json, read_calls, read_usage

_OPENAI_HOSTS = (".openai.com", ".azure.com")
_OPENAI_MODEL = re.compile(r"(gpt-|o)\d")
_GPT_VERSION = re.compile(r"gpt-(\d)(?:\.(\d+))?\b")
# Gemini refuses a call that it did not sign, such as another model's, unless it carries this.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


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
                *(message for past in request.rounds for message in _replay(past, request.model)),
            ],
            "max_completion_tokens" if renamed else "max_tokens": request.max_output_tokens,
        }
        if request.functions:
            body["tools"] = [
                {"type": "function", "function": declared(f)} for f in request.functions
            ]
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
        finish = choice.get("finish_reason") or ""
        is_filtered = finish.startswith(("content_filter", "refusal"))
        message = (choice.get("message") or {}) if is_filtered else choice["message"]
        text = without_thoughts(text_of(message.get("content")))
        if finish == "error":
            raise Failed(choice.get("error"), usage)
        # A reply that is cut short or refused ends the loop: its calls may be half written.
        if message.get("refusal") or is_filtered:
            return Reply(text=message.get("refusal") or "", stop="refused", usage=usage)
        if finish == "length":
            return Reply(text=text, stop="exhausted", usage=usage)

        written = message.get("tool_calls") or []
        calls = read_calls((call.get("id"), call["function"]) for call in written)
        replay = _assistant(text, calls)
        replay |= {key: message[key] for key in (*REASONING_FIELDS, DETAILS) if message.get(key)}
        signatures = [call.get(SIGNATURE) for call in written]
        if written and not any(signatures):  # One that came apart from the calls is the first's.
            signatures[0] = message.get(SIGNATURE)
        for ours, signature in zip(replay.get("tool_calls", []), signatures, strict=True):
            if signature:
                ours[SIGNATURE] = signature
        return Reply(text=text, calls=calls, usage=usage, replay=[replay])

    def stream(self) -> ChatStream:
        return ChatStream()


def _refuses_tools_with_reasoning(model: str) -> bool:
    version = _GPT_VERSION.match(model)
    return version is not None and (int(version[1]), int(version[2] or 0)) >= (5, 4)


def _content(said: Said) -> str | list[Json]:
    photos = [{"type": "image_url", "image_url": {"url": photo.url}} for photo in said.photos]
    return [{"type": "text", "text": said.text}, *photos] if photos else said.text


def _replay(past: Round, model: str) -> list[Json]:
    reply = past.reply
    is_ours = reply.replay and not any("type" in item for item in reply.replay)
    return [
        *(reply.replay if is_ours else [_adopted(reply, model)]),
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


def _adopted(reply: Reply, model: str) -> Json:
    message = _assistant(reply.text, reply.calls)
    if reply.calls and "gemini" in model:
        message["tool_calls"][0][SIGNATURE] = _UNSIGNED
    return message
