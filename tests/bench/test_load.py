"""The benchmarks' figures are for right answers, and for all of a server's processes."""

import subprocess
import sys

import pytest

from bench.rig.load import System, WrongAnswer, measure
from bench.rig.processes import cpu_seconds
from bench.rig.stand_ins import TOOLS, next_step, tool_result
from tests.peers.provider import call

PARENT = """
import subprocess, sys
subprocess.run([sys.executable, "-c", "import time\\nwhile time.process_time() < 0.3: pass"])
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
async def system(tether, tenant, provider, host):
    await tenant.register(*map(tenant.tool, TOOLS))
    provider.respond = next_step
    for name in TOOLS:
        host.on(f"/{name}", tool_result)
    return System(tether.url, {}, {}, lambda order: tenant.customer(str(order)).headers)


async def test_a_measured_turn_is_two_model_calls_and_two_tool_calls(system, provider, host):
    figures = await measure(system, turns=3, concurrency=2)

    assert (len(figures.latencies), len(provider.requests), len(host.requests)) == (3, 6, 6)


async def test_a_turn_that_skips_a_tool_is_not_measured(system, provider):
    provider.script(call(("get_order", {"order_id": "1"})))

    with pytest.raises(WrongAnswer):
        await measure(system, turns=1, concurrency=1)


def test_a_child_that_has_ended_is_charged_to_its_parent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PARENT], **pipes) as parent:
        parent.stdout.readline()

        assert cpu_seconds(parent.pid) >= 0.25
