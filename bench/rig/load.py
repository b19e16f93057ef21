"""Sends the measured turn to a system, checks each answer, and adds up what it cost."""

import asyncio
import ssl
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice

import httpx2

from bench.rig.processes import cpu_seconds, resident_mb
from bench.rig.stand_ins import question, right_answer

# Work that a system does after it has answered is still the turn's.
TAIL_SECONDS = 0.5

_orders = count(1000)
_tls = ssl.create_default_context()  # Unused, but each client would take 20 ms to load its own.


class WrongAnswer(Exception):
    """A figure for turns that failed would mean nothing."""


@dataclass(frozen=True)
class System:
    """It answers `POST /v1/chat {"prompt"}` with `{"text"}`. Processes are ids by name."""

    url: str
    own: dict[str, int]
    servers: dict[str, int]
    headers: Callable[[int], dict[str, str]] = lambda order: {}


@dataclass
class Figures:
    """Totals over any number of rounds."""

    latencies: list[float] = field(default_factory=list)
    seconds: float = 0
    cpu: Counter[str] = field(default_factory=Counter)
    peak_mb: Counter[str] = field(default_factory=Counter)

    def cpu_ms(self, name: str | None = None) -> float:
        """Per turn, of one process or of all."""
        return 1000 * (self.cpu[name] if name else self.cpu.total()) / len(self.latencies)

    def latency_ms(self, percentile: int) -> float:
        cuts = statistics.quantiles(self.latencies, n=100, method="inclusive")
        return 1000 * cuts[percentile - 1]

    @property
    def turns_a_second(self) -> float:
        return len(self.latencies) / self.seconds


def client(url: str, timeout: float = 120) -> httpx2.AsyncClient:
    return httpx2.AsyncClient(base_url=url, timeout=timeout, verify=_tls, trust_env=False)


async def ask(http: httpx2.AsyncClient, system: System) -> float:
    """The seconds that one turn took, in a new conversation."""
    order = next(_orders)
    body, headers = {"prompt": question(order)}, system.headers(order)
    began = time.perf_counter()
    response = await http.post("/v1/chat", json=body, headers=headers)
    took = time.perf_counter() - began
    if response.status_code != 200 or response.json()["text"] != right_answer(order):
        raise WrongAnswer(f"Order {order} got {response.status_code} {response.text}")
    return took


async def measure(
    system: System, turns: int, concurrency: int, figures: Figures | None = None
) -> Figures:
    """One round, added to `figures`. Each client sends its next turn when its last is answered."""
    figures = figures or Figures()
    processes = system.own | system.servers

    async def send(tickets: Iterator[int]) -> None:
        async with client(system.url) as http:  # One pool for all grows slow at 200 connections.
            for _ in tickets:
                figures.latencies.append(await ask(http, system))

    async def watch_memory() -> None:
        while True:
            figures.peak_mb |= {name: resident_mb(pid) for name, pid in system.own.items()}
            await asyncio.sleep(0.1)

    before = {name: cpu_seconds(pid) for name, pid in processes.items()}
    watching = asyncio.create_task(watch_memory())
    try:
        began, tickets = time.perf_counter(), islice(count(), turns)
        await asyncio.gather(*(send(tickets) for _ in range(concurrency)))
        figures.seconds += time.perf_counter() - began
        await asyncio.sleep(TAIL_SECONDS)
    finally:
        watching.cancel()
    figures.cpu.update({name: cpu_seconds(pid) - before[name] for name, pid in processes.items()})
    return figures
