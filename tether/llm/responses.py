"""The Responses API."""

from tether.llm.exchange import Reply, Request, Round, Said
from tether.llm.failures import EndedEarly, Failed
from tether.llm.schemas import declared
from tether.llm.thoughts import Thoughts, without_thoughts
from tether.llm.wire import Json, read_calls, read_usage

_ENCRYPTED = "encrypted_content"


class Responses:
    path = "/responses"

    def write(self, request: Request, *, stream: bool) -> Json:
        body: Json = {
            "model": request.model,
            "instructions": request.instructions,
            "input": _input(request),
            "max_output_tokens": request.max_output_tokens,
            "store": request.store,  # The API's default is true.
        }
        if request.functions:
            # Tenants' schemas seldom meet the strict rules, and Tether validates arguments itself.
            body["tools"] = [
                {"type": "function", **declared(function), "strict": False}
                for function in request.functions
            ]
        if not request.store:  # Azure gives the reasoning to replay only when asked.
            body["include"] = ["reasoning.encrypted_content"]
        if request.previous_response_id:
            body["previous_response_id"] = request.previous_response_id
        if stream:
            body["stream"] = True
        return body

    def read(self, request: Request, body: Json) -> Reply:
        usage = read_usage(body, "input_tokens", "output_tokens")
        if body.get("error") or body.get("status") in ("failed", "cancelled"):
            raise Failed(body.get("error"), usage)
        items = body["output"]
        text = without_thoughts(_said(items, "output_text", "text"))
        refusal = _said(items, "refusal", "refusal")
        # A reply that is cut short or refused ends the loop: its calls may be half written.
        if refusal or (body.get("incomplete_details") or {}).get("reason") == "content_filter":
            return Reply(text=refusal, stop="refused", usage=usage)
        if body.get("status") == "incomplete":
            return Reply(text=text, stop="exhausted", usage=usage)

        call_items = [item for item in items if item["type"] == "function_call"]
        calls = read_calls((item.get("call_id"), item) for item in call_items)
        for item, call in zip(call_items, calls, strict=True):
            item.update(call_id=call.id, arguments=call.arguments)
        return Reply(
            text=text,
            calls=calls,
            usage=usage,
            response_id=body.get("id") if request.store else None,
            replay=_replayable(items, request),
        )

    def stream(self) -> "_Stream":
        return _Stream()


class _Stream:
    def __init__(self) -> None:
        self.finished = False
        self.has_output = False
        self._response: Json = {}
        self._items: list[Json] = []
        self._in_commentary = False
        self._has_spoken = False
        self._gap = ""
        self._thoughts = Thoughts()

    def feed(self, event: Json) -> str:
        self.has_output |= "delta" in event or "item" in event
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                if not self._in_commentary:
                    text: str = self._gap + event["delta"]
                    self._has_spoken, self._gap = True, ""
                    return self._thoughts.drop(text)
            case "response.output_item.added":
                self._in_commentary = event["item"].get("phase") == "commentary"
                self._gap = "\n\n" if self._has_spoken else ""
            case "response.output_item.done":
                self._items.append(event["item"])
            case "response.completed" | "response.incomplete" | "response.failed" as name:
                self._response = event["response"] | {"status": name.removeprefix("response.")}
                self.finished = True
            case name if name == "error" or event.get("error"):
                raise Failed(event.get("error") or event)
        return ""

    def body(self) -> Json:
        if not self.finished:
            raise EndedEarly
        # An item that was cut short never finishes, and is only listed. Encrypted reasoning
        # comes with the finished item from OpenAI, and from Azure may come only in the list.
        listed = self._response.get("output") or []
        items = listed if len(listed) > len(self._items) else self._items
        secrets = {i.get("id"): i[_ENCRYPTED] for i in listed + self._items if i.get(_ENCRYPTED)}
        return self._response | {
            "output": [
                item | {_ENCRYPTED: secrets.get(item.get("id"))} if _is_reasoning(item) else item
                for item in items
            ]
        }


def _is_reasoning(item: Json) -> bool:
    return bool(item["type"] == "reasoning")


def _replayable(items: list[Json], request: Request) -> list[Json]:
    """Reasoning that is neither stored nor given is refused, and so are the ids tied to it."""
    kept = [
        item
        for item in items
        if not _is_reasoning(item) or request.store or item.get(_ENCRYPTED) or item.get("content")
    ]
    left_out = "id" if len(kept) < len(items) else None
    return [{k: v for k, v in item.items() if v is not None and k != left_out} for item in kept]


def _input(request: Request) -> list[Json]:
    messages = [{"role": said.role, "content": _content(said)} for said in request.said]
    if request.previous_response_id:
        return [*(_results(request.rounds[-1]) if request.rounds else []), *messages]
    return messages + [item for past in request.rounds for item in _replay(past) + _results(past)]


def _content(said: Said) -> str | list[Json]:
    photos = [{"type": "input_image", "image_url": p.url, "detail": "auto"} for p in said.photos]
    return [{"type": "input_text", "text": said.text}, *photos] if photos else said.text


def _replay(past: Round) -> list[Json]:
    reply = past.reply
    if reply.replay and all("type" in item for item in reply.replay):
        return reply.replay
    said: list[Json] = [{"role": "assistant", "content": reply.text}] if reply.text else []
    return said + [
        {"type": "function_call", "call_id": c.id, "name": c.name, "arguments": c.arguments}
        for c in reply.calls
    ]


def _results(past: Round) -> list[Json]:
    if past.remark:
        return [{"role": past.remark.role, "content": past.remark.text}]
    return [
        {"type": "function_call_output", "call_id": call.id, "output": result}
        for call, result in zip(past.reply.calls, past.results, strict=True)
    ]


def _said(items: list[Json], kind: str, field: str) -> str:
    messages = (
        "".join(part[field] for part in item.get("content") or [] if part["type"] == kind)
        for item in items
        if item["type"] == "message" and item.get("phase") != "commentary"
    )
    return "\n\n".join(filter(None, messages))
