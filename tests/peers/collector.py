"""A collector that speaks OTLP over HTTP."""

from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)
from starlette.responses import Response

from tests.peers.server import serving


@dataclass
class Span:
    name: str
    trace_id: str
    id: str
    parent_id: str
    has_failed: bool
    attributes: dict


@dataclass
class Collector:
    url: str = ""
    received: bytes = b""
    spans: list = field(default_factory=list)

    async def handle(self, request):
        assert (request.method, request.path) == ("POST", "/v1/traces")
        self.received += request.body
        for resource in ExportTraceServiceRequest.FromString(request.body).resource_spans:
            self.spans += [_read(span) for scope in resource.scope_spans for span in scope.spans]
        accepted = ExportTraceServiceResponse().SerializeToString()
        return Response(accepted, media_type="application/x-protobuf")

    def named(self, name):
        return [span for span in self.spans if span.name == name]

    def ancestors(self, span):
        """Their names, nearest first."""
        parent = next((each for each in self.spans if each.id == span.parent_id), None)
        return [parent.name, *self.ancestors(parent)] if parent else []


def _read(span):
    ids = (each.hex() for each in (span.trace_id, span.span_id, span.parent_span_id))
    attributes = {each.key: _plain(each.value) for each in span.attributes}
    return Span(span.name, *ids, span.status.code == span.status.STATUS_CODE_ERROR, attributes)


def _plain(value):
    held = getattr(value, value.WhichOneof("value"))
    return [_plain(each) for each in held.values] if value.HasField("array_value") else held


@asynccontextmanager
async def played_collector():
    collector = Collector()
    async with serving(collector.handle) as base_url:
        collector.url = f"{base_url}/v1/traces"
        yield collector
