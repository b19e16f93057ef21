"""The provider and the host, in a process of their own."""

import asyncio
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import httpx2
import uvloop

from bench.rig.processes import process
from bench.rig.provider import Provider, Record
from bench.rig.workloads import TOOLS, Workload
from cli.stack.files import write_private
from tests.peers.provider import ModelRequest
from tests.peers.server import Received, serving

MODEL = "bench-model"


def tool_result(request: Received) -> dict[str, str]:
    return {"status": f"{TOOLS[request.path[1:]]} {request.json['arguments']['order_id']}"}


@dataclass(frozen=True)
class StandIns:
    provider_url: str
    host_url: str
    pid: int

    def play(self, workload: Workload) -> None:
        """Also begins a new record."""
        url = f"{self.provider_url}/play"
        httpx2.post(url, json=asdict(workload), trust_env=False).raise_for_status()

    def record(self) -> Record:
        response = httpx2.get(f"{self.provider_url}/record", trust_env=False)
        return Record(**response.raise_for_status().json())


@contextmanager
def stand_ins(folder: Path) -> Iterator[StandIns]:
    addresses = folder / "stand-ins.urls"
    command = [sys.executable, "-m", __name__, addresses]
    with process(folder / "stand-ins.log", command, addresses.exists) as server:
        yield StandIns(*addresses.read_text().split(), server.pid)


async def _serve(addresses: Path) -> None:
    provider = Provider()

    async def as_provider(request: Received) -> object:
        if request.path == "/v1/responses":
            return provider.respond(ModelRequest(request))
        if request.path == "/v1/play":
            provider.play(Workload(**request.json))
        return asdict(provider.record)

    async def as_host(request: Received) -> object:
        return tool_result(request)

    async with serving(as_provider) as provider_url, serving(as_host) as host_url:
        gc.freeze()
        write_private(addresses, f"{provider_url}/v1 {host_url}")
        await asyncio.Future()


if __name__ == "__main__":
    uvloop.run(_serve(Path(sys.argv[1])))
