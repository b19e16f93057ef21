"""What holds under both APIs, streamed or not."""

import asyncio
import json
import socket
import traceback
from dataclasses import replace

import pytest
from starlette.responses import JSONResponse, Response

from tests.peers.provider import break_stream, call, exhaust, fail, refuse, reset, say
from tether.llm.exchange import Call, Function, Reply, Request, Round, Said, Usage
from tether.llm.provider import ProviderError

ORDER = Function("get_order", "Read an order.", {"type": "object", "properties": {}})
ASK = Request("m", "Be brief.", [Said("user", "Where is 1042?")], 500, functions=[ORDER])


@pytest.fixture(params=["responses", "chat", "responses streamed", "chat streamed"])
def ask(request, connect):
    api, _, streamed = request.param.partition(" ")
    provider = connect(api)

    async def ask(asked=ASK, timeout=10):
        return await provider.complete(asked, timeout=timeout, on_text=hear if streamed else None)

    def hear(text):
        ask.heard.append(text)

    ask.heard, ask.streamed = [], bool(streamed)
    return ask


async def failure(ask, **options):
    with pytest.raises(ProviderError) as raised:
        await ask(**options)
    return raised.value


async def test_an_answer_comes_with_its_usage_and_without_commentary(ask, played):
    usage = Usage(input_tokens=90, output_tokens=7, cached_tokens=40, cache_write_tokens=20)
    played.script(say("ის გზაშია.", usage=usage, commentary="Let me look."))
    reply = await ask()
    (sent,) = played.requests
    assert (reply.text, reply.stop, reply.usage) == ("ის გზაშია.", "done", usage)
    assert ask.heard == (["ის ", "გზაშია."] if ask.streamed else [])
    assert sent.get("stream", False) == ask.streamed
    assert (sent.instructions, sent.prompt) == ("Be brief.", "Where is 1042?")
    assert (sent.tool_names, sent.max_output_tokens) == (["get_order"], 500)


async def test_every_call_is_answered_in_a_tool_loop_even_with_no_tools_left(ask, played):
    played.script(call(("get_order", {"id": "1 2"}), ("get_order", "{oops")), call(("other", "")))
    first = await ask()
    rounds = [Round(Reply.model_validate_json(first.model_dump_json()), ["a", "b"])]
    second = await ask(replace(ASK, rounds=rounds))
    await ask(replace(ASK, rounds=[*rounds, Round(second, ["c"])], functions=()))
    assert [c.arguments for c in first.calls + second.calls] == ['{"id": "1 2"}', "{oops", "{}"]
    assert played.requests[-1].tool_results == ["a", "b", "c"]
    assert "tools" not in played.requests[-1]


@pytest.mark.parametrize("origin", ["responses", "chat", None])
async def test_a_round_is_replayed_wherever_it_was_made(ask, played, connect, origin):
    reply = Reply(text="Looking.", calls=[Call(id="c1", name="get_order", arguments="{}")])
    if origin:
        played.script(call(("get_order", {}), text="Looking."))
        reply = await connect(origin).complete(ASK, timeout=10)
    await ask(replace(ASK, rounds=[Round(reply, ["shipped"])]))
    assert played.requests[-1].messages[-1] == ("assistant", "Looking.")
    assert played.requests[-1].tool_results == ["shipped"]


async def test_refused_and_exhausted_replies_are_paid_for_and_carry_no_calls(ask, played):
    played.script(refuse("No."), exhaust("It is", calls=[("get_order", '{"i')]), exhaust())
    replies = [await ask() for _ in range(3)]
    assert [(r.stop, r.text, r.calls, r.usage.output_tokens) for r in replies] == [
        ("refused", "No.", [], 10),
        ("exhausted", "It is", [], 10),
        ("exhausted", "", [], 10),
    ]


@pytest.mark.parametrize("usage", [None, (-5, 1)])
async def test_missing_or_senseless_usage_is_unknown_not_free(ask, played, usage):
    played.script(say("Hi", usage=usage))
    assert (await ask()).usage is None


