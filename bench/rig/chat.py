"""A chat client that takes little from the cores that it shares with the measured system.

While a stream lasts it only gathers bytes and notes when the first delta came.
"""

import asyncio
import json
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

import httptools


class WrongAnswer(Exception):
    """Its text names the kind of failure alone, so that failures can be counted by kind."""


@dataclass(frozen=True)
class Answer:
    text: str
    seconds: float
    first_token_seconds: float | None


async def chat(url: str, prompt: str, headers: dict[str, str], *, streamed: bool) -> Answer:
    """One turn on a connection of its own. A stream's deltas must add up to its answer."""
    headers = headers | {"Accept": "text/event-stream" if streamed else "application/json"}
    began = time.perf_counter()
    response = await _send(url, "POST /v1/chat", headers, json.dumps({"prompt": prompt}))
    while response.status == 202:  # The request has waited its longest, and the turn goes on.
        await asyncio.sleep(1)
        response = await _send(
            url, f"GET /v1/turns/{json.loads(response.body)['turn_id']}", headers
        )
    if response.status != 200:
        raise WrongAnswer(f"status {response.status}")
    text = streamed_text(response.body.decode()) if streamed else json.loads(response.body)["text"]
    first_token = response.first_delta and response.first_delta - began
    return Answer(text, response.ended - began, first_token)


async def _send(url: str, request: str, headers: dict[str, str], body: str = "") -> "_Response":
    address, loop = urlsplit(url), asyncio.get_running_loop()
    headers = headers | {
        "Host": address.netloc,
        "Content-Type": "application/json",
        "Content-Length": str(len(body)),
    }
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    transport, response = await loop.create_connection(_Response, address.hostname, address.port)
    try:
        transport.write(f"{request} HTTP/1.1\r\n{head}\r\n{body}".encode())
        await response.over.wait()
    finally:
        transport.close()
    if response.ended is None:
        raise WrongAnswer("the connection broke")
    return response


def streamed_text(stream: str) -> str:
    draft, event = "", ""
    for line in stream.splitlines():
        field, _, value = line.partition(": ")
        if field == "event":
            event = value
            if event == "reset":
                draft = ""
        elif field == "data" and event == "delta":
            draft += json.loads(value)["text"]
        elif field == "data" and event == "done":
            if json.loads(value)["text"] != draft:
                raise WrongAnswer("the deltas did not add up to the answer")
            return draft
    raise WrongAnswer("the stream ended without an answer")


class _Response(asyncio.Protocol):
    """httptools calls the `on_` methods."""

    def __init__(self) -> None:
        self.status = 0
        self.body = bytearray()
        self.first_delta: float | None = None
        self.ended: float | None = None
        self.over = asyncio.Event()
        self._parser = httptools.HttpResponseParser(self)

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def connection_lost(self, error: Exception | None) -> None:
        self.over.set()

    def on_body(self, chunk: bytes) -> None:
        self.body += chunk
        if self.first_delta is None and b"event: delta" in self.body:
            self.first_delta = time.perf_counter()

    def on_message_complete(self) -> None:
        self.status = self._parser.get_status_code()
        self.ended = time.perf_counter()
        self.over.set()
