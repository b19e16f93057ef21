"""One trace from a request to each call, with no word of anybody's in it."""

import pytest
from opentelemetry.trace import SpanKind
from starlette.responses import JSONResponse
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.worker import Replayer

import worker
from tests.peers.collector import played_collector
from tests.peers.provider import call, fail, say
from tests.product import eventually, ok
from tests.workflows.test_replay import RECORDED, history
from tether.plumbing import traces
from tether.plumbing.errors import Misconfigured
from tether.plumbing.settings import Settings
from workflows.client import connect

MARKER = "zebrafish"
TRACE_ID, SPAN_ID = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
JOINING = {
    "traceparent": f"00-{TRACE_ID}-{SPAN_ID}-01",
    "tracestate": f"shop={MARKER}",
    "baggage": f"name={MARKER}",
}


@pytest.fixture
async def collector():
    async with played_collector() as collector:
        yield collector


async def test_a_turn_is_one_trace_with_no_words(stack, collector, provider, host):
    order = {"order_id": MARKER}
    host.on("/get_order", JSONResponse({"error": MARKER}, 500), {"status": MARKER})
    host.on("/refund_order", {"refunded": MARKER})
    provider.script(
        fail(500, message=MARKER),
        call(("get_order", order), ("tether_search_documents", {"query": MARKER}), (MARKER, {})),
        call(("refund_order", order)),
        say(f"About {MARKER}.", usage=(321, 12)),
    )
    async with stack.run(traces_url=collector.url) as product:
        tenant = await product.tenant()
        await tenant.register(tenant.tool(), tenant.write_tool())
        document = ok(await tenant.post("/v1/knowledge", json={"text": f"Orders of {MARKER}."}))

        async def is_indexed():
            return ok(await tenant.get(f"/v1/knowledge/{document['id']}"))["status"] == "ready"

        await eventually(is_indexed)
        customer = tenant.customer(MARKER)
        answer = await customer.chat(f"Refund my order {MARKER}", MARKER, headers=JOINING)
        [action] = answer["actions"]
        ok(await customer.post(f"/v1/actions/{action['id']}/confirm"))
        await customer.settled(action)
        ok(await customer.get(f"/v1/conversations/{MARKER}", params={"search": MARKER}))
        await tenant.get(f"/v1/{MARKER}")
        await tenant.visitor().get("/v1/conversations", headers=JOINING)
        await product.http.get("/v1/usage", headers=JOINING | {"X-Api-Key": f"tsk_{MARKER}"})
        turn = await product.history(f"turn-{answer['turn_id']}")
        await product.history(f"action-{action['id']}")

    for secret in (MARKER, tenant.keys["secret_key"], tenant.keys["signing_secret"]):
        assert secret.encode() not in collector.received
    assert not any(MARKER.encode() in event.SerializeToString() for event in turn.events)

    [request] = [span for span in collector.spans if span.parent_id == SPAN_ID]
    assert (request.name, request.trace_id) == ("POST /v1/chat", TRACE_ID)
    assert request.attributes["tether.tenant.id"] == str(tenant.id)
    for name, failures in {
        "chat test-model": [True, False, False, False],
        "execute_tool get_order": [True, False],
        "execute_tool tether_search_documents": [False],
        "retrieval knowledge": [False, False],
    }.items():
        spans = collector.named(name)
        assert [span.has_failed for span in spans] == failures, name
        assert {span.trace_id for span in spans} == {TRACE_ID}
        assert {collector.ancestors(span)[-1] for span in spans} == {request.name}
    assert (
        collector.named("chat test-model")[-1].attributes.items()
        >= {
            "gen_ai.operation.name": "chat",
            "gen_ai.request.model": "test-model",
            "gen_ai.response.finish_reasons": ["stop"],
            "gen_ai.usage.input_tokens": 321,
            "gen_ai.usage.output_tokens": 12,
        }.items()
    )
    [write] = collector.named("execute_tool refund_order")
    assert collector.ancestors(write)[-1] == "POST /v1/actions/{action_id}/confirm"


async def test_histories_from_before_tracing_replay_with_it_on(stack, collector):
    settings = stack.settings(traces_url=collector.url)
    async with traces.exporting(settings):
        interceptors = (await connect(settings)).config()["interceptors"]
        replayer = Replayer(
            workflows=worker.WORKFLOWS,
            workflow_runner=worker.SANDBOX,
            data_converter=pydantic_data_converter,
            interceptors=interceptors,
        )

        async def recorded():
            for name in RECORDED:
                yield history(name)

        assert interceptors
        assert not (await replayer.replay_workflows(recorded())).replay_failures


async def test_an_exceptions_text_never_leaves(stack, collector):
    async with traces.exporting(stack.settings(traces_url=collector.url)):
        with (
            pytest.raises(ValueError),
            traces.tracer.start_as_current_span("a library's"),
            traces.span("ours", SpanKind.INTERNAL, {}),
        ):
            raise ValueError(MARKER)

    assert [span.has_failed for span in collector.spans] == [True, True]
    assert collector.named("ours")[0].attributes == {"error.type": "ValueError"}
    assert MARKER.encode() not in collector.received


@pytest.mark.parametrize(
    ("variables", "url"),
    [
        ({}, None),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "http://a.example/"}, "http://a.example/v1/traces"),
        ({"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "http://a.example/in"}, "http://a.example/in"),
        ({"TETHER_TRACES_URL": "http://a.example", "OTEL_SDK_DISABLED": "true"}, None),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "http://a.example", "OTEL_TRACES_EXPORTER": "none"}, None),
    ],
)
def test_the_standard_variables_name_the_endpoint(monkeypatch, variables, url):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)

    assert traces.endpoint(Settings(_env_file=None)) == url


def test_an_endpoint_that_is_not_http_stops_start_up():
    with pytest.raises(Misconfigured, match="TETHER_TRACES_URL"):
        traces.endpoint(Settings(_env_file=None, traces_url="collector:4317"))


def test_a_platforms_grpc_collector_stops_nothing(monkeypatch, caplog):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://collector:4317")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")

    assert traces.endpoint(Settings(_env_file=None)) is None
    assert "TETHER_TRACES_URL" in caplog.text
