"""Sends spans to a collector, in batches, from a thread of its own."""

from collections.abc import Sequence
from importlib.metadata import version

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExportResult
from opentelemetry.trace import Status


def provider(url: str) -> TracerProvider:
    """The sampler, the headers and the batches follow the standard `OTEL_*` variables."""
    ours = Resource.create({"service.name": "tether", "service.version": version("tether")})
    made = TracerProvider(
        resource=ours.merge(OTELResourceDetector().detect()), shutdown_on_exit=False
    )
    made.add_span_processor(BatchSpanProcessor(_Wordless(endpoint=url)))
    return made


class _Wordless(OTLPSpanExporter):
    """Temporal's spans quote exceptions, in events and in the status. Neither leaves."""

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        return super().export([_without_words(span) for span in spans])


def _without_words(span: ReadableSpan) -> ReadableSpan:
    return ReadableSpan(
        name=span.name,
        context=span.context,
        parent=span.parent,
        resource=span.resource,
        attributes=span.attributes,
        links=span.links,
        kind=span.kind,
        status=Status(span.status.status_code),
        start_time=span.start_time,
        end_time=span.end_time,
        instrumentation_scope=span.instrumentation_scope,
    )
