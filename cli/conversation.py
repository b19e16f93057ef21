"""One conversation with Tether, over its event stream."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from uuid import uuid4

from cli.client import Client, Json, Unreachable
from cli.speaker import Speaker

RECONNECTIONS = 5
RECONNECT_SECONDS = 1
UNANSWERED = ("no_answer", "busy", "over_quota", "over_budget")


@dataclass
class Conversation:
    client: Client
    speaker: Speaker
    session_id: str | None = None
    deep: bool = False
    evaluation: bool = False
    draft_instructions: bool = False

    def answer(self, prompt: str) -> Json:
        *_, (_, answer) = self.events(prompt)
        return answer

    def events(self, prompt: str) -> Iterator[tuple[str, Json]]:
        """Names and bodies, ending with `done`. A stream that breaks is resumed."""
        import httpx2

        headers = self.speaker.headers(self.client) | {
            "Accept": "text/event-stream",
            "Idempotency-Key": str(uuid4()),
        }
        body = {
            "prompt": prompt,
            "session_id": self.session_id,
            "capability_mode": "Deep" if self.deep else "Standard",
            "evaluation": self.evaluation,
            "draft_instructions": self.draft_instructions,
        }
        opened = self.client.stream("POST", "/v1/chat", headers=headers, json=body)
        turn_id, failures = None, 0
        while failures <= RECONNECTIONS:
            try:
                with opened as response:
                    for event in httpx2.EventSource(response, max_event_size=None):
                        data = json.loads(event.data)
                        if event.event == "turn":
                            turn_id, self.session_id = data["turn_id"], data["session_id"]
                            failures = 0
                        if event.id:
                            headers["Last-Event-ID"] = event.id
                        if event.event == "done":
                            yield "done", self._with_cost(data)
                            return
                        yield event.event, data
            except Unreachable:
                if turn_id is None:
                    raise
            if turn_id is None:
                break
            failures += 1
            time.sleep(RECONNECT_SECONDS)
            opened = self.client.stream(
                "GET", f"/v1/turns/{turn_id}", headers=headers, params=self.proof
            )
        raise Unreachable(f"{self.client.url} went away before it answered.")

    def _with_cost(self, answer: Json) -> Json:
        """A secret key is told no cost while it speaks for a guest, so it asks again as itself."""
        is_secret_key = "route" in answer["meta"]["explain"]
        if "usage" in answer["meta"] or not is_secret_key:
            return answer
        whole: Json = self.client.request("GET", f"/v1/turns/{answer['turn_id']}")
        return whole

    @property
    def proof(self) -> dict[str, str]:
        """The query with which a visitor shows that something is theirs."""
        is_needed = self.speaker.kind == "visitor"
        return {"session_id": self.session_id} if is_needed and self.session_id else {}
