"""Sends a workload to a system, checks each answer, and notes what it cost."""

import asyncio
import ssl
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import httpx2
import uvloop

from bench.rig.chat import WrongAnswer, chat
from bench.rig.figures import Round
from bench.rig.processes import cpu_seconds, family_mb
from bench.rig.stand_ins import StandIns
from bench.rig.workloads import INSTANT, Workload, question

# Work that a server does after the answers, such as Temporal's timers, is still the turns'.
TAIL_SECONDS = 5
SETTLE_SECONDS = 1  # Between the warm-up and the measurement.
MEMORY_SAMPLE_SECONDS = 3  # Each sample takes CPU from the system that is measured.

_orders = count(1000)
_tls = ssl.create_default_context()  # Unused, but each client would take 20 ms to load its own.


@dataclass(frozen=True)
class System:
    """It serves `POST /v1/chat` as docs/chat.md describes. Processes are ids by name."""

    url: str
    own: dict[str, int]
    servers: dict[str, int]
    headers: Callable[[int], dict[str, str]] = lambda order: {}

    @property
    def processes(self) -> dict[str, int]:
        return self.own | self.servers


def client(url: str, timeout: float = 120) -> httpx2.AsyncClient:
    return httpx2.AsyncClient(base_url=url, timeout=timeout, verify=_tls, trust_env=False)


async def ask(http: httpx2.AsyncClient, system: System) -> None:
    """One turn in a new conversation, which must be answered."""
    order = next(_orders)
    body, headers = {"prompt": question(order)}, system.headers(order)
    response = await http.post("/v1/chat", json=body, headers=headers)
    if response.status_code != 200 or response.json()["text"] != INSTANT.right_answer(order):
        raise WrongAnswer(f"Order {order} got {response.status_code} {response.text}")


def warm_up(system: System, outside: StandIns, workload: Workload) -> None:
    """One turn goes alone: many on a cold worker each build the same validators, and time out."""
    quick = workload.warm_up()
    outside.play(quick)
    uvloop.run(send(system, replace(quick, turns=1)))
    if failures := uvloop.run(send(system, quick, SETTLE_SECONDS)).failures:
        print(f"Warm-up turns failed, and may be charged next: {dict(failures)}", file=sys.stderr)


def measure(system: System, outside: StandIns, workload: Workload) -> Round:
    outside.play(workload)
    result = uvloop.run(send(system, workload, TAIL_SECONDS))
    result.provider = outside.record()
    return result


async def send(system: System, workload: Workload, tail_seconds: float = 0) -> Round:
    result, began = Round(workload.turns), asyncio.get_running_loop().time()

    async def turn(number: int) -> None:
        try:
            async with asyncio.timeout_at(began + workload.limit_seconds):
                await asyncio.sleep(workload.arrival_seconds * number / workload.turns)
                await _turn(system, workload, result)
        except TimeoutError:
            result.failures[f"unanswered when the {workload.limit_seconds:.0f} s were up"] += 1
        except WrongAnswer as failure:
            result.failures[str(failure)] += 1
        except OSError:
            result.failures["no connection"] += 1

    async def watch_memory() -> None:
        while True:
            result.peak_mb |= _read(family_mb, system)
            await asyncio.sleep(MEMORY_SAMPLE_SECONDS)

    before = _read(cpu_seconds, system)
    watching = asyncio.create_task(watch_memory())
    try:
        await asyncio.gather(*map(turn, range(workload.turns)))
        await asyncio.sleep(tail_seconds)
    finally:
        watching.cancel()
    result.cpu_seconds = _read(cpu_seconds, system) - before
    return result


async def _turn(system: System, workload: Workload, result: Round) -> None:
    order = next(_orders)
    headers = system.headers(order)
    answer = await chat(system.url, question(order), headers, streamed=workload.streamed)
    if answer.text != workload.right_answer(order):
        raise WrongAnswer("a wrong answer")
    result.latencies.append(answer.seconds)
    if answer.first_token_seconds is not None:
        result.first_tokens.append(answer.first_token_seconds)


def _read(gauge: Callable[[int], float], system: System) -> Counter[str]:
    return Counter({name: gauge(pid) for name, pid in system.processes.items()})
