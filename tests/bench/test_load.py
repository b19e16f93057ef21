"""The benchmarks' figures are for right answers, and for all of a server's processes."""

import asyncio
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from bench.rig.chat import WrongAnswer, streamed_text
from bench.rig.figures import Round, figures
from bench.rig.load import System, send
from bench.rig.processes import cpu_seconds
from bench.rig.provider import Provider
from bench.rig.report import table
from bench.rig.stand_ins import tool_result
from bench.rig.workloads import INSTANT, TOOLS, WORKLOADS
from tests.peers.provider import call
from tests.peers.server import serving

PARENT = """
import subprocess, sys
subprocess.run([sys.executable, "-c", "import time\\nwhile time.process_time() < 0.3: pass"])
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
def model(provider):
    played = Provider()
    provider.respond = played.respond
    return played


@pytest.fixture
async def system(tether, tenant, model, host):
    await tenant.register(*map(tenant.tool, TOOLS))
    for name in TOOLS:
        host.on(f"/{name}", tool_result)
    return System(tether.url, {}, {}, lambda order: tenant.customer(str(order)).headers)


def stream(*events):
    return "".join(f'event: {name}\ndata: {{"text": "{text}"}}\n\n' for name, text in events)


@pytest.mark.parametrize(
    ("name", "tool_calls", "first_tokens"), [("waiting", 6, 0), ("streamed", 3, 3), ("crowd", 3, 0)]
)
async def test_a_measured_turn_is_two_model_calls_and_its_tool_calls(
    system, model, host, name, tool_calls, first_tokens
):
    workload = replace(WORKLOADS[name].warm_up(), turns=3, reply_seconds=0.5, reply_tokens=300)
    model.play(workload)

    result = await send(system, workload)

    assert not result.failures
    assert (len(result.latencies), len(result.first_tokens)) == (3, first_tokens)
    assert (model.record.calls, len(host.requests)) == (6, tool_calls)


async def test_a_turn_that_skips_a_tool_is_counted_as_failed(system, provider):
    provider.script(call(("get_order", {"order_id": "1"})))

    result = await send(system, INSTANT)

    assert (result.latencies, result.failures) == ([], {"a wrong answer": 1})


async def test_a_turn_that_is_open_at_the_limit_is_counted_as_failed():
    async with serving(lambda _: asyncio.Future()) as silent:
        result = await send(System(silent, {}, {}), replace(INSTANT, limit_seconds=1))

    assert result.failures == {"unanswered when the 1 s were up": 1}


def test_a_reset_discards_the_draft():
    events = [("delta", "No"), ("reset", ""), ("delta", "Ye"), ("delta", "s"), ("done", "Yes")]

    assert streamed_text(stream(*events)) == "Yes"


@pytest.mark.parametrize("events", [[("delta", "Ye"), ("done", "Yes")], [("delta", "Yes")]])
def test_a_stream_must_end_in_the_answer_that_its_deltas_add_up_to(events):
    with pytest.raises(WrongAnswer):
        streamed_text(stream(*events))


def test_a_system_that_failed_turns_is_flagged():
    rounds = [Round(2, latencies=[1.0], failures=Counter({"status 503": 1}))]

    assert "FAILED in slow, 1 of 2 turns: status 503" in table({"slow": figures(rounds)})


def test_a_child_that_has_ended_is_charged_to_its_parent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PARENT], **pipes) as parent:
        parent.stdout.readline()

        assert cpu_seconds(parent.pid) >= 0.25
