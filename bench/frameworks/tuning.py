"""Tether's tuning, for the frameworks. When Tether's changes, change it here too.

Besides these numbers they get uvloop, one process for the front and the worker, eager workflow
start, validators that are built once, and a sandbox that imports nothing heavy again.
"""

import gc
import os
from collections.abc import Coroutine
from dataclasses import dataclass
from datetime import timedelta

import httpx2
import uvloop
from temporalio.common import RetryPolicy

from tether.plumbing.connections import Connections

GC_THRESHOLD = 20_000
TOKIO_THREADS = 1
TEXT_BATCH = timedelta(milliseconds=200)
MODEL_TIMEOUT = timedelta(seconds=60)
TOOL_TIMEOUT = timedelta(seconds=20)
RETRIES = RetryPolicy(maximum_attempts=3)


@dataclass(frozen=True)
class Engine:
    """The defaults are Tether's."""

    workflow_task_slots: int = 64
    activity_slots: int = 2000
    task_timeout: timedelta = timedelta(seconds=4)
    sticky_timeout: timedelta = timedelta(seconds=1)
    heartbeat_timeout: timedelta | None = timedelta(seconds=3)


OPENAI_AGENTS = Engine()
PYDANTIC_AI = Engine()


def http_client(base_url: str = "") -> httpx2.AsyncClient:
    """No retries, no limit on connections, and a pool whose cost does not grow with them."""
    timeout = MODEL_TIMEOUT.total_seconds()
    return httpx2.AsyncClient(base_url=base_url, transport=Connections(), timeout=timeout)


def run(main: Coroutine[None, None, None]) -> None:
    os.environ["TOKIO_WORKER_THREADS"] = str(TOKIO_THREADS)
    uvloop.run(main)


def settle_heap() -> None:
    """After start-up: the collector skips what exists by then, and runs less often."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(GC_THRESHOLD)
