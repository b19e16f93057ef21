"""The waits that Tether itself adds, with the API and two workers in processes of their own.

The provider, the host and the client are all played here, so one clock times both ends of a wait.
"""

import argparse
import asyncio
import json
import signal
import statistics
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Literal

import httpx2
import psutil
import uvloop
from starlette.responses import StreamingResponse

from bench.rig.chat import WrongAnswer
from bench.rig.deployment import Deployment, deployment, tool
from bench.rig.load import System, ask, client
from bench.rig.processes import workspace
from bench.rig.provider import next_step
from bench.rig.stand_ins import tool_result
from bench.rig.workloads import TOOLS, question
from cli.stack.process import Server
from tests.peers import dialects
from tests.peers.host import PlayedHost, played_host
from tests.peers.provider import ModelRequest, PlayedProvider, call, played_provider, say
from tests.peers.server import Received

WRITE = "refund_order"
WARM_UP_TURNS = 6
THINKING_SECONDS = 0.2  # Before each word of a streamed answer.


@dataclass
class Stage:
    deployed: Deployment
    workers: list[Server]
    provider: PlayedProvider
    host: PlayedHost
    http: httpx2.AsyncClient
    system: System
    waits: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    _orders: count = field(default_factory=count)

    async def warm_up(self) -> None:
        """Also puts back the plain provider and host."""
        self.provider.respond = next_step
        for name in TOOLS:
            self.host.on(f"/{name}", tool_result)
        await asyncio.gather(*(ask(self.http, self.system) for _ in range(WARM_UP_TURNS)))

    async def resume(self, killed_in: Literal["model", "tool"]) -> None:
        """From `kill -9` of the worker in the call, to the other's repeating it, and answering."""
        arrivals: asyncio.Queue[tuple[float, int]] = asyncio.Queue()
        killed = asyncio.Event()
        play = next_step if killed_in == "model" else tool_result

        async def hold(request: ModelRequest | Received) -> object:
            arrivals.put_nowait((time.perf_counter(), request.client[1]))
            await killed.wait()
            return play(request)

        if killed_in == "model":
            self.provider.respond = hold
        else:
            self.host.on("/get_order", hold)
        asking = asyncio.create_task(ask(self.http, self.system))
        _, port = await arrivals.get()
        [victim] = [worker for worker in self.workers if _holds(worker, port)]
        began = time.perf_counter()
        victim.stop(signal.SIGKILL)
        killed.set()
        await asking
        answered, (repeated, _) = time.perf_counter(), arrivals.get_nowait()
        self.waits[f"kill -9 in a {killed_in} call, to the call repeated"].append(repeated - began)
        self.waits[f"kill -9 in a {killed_in} call, to the answer"].append(answered - began)
        self.workers[self.workers.index(victim)] = await asyncio.to_thread(self.deployed.worker)
        await self.warm_up()

    async def confirm(self, by: Literal["route", "yes"]) -> None:
        order, arrivals = next(self._orders), asyncio.Queue[float]()
        self.provider.script(call((WRITE, {"order_id": str(order)})), say("It awaits approval."))
        self.host.on(f"/{WRITE}", lambda _: arrivals.put_nowait(time.perf_counter()) or {})
        staged = await self._post("/v1/chat", order, {"prompt": f"Refund order {order}."})
        [action] = staged["actions"]
        began = time.perf_counter()
        if by == "route":
            await self._post(f"/v1/actions/{action['id']}/confirm", order, {})
        else:
            yes = {"prompt": "yes", "session_id": staged["session_id"]}
            await self._post("/v1/chat", order, yes)
        arrived = await asyncio.wait_for(arrivals.get(), 60)
        self.waits[f"confirmation by {by}, to the host's request"].append(arrived - began)
        await asyncio.sleep(THINKING_SECONDS)  # Lets the action finish before the next is timed.

    async def first_token(self) -> None:
        order, sent, received = next(self._orders), [], []

        async def words(request: ModelRequest) -> AsyncIterator[str]:
            for event in dialects.response_events(dialects.response(request, say("On its way."))):
                if event["type"] == "response.output_text.delta":
                    await asyncio.sleep(THINKING_SECONDS)
                    sent.append(time.perf_counter())
                yield f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"

        self.provider.respond = lambda request: StreamingResponse(
            words(request), media_type="text/event-stream"
        )
        headers = self.system.headers(order) | {"Accept": "text/event-stream"}
        body = {"prompt": question(order)}
        async with self.http.stream("POST", "/v1/chat", json=body, headers=headers) as response:
            async for event in httpx2.EventSource(response):
                if event.event == "delta":
                    received.append(time.perf_counter())
        if json.loads(event.data)["text"] != "On its way.":
            raise WrongAnswer(f"The stream ended with {event.data}")
        self.waits["the provider's first token, to the client's"].append(received[0] - sent[0])

    async def _post(self, path: str, order: int, body: object) -> dict:
        response = await self.http.post(path, json=body, headers=self.system.headers(order))
        return response.raise_for_status().json()


def _holds(worker: Server, port: int) -> bool:
    return any(each.laddr.port == port for each in psutil.Process(worker.pid).net_connections())


async def measure(folder: Path, samples: int, kills: int) -> dict[str, list[float]]:
    async with AsyncExitStack() as running:
        provider = await running.enter_async_context(played_provider())
        host = await running.enter_async_context(played_host())
        deployed = await asyncio.to_thread(running.enter_context, deployment(folder, provider.url))
        starts = (deployed.api, deployed.worker, deployed.worker)
        _, *workers = await asyncio.gather(*map(asyncio.to_thread, starts))
        reads = [tool(name, host.url()) for name in TOOLS]
        tenant = deployed.tenant([*reads, tool(WRITE, host.url(), kind="write")])
        system = System(deployed.url, {}, {}, lambda order: tenant.customer(str(order)))
        http = await running.enter_async_context(client(deployed.url))
        stage = Stage(deployed, workers, provider, host, http, system)

        await stage.warm_up()
        for _ in range(kills):
            await stage.resume("model")
            await stage.resume("tool")
        for _ in range(samples):
            await stage.confirm("route")
            await stage.confirm("yes")
            await stage.first_token()
    return stage.waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=31, help="of each short wait")
    parser.add_argument("--kills", type=int, default=5, help="in each kind of call")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave data and logs")
    flags = parser.parse_args()
    with workspace(flags.keep) as folder:
        waits = uvloop.run(measure(folder, flags.samples, flags.kills))
    print(f"{'':48}{'median ms':>10}{'longest':>9}")
    for name, seconds in waits.items():
        print(f"{name:48}{1000 * statistics.median(seconds):10.0f}{1000 * max(seconds):9.0f}")


if __name__ == "__main__":
    main()
