"""The model's part in a workload, played cheaply, with a record of what was bought."""

import asyncio
import json
import re
import time
from dataclasses import dataclass

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from bench.rig.response_events import writes
from bench.rig.workloads import INSTANT, Workload
from tests.peers import dialects
from tests.peers.provider import ModelRequest, Step, call, say

INPUT_TOKENS = 100
ASKING_TOKENS = 10


@dataclass
class Record:
    """A call is billed in full once it has arrived, even if its caller hangs up."""

    calls: int = 0
    in_flight: int = 0
    most_in_flight: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


def next_step(request: ModelRequest, workload: Workload = INSTANT) -> Step:
    if results := request.tool_results:
        text = workload.reply([json.loads(result)["status"] for result in results])
        return say(text, usage=(INPUT_TOKENS, len(text.split())))
    calls = [(name, {"order_id": str(_order(request))}) for name in workload.tool_names()]
    return call(*calls, usage=(INPUT_TOKENS, ASKING_TOKENS))


def _order(request: ModelRequest) -> int:
    return int(re.findall(r"\d+", request.prompt)[-1])


class Provider:
    def __init__(self, workload: Workload = INSTANT) -> None:
        self.play(workload)

    def play(self, workload: Workload) -> None:
        """Begins a new record."""
        self._workload = workload
        self.record = Record()

    def respond(self, request: ModelRequest) -> Response:
        workload, step = self._workload, next_step(request, self._workload)
        self.record.calls += 1
        self.record.input_tokens += step.tokens["input_tokens"]
        self.record.output_tokens += step.tokens["output_tokens"]
        replying = workload.seconds_to_reply(_order(request))
        seconds = workload.asking_seconds if step.calls else replying
        body = dialects.response(request, step)
        if request.get("stream"):
            return _Paced(writes(body), seconds, "text/event-stream", self.record)
        return _Paced([json.dumps(body).encode()], seconds, "application/json", self.record)


class _Paced(Response):
    """Spreads its writes evenly, and ends after `seconds`. Each is due by the clock, so that a
    late one does not delay the rest."""

    def __init__(self, parts: list[bytes], seconds: float, media_type: str, record: Record) -> None:
        super().__init__(media_type=media_type)
        del self.headers["content-length"]
        self._parts = parts
        self._seconds = seconds
        self._record = record

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        record = self._record
        record.in_flight += 1
        record.most_in_flight = max(record.most_in_flight, record.in_flight)
        writing, hung_up = asyncio.create_task(self._write(send)), asyncio.ensure_future(receive())
        try:
            await asyncio.wait([writing, hung_up], return_when=asyncio.FIRST_COMPLETED)
        finally:
            record.in_flight -= 1
            writing.cancel()
            hung_up.cancel()

    async def _write(self, send: Send) -> None:
        began, total = time.monotonic(), len(self._parts)
        for number, part in enumerate(self._parts, 1):
            if (wait := began + self._seconds * number / total - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            if number == 1:
                await send(
                    {"type": "http.response.start", "status": 200, "headers": self.raw_headers}
                )
            await send({"type": "http.response.body", "body": part, "more_body": number < total})