async def test_what_postgres_refuses_is_scrubbed(ask, played):
    played.script(call(("get\0_order", {"id": "1\0\ud800😀"}), text="a\0 b\udc00 😀"))
    reply = await ask(replace(ASK, instructions="odd \ud800"))
    assert (reply.text, reply.calls[0].name) == ("a b 😀", "get_order")
    assert json.loads(reply.calls[0].arguments) == {"id": "1😀"}
    assert "u0000" not in reply.model_dump_json()
    assert "".join(ask.heard) == (reply.text if ask.streamed else "")


@pytest.mark.parametrize(
    ("step", "kind", "retry_after", "maybe_billed"),
    [
        (fail(429, retry_after=7), "unavailable", 7, False),
        (fail(503, retry_after="Wed, 01 Jan 2020 00:00:00 GMT"), "unavailable", 0, False),
        (fail(408, retry_after="nan"), "unavailable", None, False),
        (fail(409, retry_after="soon"), "unavailable", None, False),
        (fail(429, type="insufficient_quota", code="any"), "billing", None, False),
        (fail(401), "denied", None, False),
        (fail(404, code="model_not_found"), "denied", None, False),
        (fail(400, code="context_length_exceeded"), "too_long", None, False),
        (fail(400, type="exceed_context_size_error"), "too_long", None, False),
        (fail(400, code="previous_response_not_found"), "thread_lost", None, False),
        (fail(422), "rejected", None, False),
        (Response("<html>Bad gateway", 502), "unavailable", None, False),
        (Response("<html>Welcome"), "unavailable", None, False),
        (JSONResponse([1]), "unavailable", None, False),
        (JSONResponse({"output": [None], "choices": []}), "unavailable", None, False),
        (Response("data: {\n\n", media_type="text/event-stream"), "unavailable", None, False),
        (Response("data: {}\n\n", media_type="text/event-stream"), "unavailable", None, True),
        (reset(), "unavailable", None, True),
        (break_stream("It is"), "unavailable", None, True),
    ],
)
async def test_a_failure_is_classified_after_one_attempt(
    ask, played, step, kind, retry_after, maybe_billed
):
    played.script(step)
    error = await failure(ask)
    assert (error.kind, error.retry_after, error.maybe_billed) == (kind, retry_after, maybe_billed)
    assert len(played.requests) == 1


async def test_a_time_out_may_have_been_billed(ask, played):
    played.script(say("Late", delay=30))
    error = await failure(ask, timeout=0.5)
    assert (error.kind, error.maybe_billed) == ("unavailable", True)


async def test_a_refused_connection_was_not_billed(connect):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        provider = connect(model_base_url=f"http://127.0.0.1:{bound.getsockname()[1]}/v1")
        error = await failure(provider.complete, request=ASK, timeout=10)
    assert (error.kind, error.maybe_billed) == ("unavailable", False)


async def test_an_error_holds_none_of_the_providers_words(ask, played):
    played.script(fail(400, message="You said MARKER"))
    error = await failure(ask)
    assert str(error) == "rejected (HTTP 400)"
    assert error.__cause__ is error.__context__ is None
    assert "MARKER" not in "".join(traceback.format_exception(error))


async def test_calls_share_a_connection(ask, played):
    await ask()
    await ask()
    assert played.requests[0].client == played.requests[1].client


@pytest.mark.parametrize("api", ["responses", "chat"])
async def test_text_is_passed_on_as_it_comes_and_the_listeners_error_is_its_own(
    played, connect, api
):
    def leave(text):
        raise KeyError(text)

    played.script(break_stream("First words"))
    with pytest.raises(KeyError, match="First"):
        await connect(api).complete(ASK, timeout=10, on_text=leave)


async def test_calls_run_at_once_beyond_the_sdks_usual_pool(played, connect):
    everyone = asyncio.Barrier(120)

    async def echo(request):
        await everyone.wait()
        return say(request.prompt)

    played.respond = echo
    provider = connect()
    prompts = [str(number) for number in range(120)]
    replies = await asyncio.gather(
        *(provider.complete(replace(ASK, messages=[Said("user", p)]), timeout=30) for p in prompts)
    )
    assert [reply.text for reply in replies] == prompts


@pytest.mark.parametrize("api", ["responses", "chat"])
async def test_a_temperature_is_sent_only_when_one_is_set(played, connect, api):
    await connect(api).complete(ASK, timeout=10)
    await connect(api, model_temperature=0).complete(ASK, timeout=10)
    assert [request.get("temperature") for request in played.requests] == [None, 0]
