"""A model call is bought once, whatever stalls while it is under way."""

import asyncio
from contextlib import ExitStack
from datetime import timedelta

import pytest
from starlette.responses import StreamingResponse
from temporalio.exceptions import ApplicationError

from tests.operations.processes import running
from tests.pausing import paused
from tests.peers.provider import call, say
from tests.product import Held, eventually, ok
from tether.llm.exchange import Reply

ORDER = ("get_order", {"order_id": "1042"})
QUESTION = "Where is my order 1042?"
STALL_SECONDS = 4


@pytest.fixture
async def product(start):
    return await start(with_worker=False, burst_seconds=0)


@pytest.fixture
async def tenant(product, provider, host):
    tenant = await product.tenant()
    await tenant.register(tenant.tool())
    return tenant


async def booked(tenant):
    return [(e["cost_usd"], e["estimated"]) for e in ok(await tenant.get("/v1/ledger"))["entries"]]


async def give_up(product, accepted):
    """As Temporal does when heartbeats stop."""
    names = {"workflow_id": f"turn-{accepted['turn_id']}", "run_id": None}
    described = await product.temporal.get_workflow_handle(**names).describe()
    [pending] = described.raw_description.pending_activities
    attempt = product.temporal.get_async_activity_handle(**names, activity_id=pending.activity_id)
    await attempt.fail(ApplicationError("No heartbeat"))


async def is_repeated(product, accepted):
    workflow = product.temporal.get_workflow_handle(f"turn-{accepted['turn_id']}")
    pending = (await workflow.describe()).raw_description.pending_activities
    return any(each.attempt > 1 and each.HasField("last_started_time") for each in pending)


@pytest.mark.parametrize("stalled", [["temporal"], ["postgres"], ["temporal", "postgres"]], ids=str)
async def test_a_stall_of_the_servers_buys_no_call_twice(
    product, tenant, stack, provider, monkeypatch, stalled
):
    monkeypatch.setattr("workflows.steps.HEARTBEAT_TIMEOUT", timedelta(seconds=STALL_SECONDS / 2))
    provider.respond = held = Held(say("Shipped."))
    async with product.worker(), product.worker():
        accepted = await tenant.send_async(QUESTION)
        await held.reached.wait()
        with ExitStack() as stall:
            for name in stalled:
                stall.enter_context(paused(getattr(stack, name).server.pid))
            await asyncio.sleep(STALL_SECONDS)
        await asyncio.sleep(2)  # For Temporal to give the attempt up, and begin another.
        held.release()

        assert (await tenant.answer(accepted))["text"] == "Shipped."
    assert (len(provider.requests), await booked(tenant)) == (1, [(0.00015, False)])


@pytest.mark.parametrize("blow", ["terminated", "paused"])
async def test_another_worker_waits_for_the_reply_that_a_live_one_is_buying(
    product, tenant, provider, tmp_path, blow
):
    provider.respond = held = Held(say("Shipped."))
    async with running(product.services.settings, tmp_path, "worker") as first:
        accepted = await tenant.send_async(QUESTION)
        await held.reached.wait()
        async with product.worker():
            with ExitStack() as pause:
                if blow == "paused":
                    pause.enter_context(paused(first.process.pid))
                    await give_up(product, accepted)
                else:
                    first.process.terminate()  # Its grace period is 0.
                await eventually(lambda: is_repeated(product, accepted))
            held.release()

            assert (await tenant.answer(accepted))["text"] == "Shipped."
    assert (len(provider.requests), await booked(tenant)) == (1, [(0.00015, False)])


async def test_a_reply_that_arrives_while_postgres_restarts_is_kept(
    product, tenant, provider, postgres
):
    provider.respond = held = Held(say("Shipped."))
    async with product.worker():
        accepted = await tenant.send_async(QUESTION)
        await held.reached.wait()
        await asyncio.to_thread(postgres.server.stop)
        held.release()
        await asyncio.to_thread(postgres.server.start)

        assert (await tenant.answer(accepted))["text"] == "Shipped."
    assert (len(provider.requests), await booked(tenant)) == (1, [(0.00015, False)])


async def test_an_attempt_that_loses_goes_on_with_the_winners_reply(
    product, tenant, provider, host, sql
):
    provider.script(loser := Held(call(ORDER)))
    async with product.worker():
        accepted = await tenant.send_async(QUESTION)
        await loser.reached.wait()
        await sql.execute(
            "insert into scratch (turn_id, key, tenant_id, body) values ($1, 'reply:1', $2, $3)",
            accepted["turn_id"],
            tenant.id,
            Reply(text="The winner's.").model_dump_json().encode(),
        )
        loser.release()

        assert (await tenant.answer(accepted))["text"] == "The winner's."
    assert (len(provider.requests), host.requests) == (1, [])


WORDS = {
    "responses": '{"type": "response.output_text.delta", "delta": "It has"}',
    "chat": '{"choices": [{"index": 0, "delta": {"content": "It has"}}]}',
}
ERROR = '{"error": {"type": "server_error"}}'
FAILED = '{"type": "response.failed", "response": {"error": {"code": "server_error"}}}'


@pytest.mark.parametrize(
    ("api", "events", "estimates"),
    [
        ("responses", [WORDS["responses"], ERROR], 1),
        ("responses", [WORDS["responses"], FAILED], 1),
        ("responses", [WORDS["responses"], "{garbled"], 1),
        ("responses", [FAILED], 0),
        ("chat", [WORDS["chat"], ERROR], 1),
        ("chat", [ERROR], 0),
    ],
)
async def test_a_stream_that_fails_is_booked_if_it_had_written(
    start, provider, api, events, estimates
):
    tenant = await (await start(model_api=api)).tenant()
    await tenant.register(tenant.tool())
    body = iter([f"data: {event}\n\n" for event in events])
    provider.script(StreamingResponse(body, media_type="text/event-stream"), say("Shipped."))

    async with tenant.stream("POST", "/v1/chat", json={"prompt": QUESTION}) as response:
        assert b"Shipped." in await response.aread()

    assert sum(cost > 0 and estimated for cost, estimated in await booked(tenant)) == estimates
