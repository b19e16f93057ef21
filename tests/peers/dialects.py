"""The played provider's two APIs: what each refuses, and how each words a step."""

import json
import re
from uuid import uuid4

USER_PARTS = {"responses": ("input_text", "input_image"), "chat": ("text", "image_url")}


def objection(request, open_calls):
    """Why OpenAI would answer 400, if it would. `open_calls` are the previous response's."""
    if not all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in request.function_names):
        return "Invalid tool name."
    if request.api == "chat" and request.get("tools") == []:
        return "`tools` may not be an empty array."
    if request.api == "responses" and request.get("max_output_tokens", 16) < 16:
        return "`max_output_tokens` must be at least 16."
    if not request.entries:
        return "The input may not be empty."
    waiting = list(open_calls)
    for entry in request.entries:
        kind = entry.get("type") or entry.get("role")
        parts = entry["content"] if kind == "user" and isinstance(entry["content"], list) else []
        if any(part["type"] not in USER_PARTS[request.api] for part in parts):
            return "Invalid type of content."
        if kind in ("function_call_output", "tool"):
            answered = entry.get("call_id") or entry.get("tool_call_id")
            if answered not in waiting:
                return "No tool call found for a tool's output."
            waiting.remove(answered)
        elif kind == "function_call":
            waiting.append(entry["call_id"])
        elif request.api == "chat" and waiting:
            break
        elif kind == "reasoning" and not (request.get("store") or entry.get("encrypted_content")):
            return "A reasoning item that was not stored needs its encrypted content."
        waiting += [call["id"] for call in entry.get("tool_calls", [])]
    return "No tool output found for a function call." if waiting else None


def is_ending(event):
    if "choices" in event:
        return bool(event["choices"][0]["finish_reason"])
    return event["type"] == "response.completed"


def response(request, step):
    output = [{"type": "reasoning", "id": _id("rs"), "summary": [], "encrypted_content": _id("x")}]
    if step.commentary:
        output.append(_message("commentary", {"type": "output_text", "text": step.commentary}))
    if step.stop == "refused":
        output.append(_message("final_answer", {"type": "refusal", "refusal": step.text}))
    elif step.text:
        output.append(_message("final_answer", {"type": "output_text", "text": step.text}))
    output += [
        {"type": "function_call", "id": _id("fc"), "call_id": _id("call"), **function}
        for function in _functions(step)
    ]
    exhausted = step.stop == "exhausted"
    return {
        "id": _id("resp"),
        "object": "response",
        "created_at": 0,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "model": request["model"],
        "status": "incomplete" if exhausted else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if exhausted else None,
        "error": None,
        "output": output,
        "usage": _usage(step, "input_tokens", "output_tokens"),
    }


def response_events(body):
    begun = body | {"status": "in_progress", "output": [], "usage": None}
    yield {"type": "response.created", "response": begun}
    for index, item in enumerate(body["output"]):
        place = {"output_index": index}
        empty = {k: v for k, v in item.items() if k not in ("content", "encrypted_content")}
        yield {"type": "response.output_item.added", "item": empty, **place}
        for part in item.get("content", []):
            for word in _words(part.get("text") or part["refusal"]):
                yield {"type": f"response.{part['type']}.delta", "delta": word, **place}
        for word in _words(item.get("arguments", "")):
            yield {"type": "response.function_call_arguments.delta", "delta": word, **place}
        yield {"type": "response.output_item.done", "item": item, **place}
    yield {"type": f"response.{body['status']}", "response": body}


def completion(request, step):
    message = {"role": "assistant", "content": None, "refusal": None}
    message["refusal" if step.stop == "refused" else "content"] = step.text or None
    if step.calls:
        message["tool_calls"] = [
            {"id": _id("call"), "type": "function", "function": function}
            for function in _functions(step)
        ]
    finish = "length" if step.stop == "exhausted" else "tool_calls" if step.calls else "stop"
    return {
        "id": _id("chatcmpl"),
        "object": "chat.completion",
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": _usage(step, "prompt_tokens", "completion_tokens"),
    }


def completion_events(request, body):
    (choice,) = body["choices"]
    head = {"id": body["id"], "object": "chat.completion.chunk", "model": body["model"]}

    def chunk(delta, finish=None):
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    yield chunk({"role": "assistant", "content": ""})
    for field in ("content", "refusal"):
        for word in _words(choice["message"][field] or ""):
            yield chunk({field: word})
    for index, call in enumerate(choice["message"].get("tool_calls", [])):
        named = call | {"index": index, "function": call["function"] | {"arguments": ""}}
        yield chunk({"tool_calls": [named]})
        for word in _words(call["function"]["arguments"]):
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": word}}]})
    yield chunk({}, choice["finish_reason"])
    if request.get("stream_options", {}).get("include_usage") and body["usage"]:
        yield head | {"choices": [], "usage": body["usage"]}
    yield "[DONE]"


def _id(prefix):
    return f"{prefix}_{uuid4().hex}"


def _words(text):
    return re.findall(r"\S+\s*|\s+", text)


def _message(phase, part):
    message = {"type": "message", "id": _id("msg"), "role": "assistant", "status": "completed"}
    return message | {"phase": phase, "content": [part | {"annotations": []}]}


def _functions(step):
    return [
        {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)}
        for name, given in step.calls
    ]


def _usage(step, input_key, output_key):
    if (tokens := step.tokens) is None:
        return None
    return {
        input_key: tokens["input_tokens"],
        output_key: tokens["output_tokens"],
        "total_tokens": tokens["input_tokens"] + tokens["output_tokens"],
        f"{output_key}_details": {"reasoning_tokens": 0},
        f"{input_key}_details": {
            name: tokens.get(name, 0) for name in ("cached_tokens", "cache_write_tokens")
        },
    }
