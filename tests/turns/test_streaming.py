import asyncio
import json

import pytest
from starlette.responses import StreamingResponse

from tests.operations.processes import running
from tests.peers import dialects
from tests.peers.provider import break_stream, call, say
from tests.product import Held, eventually, ok, server_events

ASKING = {"json": {"prompt": "Where is my order 1042?"}}
ORDER = ("get_order", {"order_id": "1042"})
LONG = "Order 1042 has **shipped**, and it will be with you on Friday morning."


async def streamed(client, method="POST", path="/v1/chat", **options):
    async with client.stream(method, path, **options) as response:
        return [event async for event in server_events(response)]


def on_show(events):
    text = ""
    for name, body, _ in events:
        text = "" if name == "reset" else text + (body["text"] if name == "delta" else "")
    return text


@pytest.mark.parametrize("api", ["responses", "chat"])
async def test_an_answer_streams_and_ends_with_the_committed_one(api, start, provider, host):
    tenant = await (await start(model_api=api)).tenant()
    await tenant.register(tenant.tool())
    host.on("/get_order", {"status": "shipped"})
    provider.script(call(ORDER), say(LONG, pace=0.05))

    events = await streamed(tenant, **ASKING)

    names = [name for name, *_ in events]
    assert (names[0], names[-1]) == ("turn", "done")
    assert names.count("delta") > 1
    assert "reset" not in names
    assert {"status": "tools", "tools": ["get_order"]} in [body for _, body, _ in events]
    assert on_show(events) == LONG
    assert events[-1][1] == ok(await tenant.get(f"/v1/turns/{events[0][1]['turn_id']}"))


async def test_an_answer_without_a_model_streams_too(shop):
    events = await streamed(shop.visitor(), json={"prompt": "Hello"})

    assert on_show(events) == events[-1][1]["text"] != ""
    assert "usage" not in events[-1][1]["meta"]


async def test_a_retried_call_resets_the_draft(shop, provider):
    provider.script(break_stream("Your order is lost and", pace=0.05), say(LONG))

    events = await streamed(shop, **ASKING)

    assert "reset" in [name for name, *_ in events]
    assert on_show(events) == LONG


async def test_a_client_that_reconnects_resumes(shop, provider):
    provider.script(say(LONG, pace=0.2))
    seen = []
    async with shop.stream("POST", "/v1/chat", **ASKING) as response:
        async for event in server_events(response):
            seen.append(event)
            if event[0] == "delta":
                break

    path = f"/v1/turns/{seen[0][1]['turn_id']}"
    rest = await streamed(shop, "GET", path, headers={"Last-Event-ID": seen[-1][2]})

    assert on_show(seen + rest) == LONG
    assert len(provider.requests) == 1
    late = await streamed(shop, "GET", path, headers={"Last-Event-ID": seen[-1][2]})
    assert on_show(seen + late) == LONG


async def test_a_slow_tool_does_not_leave_the_stream_silent(shop, provider, host):
    host.on("/get_order", held := Held({}))
    provider.script(call(ORDER))

    async with shop.stream("POST", "/v1/chat", **ASKING) as response:
        assert response.headers["x-accel-buffering"] == "no"
        lines, pings = response.aiter_lines(), 0
        while pings < 2:
            # What a proxy with a 10 s idle limit does.
            pings += (await asyncio.wait_for(anext(lines), 10)).startswith(":")
        held.release()
        assert "event: done" in [line async for line in lines]


async def test_the_drafts_of_many_turns_are_written_together(shop, provider, sql):
    streams, arrived, ending = 8, asyncio.Barrier(8), asyncio.Event()

    async def words(request):
        await arrived.wait()
        for event in dialects.response_events(dialects.response(request, say(LONG * 10))):
            if dialects.is_ending(event):
                await ending.wait()
            yield f"data: {json.dumps(event)}\n\n"

    async def written():
        return await sql.fetchrow(
            "select count(*) as events, count(distinct xmin::text) as writes from stream_events"
            " where tenant_id = $1 and name = 'delta' having count(distinct turn_id) = $2",
            shop.id,
            streams,
        )

    provider.respond = lambda asked: StreamingResponse(words(asked), media_type="text/event-stream")
    asking = asyncio.gather(*(streamed(shop, **ASKING) for _ in range(streams)))
    tally = await eventually(written)
    ending.set()

    assert [on_show(events) for events in await asking] == [LONG * 10] * streams
    assert tally["writes"] < tally["events"] < streams * len(LONG.split()) * 10


async def test_streams_end_cleanly_when_the_api_stops(tether, shop, provider, tmp_path):
    provider.respond = held = Held(say(LONG))
    settings = tether.services.settings.model_copy(update={"shutdown_grace_seconds": 600})
    async with running(settings, tmp_path, "api", "--port", "0") as api:
        url = "http://127.0.0.1:" + (await api.says(r"listening on 127.0.0.1:(\d+)"))[1]
        customer = shop.customer()
        async with (
            customer.stream(
                "POST", f"{url}/v1/chat", json={**ASKING["json"], "sessionId": "s"}
            ) as turn,
            customer.stream("GET", f"{url}/v1/conversations/s") as conversation,
        ):
            await held.reached.wait()
            api.process.terminate()
            seen = [event async for event in server_events(turn)]
            assert b"event: conversation" in await conversation.aread()
        assert await api.process.wait() == 0

    held.release()
    rest = await streamed(customer, "GET", f"/v1/turns/{seen[0][1]['turn_id']}")
    assert on_show(rest) == LONG
