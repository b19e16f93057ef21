"""How each provider departs from OpenAI, by its own docs and its users' reports.

Set `provider.vendor` to one of these, and the played provider answers as it would.
"""

import json
from dataclasses import replace

from starlette.responses import JSONResponse

from tests.peers import dialects

THOUGHT = "Let me work this out."
SIGNATURE = "c2lnbmVk"


def error(status, message, **fields):
    return JSONResponse({"error": {"message": message, **fields}}, status)


class OpenAI:
    api, path = "responses", "/v1"
    no_credit = error(429, "You exceeded your quota.", type="insufficient_quota")
    bad_key = error(401, "Incorrect API key provided.", code="invalid_api_key")
    against_policy = JSONResponse({"status": "failed", "error": {"code": "bio_policy"}})

    def refusal(self, request):
        """The answer to a request that it would not take."""
        schemas = [tool.get("function", tool)["parameters"] for tool in request.get("tools", [])]
        if not all(map(is_taken, schemas)):
            return error(400, "Invalid schema for function.", code="invalid_function_parameters")
        return None

    def body(self, request, step):
        return (dialects.completion if request.api == "chat" else dialects.response)(request, step)

    def events(self, request, body):
        if request.api == "chat":
            return list(dialects.completion_events(request, body))
        return list(dialects.response_events(body))


def is_taken(schema):
    is_plain = not schema.keys() & {"anyOf", "oneOf", "allOf", "enum", "not"}
    return is_plain and "properties" in schema and _arrays_have_items(schema)


def _arrays_have_items(node):
    if isinstance(node, list):
        return all(map(_arrays_have_items, node))
    if not isinstance(node, dict):
        return True
    if node.get("type") in ("array", ["array", "null"]) and not isinstance(node.get("items"), dict):
        return False
    return _arrays_have_items(list(node.values()))


def _calling_messages(request):
    return [entry for entry in request.entries if entry.get("tool_calls")]


def _chunk(**delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}


def _before_the_end(events, *more):
    end = next(place for place, event in enumerate(events) if dialects.is_ending(event))
    return [*events[:end], *more, *events[end:]]


class Azure(OpenAI):
    """Reasoning is encrypted only on request, and only in the last event."""

    path, no_credit = "/openai/v1", None
    bad_key = error(401, "Access denied due to invalid subscription key.", code="401")
    against_policy = error(400, "The response was filtered.", code="content_filter")

    def body(self, request, step):
        body = super().body(request, step)
        if "reasoning.encrypted_content" not in request.get("include", []):
            del body["output"][0]["encrypted_content"]
        return body

    def events(self, request, body):
        return [
            event | {"item": {k: v for k, v in event["item"].items() if k != "encrypted_content"}}
            if "item" in event
            else event
            for event in super().events(request, body)
        ]


class Anthropic(OpenAI):
    """Its layer for OpenAI's clients, which passes on its own API's errors."""

    api = "chat"
    no_credit = error(
        400, "Your credit balance is too low to access the API.", type="invalid_request_error"
    )
    bad_key = error(401, "Invalid Anthropic API Key", type="invalid_request_error")
    against_policy = None

    def body(self, request, step):
        body = super().body(request, step)
        body["usage"] |= {"prompt_tokens_details": None, "completion_tokens_details": None}
        return body


class Gemini(OpenAI):
    """It signs calls, counts thinking only in the total, and puts its errors in a list."""

    api, path, no_credit, against_policy = "chat", "/v1beta/openai", None, None
    bad_key = JSONResponse([{"error": {"code": 400, "message": "API key not valid."}}], 400)

    def refusal(self, request):
        if not all("extra_content" in m["tool_calls"][0] for m in _calling_messages(request)):
            unsigned = {"code": 400, "message": "Function call is missing a thought_signature."}
            return JSONResponse([{"error": unsigned}], 400)
        return super().refusal(request)

    def body(self, request, step):
        body = super().body(request, step)
        body["usage"]["completion_tokens"] //= 2
        for call in body["choices"][0]["message"].get("tool_calls", [])[:1]:
            call["extra_content"] = {"google": {"thought_signature": SIGNATURE}}
        return body

    def events(self, request, body):
        calls = body["choices"][0]["message"].get("tool_calls", [])
        signatures = [
            _chunk(tool_calls=[{"extra_content": c.pop("extra_content")}]) for c in calls[:1]
        ]
        return _before_the_end(super().events(request, body), *signatures)


class OpenRouter(OpenAI):
    """Signed reasoning streams in pieces, and must come back whole."""

    api, path = "chat", "/api/v1"
    no_credit = JSONResponse({"error": {"code": 402, "message": "Insufficient credits."}})
    bad_key = error(401, "No auth credentials found", code=401)
    against_policy = error(403, "It requires moderation. Your input was flagged.", code=403)
    block = {"type": "reasoning.text", "index": 0}
    details = [block | {"text": THOUGHT, "signature": SIGNATURE}]

    def refusal(self, request):
        if any(m.get("reasoning_details") != self.details for m in _calling_messages(request)):
            return error(400, "Invalid `signature` in `thinking` block", code=400)
        return super().refusal(request)

    def body(self, request, step):
        body = super().body(request, step)
        body["choices"][0]["message"]["reasoning_details"] = self.details
        return body

    def events(self, request, body):
        pieces = [{"text": THOUGHT[:3]}, {"text": THOUGHT[3:]}, {"signature": SIGNATURE}]
        thinking = [_chunk(reasoning_details=[self.block | piece]) for piece in pieces]
        return thinking + super().events(request, body)


class Vllm(OpenAI):
    """With a small window, and no reasoning parser, so that thoughts stay in the text."""

    api, no_credit, against_policy, window = "chat", None, None, 8_192
    bad_key = JSONResponse({"error": "Unauthorized"}, 401)

    def refusal(self, request):
        prompt = json.dumps([request.entries, request.get("tools")], ensure_ascii=False)
        if len(prompt.encode()) // 3 + request.max_output_tokens > self.window:
            message = f"This model's maximum context length is {self.window} tokens."
            return error(400, message, type="BadRequestError", code=400)
        return None

    def body(self, request, step):
        thinking = replace(step, text=f"<think>\n{THOUGHT}\n</think>\n\n{step.text}")
        return super().body(request, thinking)


class Ollama(OpenAI):
    """It knows only `max_tokens`, sends each call whole, and has a field for reasoning."""

    api, no_credit, bad_key, against_policy = "chat", None, None, None

    def refusal(self, request):
        return None if "max_tokens" in request else error(500, "The reply never ended.")

    def body(self, request, step):
        body = super().body(request, step)
        body["choices"][0]["message"]["reasoning"] = THOUGHT
        return body

    def events(self, request, body):
        calls = body["choices"][0]["message"].pop("tool_calls", [])
        whole = [_chunk(tool_calls=[call | {"index": 0}]) for call in calls]
        return [_chunk(reasoning=THOUGHT), *_before_the_end(super().events(request, body), *whole)]


VENDORS = [OpenAI(), Azure(), Anthropic(), Gemini(), OpenRouter(), Vllm(), Ollama()]
