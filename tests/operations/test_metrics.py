import re
from pathlib import Path
from typing import get_args
from uuid import uuid4

import pytest
from prometheus_client import REGISTRY

from tests.operations.processes import samples
from tests.peers.host import reset
from tests.peers.provider import call, exhaust
from tests.product import eventually, ok
from tether.actions import views
from tether.llm import failures
from tether.plumbing import metrics
from tether.tools import dispatch

ROOT = Path(__file__).parents[2]
ORDER = {"order_id": "1042"}


async def test_a_turn_and_its_action_are_counted(tether, shop, provider, host):
    before = samples(await tether.http.get("/metrics"))
    host.on("/get_order", reset(), {"status": "shipped"})
    provider.script(call(("get_order", ORDER), ("refund_order", ORDER)), exhaust("It has"))

    answer = await shop.customer().chat("Refund my order 1042")
    ok(await shop.customer().post(f"/v1/actions/{answer['actions'][0]['id']}/reject"))

    usage = ok(await shop.get(f"/v1/turns/{answer['turn_id']}"))["meta"]["usage"]
    at_least = {  # Another test's turn may end meanwhile.
        ("tether_requests_total", "/v1/actions/{action_id}/reject", "200"): 1,
        ("tether_turns_total", answer["meta"]["outcome"]): 1,
        ("tether_turn_seconds_count",): 1,
        ("tether_queue_seconds_count",): 1,
        ("tether_step_seconds_count", "call_model"): 2,
        ("tether_ceilings_total", "output_tokens"): 1,
        ("tether_tool_attempts_total", "failed"): 1,
        ("tether_tool_attempts_total", "ok"): 1,
        ("tether_model_attempts_total", "ok"): 2,
        ("tether_tokens_total", "input"): usage["input_tokens"],
        ("tether_tokens_total", "output"): usage["output_tokens"],
        ("tether_spend_usd_total", "answer"): usage["cost_usd"] - 1e-9,
        ("tether_actions_total", "pending"): 1,
        ("tether_actions_total", "rejected"): 1,
    }
    after = samples(await tether.http.get("/metrics"))
    assert [key for key, n in at_least.items() if after[key] - before.get(key, 0) < n] == []


async def test_no_label_comes_from_a_tenant_or_a_request(tether, tenant, provider, host):
    word = f"w{uuid4().hex}"
    await tenant.register(tenant.tool(word))
    provider.script(call((word, ORDER), (f"{word}_invented", ORDER)))

    await tenant.customer(word).chat("Where is my order 1042?")
    for path in (f"/{word}", f"/v1/tools/{word}", f"/dashboard/{word}"):
        await tenant.get(path)

    scraped = (await tether.http.get("/metrics")).text
    assert word not in scraped
    assert str(tenant.id) not in scraped


async def test_the_backlog_shows_while_no_worker_runs(start, provider, sql):
    product = await start(with_worker=False)
    tenant = await product.tenant()
    accepted = await tenant.send_async("Hello")
    await sql.execute(
        "update turns set created_at = now() - interval '10 min' where id = $1", accepted["turn_id"]
    )

    async def backlog():
        scraped = samples(await product.http.get("/metrics"))
        return scraped["tether_open_turns",], scraped["tether_oldest_turn_seconds",]

    async def has_shrunk():
        return (await backlog())[0] < count

    count, age = await backlog()
    assert count >= 1
    assert age >= 600
    ok(await tenant.delete(f"/v1/conversations/{accepted['session_id']}"))
    await eventually(has_shrunk)


@pytest.mark.parametrize(
    ("counter", "statuses"),
    [
        (metrics.tool_attempts, get_args(dispatch.Status)),
        (metrics.model_attempts, ("ok", *get_args(failures.Kind))),
        (metrics.actions, get_args(views.Status)),
    ],
)
def test_every_status_has_a_series_before_it_happens(counter, statuses):
    [family] = counter.collect()
    assert {sample.labels["status"] for sample in family.samples} == set(statuses)


def test_the_alerts_and_the_manual_name_the_metrics_that_exist():
    def named_in(path):
        return set(re.findall(r"\b(tether_\w+?)(?:_total|_bucket)?\b", (ROOT / path).read_text()))

    families = [*REGISTRY.collect(), *metrics.BACKLOG.collect()]
    served = {family.name for family in families if family.name.startswith("tether_")}
    assert named_in("deploy/alerts.yml") <= served == named_in("docs/operations.md")
