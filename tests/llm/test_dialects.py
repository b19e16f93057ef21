"""What is particular to one API, or to the servers that imitate it."""

import json
from dataclasses import replace

import pytest
from starlette.responses import JSONResponse, Response

from tests.peers.host import played_host
from tests.peers.provider import call, embedding, fail
from tether.llm.exchange import Function, Request, Round, Said, Usage
from tether.llm.provider import ProviderError

ASK = Request("m", "Be brief.", [Said("user", "Hi")], 500, functions=[Function("f", "", {})])
USAGE = {"input_tokens": 5, "output_tokens": 2}


def events(*sent):
    body = "".join(f"data: {json.dumps(event)}\n\n" for event in sent)
    return Response(body, media_type="text/event-stream")


def chunk(finish=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": finish}]}


async def streamed(provider, request=ASK):
    heard = []

    def hear(text):
        heard.append(text)

    return await provider.complete(request, timeout=10, on_text=hear), "".join(heard)


async def test_responses_stores_nothing_and_replays_every_item(played, connect):
    provider = connect(model_api_key="sk-test")
    played.script(call(("f", {}), commentary="Looking."))
    reply, _ = await streamed(provider)
    await provider.complete(replace(ASK, rounds=[Round(reply, ["ok"])]), timeout=10)
    sent = played.requests[-1]
    _, reasoning, commentary, function, result = sent["input"]
    assert (sent["store"], sent["tools"][0]["strict"], reply.response_id) == (False, False, None)
    assert sent.headers["authorization"] == "Bearer sk-test"
    assert reasoning["encrypted_content"]
    assert commentary["phase"] == "commentary"
    assert function["call_id"] == result["call_id"]


async def test_a_thread_is_sent_only_what_is_new(played, connect):
    provider = connect()
    played.script(call(("f", {})), call(("f", {})))
    request = replace(ASK, store=True)
    for result in ("first", "second"):
        reply = await provider.complete(request, timeout=10)
        rounds = [*request.rounds, Round(reply, [result])]
        request = replace(
            request, messages=[], rounds=rounds, previous_response_id=reply.response_id
        )
    await provider.complete(request, timeout=10)
    sent = played.requests[-1]
    assert [entry["output"] for entry in sent["input"]] == ["second"]
    assert sent.instructions == "Be brief."


@pytest.mark.parametrize("api", ["responses", "chat"])
async def test_an_unknown_thread_is_lost(connect, api):
    with pytest.raises(ProviderError, match="thread_lost"):
        await connect(api).complete(replace(ASK, previous_response_id="resp_gone"), timeout=10)


@pytest.mark.parametrize(
    ("api", "event", "kind", "usage"),
    [
        (
            "responses",
            {"type": "response.failed", "response": {"error": {"code": "x"}, "usage": USAGE}},
            "unavailable",
            Usage(**USAGE),
        ),
        ("responses", {"type": "error", "code": "invalid_prompt"}, "rejected", None),
        ("responses", {"type": "error", "error": {"type": "insufficient_quota"}}, "billing", None),
        ("chat", {"error": {"code": "context_length_exceeded"}}, "too_long", None),
    ],
)
async def test_an_error_inside_a_stream_is_raised(played, connect, api, event, kind, usage):
    played.script(events(event))
    with pytest.raises(ProviderError) as raised:
        await streamed(connect(api))
    assert (raised.value.kind, raised.value.usage) == (kind, usage)


@pytest.mark.parametrize(
    ("model", "limit", "effort"),
    [
        ("llama3", "max_tokens", None),
        ("gpt-oss-20b", "max_tokens", None),
        ("gpt-4o", "max_completion_tokens", None),
        ("gpt-5.2", "max_completion_tokens", None),
        ("gpt-5.6-sol", "max_completion_tokens", "none"),
    ],
)
async def test_chat_words_its_limits_for_the_model(played, connect, model, limit, effort):
    await connect("chat").complete(replace(ASK, model=model), timeout=10)
    (sent,) = played.requests
    assert [key for key in sent if key.startswith("max_")] == [limit]
    assert sent.get("reasoning_effort") == effort


NAMED = [{"name": "f", "arguments": {"n": 1}}, {"name": "f", "arguments": '{"n": 2}'}]


@pytest.mark.parametrize(
    ("api", "answer"),
    [
        ("responses", JSONResponse({"output": [{"type": "function_call", **f} for f in NAMED]})),
        (
            "chat",
            JSONResponse(
                {
                    "choices": [
                        {"message": {"tool_calls": [{"id": "0", "function": f} for f in NAMED]}}
                    ]
                }
            ),
        ),
        (
            "chat",
            events(
                *(chunk(tool_calls=[{"index": 0, "function": f}]) for f in NAMED), chunk("stop")
            ),
        ),
    ],
)
async def test_calls_with_missing_or_equal_ids_can_still_be_answered(played, connect, api, answer):
    provider = connect(api)
    played.script(answer)
    reply, _ = await streamed(provider)
    await provider.complete(replace(ASK, rounds=[Round(reply, ["a", "b"])]), timeout=10)
    assert [json.loads(c.arguments) for c in reply.calls] == [{"n": 1}, {"n": 2}]
    assert len({c.id for c in reply.calls}) == 2


async def test_chat_reasoning_is_replayed_but_never_shown(played, connect):
    played.script(events(chunk(reasoning_content="Hm."), chunk("stop", content="Yes.")))
    reply, heard = await streamed(connect("chat"))
    assert reply.text == heard == "Yes."
    assert reply.replay[0]["reasoning_content"] == "Hm."


async def test_a_server_that_cannot_stream_is_heard_in_one_piece(played, connect):
    played.script(JSONResponse({"choices": [{"message": {"content": "All at once."}}]}))
    assert (await streamed(connect("chat")))[1] == "All at once."


async def test_the_operators_proxy_is_used(played, connect, monkeypatch):
    async with played_host() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url())
        monkeypatch.setenv("no_proxy", "")
        with pytest.raises(ProviderError):
            await connect().complete(ASK, timeout=10)
    assert (len(proxy.requests), played.requests) == (1, [])


async def test_embeddings_come_in_order_as_base64_or_numbers(played, connect):
    provider = connect()
    vectors, usage = await provider.embed("embed-8", ["red mug", "tea"], timeout=10)
    assert vectors == [pytest.approx(embedding(text, "embed-8")) for text in ("red mug", "tea")]
    assert usage == Usage(input_tokens=3)

    rows = [{"index": 1, "embedding": [0, 1]}, {"index": 0, "embedding": [1, 0]}]
    played.script_embeddings(JSONResponse({"data": rows}))
    assert await provider.embed("e", ["a", "b"], timeout=10) == ([[1, 0], [0, 1]], None)


@pytest.mark.parametrize(
    "answer",
    [
        fail(500),
        JSONResponse({"data": []}),
        JSONResponse({"data": [{"embedding": []}]}),
        Response('{"data": [{"embedding": [NaN]}]}'),
    ],
)
async def test_unusable_embeddings_are_an_outage(played, connect, answer):
    played.script_embeddings(answer)
    with pytest.raises(ProviderError, match="unavailable"):
        await connect().embed("e", ["a"], timeout=10)
