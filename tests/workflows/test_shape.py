"""The turn as Temporal sees it."""

import json
from functools import partial

import pytest
from starlette.responses import Response
from temporalio.api.enums.v1 import RetryState, TimeoutType
from temporalio.worker import Worker

import worker
from tests.peers.provider import call, fail, say
from tests.product import Held

ORDER = ("get_order", {"order_id": "1042"})
QUESTION = "Where is my order 1042?"


async def events_of(product, answer):
    return (await product.history(f"turn-{answer['turn_id']}")).events


def steps(events):
    """(kind, summary) of each activity."""
    kinds = {
        "activity_task_scheduled_event_attributes": "regular",
        "marker_recorded_event_attributes": "local",
    }
    return [
        (kinds[event.WhichOneof("attributes")], json.loads(event.user_metadata.summary.data))
        for event in events
        if event.WhichOneof("attributes") in kinds and event.user_metadata.summary.data
    ]


def each(events, kind):
    name = f"activity_task_{kind}_event_attributes"
    return [getattr(event, name) for event in events if event.HasField(name)]


async def test_calls_are_regular_activities_with_temporals_own_limits(tether, shop, provider):
    provider.script(call(ORDER), say("Shipped."))

    events = await events_of(tether, await shop.chat(QUESTION))

    assert steps(events) == [
        ("local", "Route"),
        ("local", "Gate"),
        ("local", "Ground"),
        ("regular", "Model test-model, round 1"),
        ("regular", "Tool get_order"),
        ("regular", "Model test-model, round 2"),
        ("local", "Account"),
    ]
    model, tool, _ = scheduled = each(events, "scheduled")
    assert {activity.retry_policy.maximum_attempts for activity in scheduled} == {3}
    assert tool.start_to_close_timeout.seconds == 20
    assert 0 < model.start_to_close_timeout.seconds <= 62


async def test_temporal_counts_a_tools_attempts(tether, shop, provider, host):
    host.on("/get_order", Response(status_code=503))
    provider.script(call(ORDER))

    [failed] = each(await events_of(tether, await shop.chat(QUESTION)), "failed")

    assert failed.retry_state == RetryState.RETRY_STATE_MAXIMUM_ATTEMPTS_REACHED
    assert "503" in provider.requests[-1].tool_results[0]


async def test_temporal_times_out_an_attempt_that_never_reports(start, provider, monkeypatch):
    product = await start(tool_timeout_seconds=0.5)
    tenant = await product.tenant()
    await tenant.register(tenant.tool())
    hanging = Held(None)
    monkeypatch.setattr(product.services.http, "send", lambda *_, **__: hanging(None))
    provider.script(call(ORDER))

    answer = await tenant.chat(QUESTION)

    [timed_out] = each(await events_of(product, answer), "timed_out")
    timeout = timed_out.failure.timeout_failure_info.timeout_type
    assert timeout == TimeoutType.TIMEOUT_TYPE_START_TO_CLOSE
    [called] = answer["meta"]["explain"]["tool_calls"]
    assert (called["status"], called["attempts"]) == ("timeout", 3)


@pytest.mark.parametrize("setbacks", [[], [fail(500)]], ids=["plain", "with a retry"])
async def test_a_turn_in_the_shape_of_release_0_1_finishes(
    start, provider, host, monkeypatch, setbacks
):
    product = await start(with_worker=False)
    tenant = await product.tenant()
    await tenant.register(tenant.tool())
    host.on("/get_order", {"status": "shipped"})
    provider.script(call(ORDER), *setbacks, say("Shipped."))
    monkeypatch.setattr(
        worker, "Worker", partial(Worker, patch_activation_callback=lambda _: False)
    )

    async with product.worker():
        answer = await tenant.answer(await tenant.send_async(QUESTION))
        events = await events_of(product, answer)

    assert answer["text"] == "Shipped."
    assert {kind for kind, _ in steps(events)} == {"local"}
