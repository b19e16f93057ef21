"""The measured turn, and the provider and host that play it in a process of their own.

The model asks for both tools at once, then answers with what they returned. Only the host can
supply those words, so the right answer proves that both tools ran for that very order.
"""

import asyncio
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
import uvloop

from bench.rig.processes import process
from cli.stack.files import write_private
from tests.peers.host import played_host
from tests.peers.provider import ModelRequest, Step, call, played_provider, say
from tests.peers.server import Received

MODEL = "bench-model"
TOOLS = {"get_order": "packed", "get_shipment": "shipped"}


def question(order: int) -> str:
    return f"Where is my order {order}?"


def right_answer(order: int) -> str:
    return _answer([f"{status} {order}" for status in TOOLS.values()])


def _answer(statuses: list[str]) -> str:
    return f"Your order: {', '.join(sorted(statuses))}."


def next_step(request: ModelRequest, **options: float) -> Step:
    if results := request.tool_results:
        return say(_answer([json.loads(result)["status"] for result in results]), **options)
    arguments = {"order_id": re.findall(r"\d+", request.prompt)[-1]}
    return call(*((tool, arguments) for tool in TOOLS), **options)


def tool_result(request: Received) -> dict[str, str]:
    return {"status": f"{TOOLS[request.path[1:]]} {request.json['arguments']['order_id']}"}


@dataclass(frozen=True)
class StandIns:
    provider_url: str
    host_url: str
    pid: int

    def delay_model(self, seconds: float) -> None:
        httpx2.post(f"{self.host_url}/delay", json=seconds, trust_env=False).raise_for_status()


@contextmanager
def stand_ins(folder: Path) -> Iterator[StandIns]:
    addresses = folder / "stand-ins.urls"
    command = [sys.executable, "-m", __name__, addresses]
    with process(folder / "stand-ins.log", command, addresses.exists) as server:
        yield StandIns(*addresses.read_text().split(), server.pid)


async def _serve(addresses: Path) -> None:
    async with played_provider() as provider, played_host() as host:

        def delay(request: Received) -> dict[str, str]:
            provider.respond = lambda asked: next_step(asked, delay=request.json)
            return {}

        provider.respond = next_step
        host.on("/delay", delay)
        for tool in TOOLS:
            host.on(f"/{tool}", tool_result)
        write_private(addresses, f"{provider.url} {host.url()}")
        while True:  # Nobody reads the records, and a growing heap would slow later rounds.
            await asyncio.sleep(1)
            provider.requests.clear()
            host.requests.clear()


if __name__ == "__main__":
    uvloop.run(_serve(Path(sys.argv[1])))
