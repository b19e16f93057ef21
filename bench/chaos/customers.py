"""A customer on an errand, who tries again through every outage as a good client would."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

import httpx2

from bench.chaos.script import APPROVALS, PROMPTS, Errand, Message
from bench.rig.deployment import Tenant

T = TypeVar("T")

PATIENCE_SECONDS = 240  # For a whole errand. What has no answer by then is lost.
PAUSE_SECONDS = 0.5
HEADERS = {
    "wait": {},
    "stream": {"Accept": "text/event-stream"},
    "async": {"Prefer": "respond-async"},
}


class Customer:
    def __init__(self, http: httpx2.AsyncClient, tenant: Tenant, errand: Errand) -> None:
        self._http = http
        self._headers = tenant.customer(str(errand.order))
        self._errand = errand

    async def run(self) -> None:
        errand = self._errand
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                answer = await self._say(PROMPTS[errand.tool].format(errand.order))
                for action in answer["actions"]:
                    errand.action_id = action["id"]
                    await self._decide()
        except TimeoutError:
            errand.surprises.append(f"gave up after {PATIENCE_SECONDS} s")

    async def look_back(self) -> None:
        """Reads every answer and the action again, once the faults are over."""
        for message in self._errand.messages:
            for turn_id in message.turn_ids:
                message.reread = await self._request("GET", f"/v1/turns/{turn_id}")
        if action_id := self._errand.action_id:
            action = await self._request("GET", f"/v1/actions/{action_id}")
            self._errand.status = action and action["status"]

    async def _decide(self) -> None:
        errand = self._errand
        errand.is_approved = errand.decision in APPROVALS
        if errand.decision in ("yes", "no"):
            await self._say(errand.decision)
        elif errand.decision in ("confirm", "reject"):
            path = f"/v1/actions/{errand.action_id}/{errand.decision}"
            for _ in range(1 + errand.resends):
                await _persist(lambda: self._request("POST", path))

    async def _say(self, prompt: str) -> dict[str, Any]:
        message = Message(prompt, self._errand.delivery)
        self._errand.messages.append(message)
        # Once a turn is accepted it is only watched, since sending it again would restart it.
        message.answer = await _persist(
            lambda: self._watch(message) if message.turn_ids else self._send(message)
        )
        if self._errand.resends and message.outcome != "busy":  # That one frees its key.
            await _persist(lambda: self._send(message, "wait"))
        return message.answer

    async def _send(self, message: Message, delivery: str | None = None) -> dict[str, Any] | None:
        message.sendings += 1
        session = f"order-{self._errand.order}"
        headers = HEADERS[delivery or message.delivery] | {"Idempotency-Key": message.prompt}
        body = {"prompt": message.prompt, "session_id": session}
        return await self._answer(message, "POST", "/v1/chat", headers, body)

    async def _watch(self, message: Message) -> dict[str, Any] | None:
        path = f"/v1/turns/{min(message.turn_ids)}"
        return await self._answer(message, "GET", path, HEADERS[message.delivery], None)

    async def _answer(
        self, message: Message, method: str, path: str, headers: dict[str, str], body: object
    ) -> dict[str, Any] | None:
        def note(said: dict[str, Any]) -> dict[str, Any] | None:
            if said.get("turn_id"):
                message.turn_ids.add(said["turn_id"])
            return said if "meta" in said else None

        headers = self._headers | headers
        async with self._http.stream(method, path, headers=headers, json=body) as response:
            if "event-stream" not in response.headers["content-type"]:
                await response.aread()
                return note(self._body(response) or {})
            answer = None
            async for event in httpx2.EventSource(response):
                answer = note(json.loads(event.data))
            return answer

    async def _request(self, method: str, path: str) -> dict[str, Any] | None:
        return self._body(await self._http.request(method, path, headers=self._headers))

    def _body(self, response: httpx2.Response) -> dict[str, Any] | None:
        """An outage may show as a 503, and as no other status."""
        if response.is_success or (response.status_code == 503 and "meta" in response.json()):
            return response.json()
        if response.status_code != 503:
            request = f"{response.request.method} {response.request.url.path}"
            self._errand.surprises.append(f"{request}: {response.status_code} {response.text}")
        return None


async def _persist(attempt: Callable[[], Awaitable[T | None]]) -> T:
    while True:
        with suppress(httpx2.TransportError):
            if found := await attempt():
                return found
        await asyncio.sleep(PAUSE_SECONDS)
