"""Tether's tuning, for the frameworks. When Tether's changes, change it here too.

Besides these numbers they get uvloop, one process for the front and the worker, eager workflow
start, Tether's client for the provider, validators that are built once, and a sandbox that
imports nothing heavy again.
"""

import gc
import os
from collections.abc import Coroutine
from datetime import timedelta

import httpx2
import uvloop
from temporalio.common import RetryPolicy

from tether.plumbing.connections import Connections

GC_THRESHOLD = 20_000
TOKIO_THREADS = 1
TEXT_BATCH = timedelta(milliseconds=450)  # Tether's tick with 200 drafts.
MODEL_TIMEOUT = timedelta(seconds=60)
TOOL_TIMEOUT = timedelta(seconds=20)
RETRIES = RetryPolicy(maximum_attempts=3)
WORKFLOW_TASK_SLOTS = 64
WORKFLOW_POLLERS = 16
ACTIVITY_SLOTS = 2000

# These three are the frameworks' defaults, which cost them less than Tether's 4 s, 3 s and 15 s.
# In return a killed worker's turns wait longer than Tether's, which no workload measures.
TASK_TIMEOUT = timedelta(seconds=10)
STICKY_TIMEOUT = timedelta(seconds=10)
MODEL_HEARTBEAT_TIMEOUT = {"openai_agents": None, "pydantic_ai": timedelta(seconds=30)}


def host_client(base_url: str) -> httpx2.AsyncClient:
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
