"""Optional OpenTelemetry spans, named by the GenAI conventions. None holds what anybody said.

The tracer is not OpenTelemetry's global one. That would also wake the tracing that is built into
FastAPI and the MCP client, which records query strings and exceptions' text.
"""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar
from urllib.parse import urlsplit

from opentelemetry.context import Context
from opentelemetry.trace import INVALID_SPAN, Span, SpanKind, StatusCode, Tracer, get_current_span

from tether.plumbing.errors import Misconfigured
from tether.plumbing.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")
Attributes = Mapping[str, str | int | float | bool | list[str] | None]

_OVER_HTTP = (
    "Traces go by OTLP over HTTP. Set TETHER_TRACES_URL to an address such as"
    " http://collector:4318/v1/traces, or set OTEL_TRACES_EXPORTER=none."
)

log = logging.getLogger(__name__)
tracer: Tracer | None = None  # The process's, while it exports.


def endpoint(settings: Settings) -> str | None:
    """Where spans go, if anywhere."""
    variable = os.environ.get
    exporter = variable("OTEL_TRACES_EXPORTER", "").lower()
    if variable("OTEL_SDK_DISABLED", "").lower() == "true" or exporter == "none":
        return None
    base = variable("OTEL_EXPORTER_OTLP_ENDPOINT")
    url = (
        settings.traces_url
        or variable("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
        or (base and f"{base.rstrip('/')}/v1/traces")
    )
    if not url:
        return None
    protocol = variable("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL") or variable(
        "OTEL_EXPORTER_OTLP_PROTOCOL"
    )
    if _is_http(url) and (settings.traces_url or protocol != "grpc"):
        return url
    if settings.traces_url:
        raise Misconfigured(_OVER_HTTP)
    log.warning(_OVER_HTTP)  # A platform may set those variables for all of its programs.
    return None


def _is_http(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname)


@asynccontextmanager
async def exporting(settings: Settings) -> AsyncIterator[None]:
    """Sends what is left on exit. Without an endpoint, the SDK is not even imported."""
    global tracer
    if (url := endpoint(settings)) is None:
        yield
        return
    from tether.plumbing import otlp

    provider = otlp.provider(url)
    earlier, tracer = tracer, provider.get_tracer("tether")
    try:
        yield
    finally:
        tracer = earlier
        await asyncio.to_thread(provider.shutdown)


@contextmanager
def span(
    name: str, kind: SpanKind, attributes: Attributes, parent: Context | None = None
) -> Iterator[Span]:
    if tracer is None:
        yield INVALID_SPAN
        return
    with tracer.start_as_current_span(
        name, parent, kind, record_exception=False, set_status_on_exception=False
    ) as current:
        note(attributes)
        try:
            yield current
        except Exception as error:
            fail(type(error).__name__)
            raise


@contextmanager
def operation(
    name: str, target: str, attributes: Attributes, kind: SpanKind = SpanKind.CLIENT
) -> Iterator[None]:
    with span(f"{name} {target}", kind, {"gen_ai.operation.name": name, **attributes}):
        yield


@contextmanager
def tool_call(name: str, kind: str) -> Iterator[None]:
    attributes = {
        "gen_ai.tool.name": name,
        "gen_ai.tool.type": "function",
        "tether.tool.kind": kind,
    }
    with operation("execute_tool", name, attributes, SpanKind.INTERNAL):
        yield


def retrieval(search: Callable[P, Awaitable[T]]) -> Callable[P, Awaitable[T]]:
    @wraps(search)
    async def traced(*args: P.args, **kwargs: P.kwargs) -> T:
        with operation("retrieval", "knowledge", {"gen_ai.data_source.id": "knowledge"}):
            return await search(*args, **kwargs)

    return traced


def note(attributes: Attributes) -> None:
    """Adds those that have a value to the current span."""
    if tracer:
        given = {name: value for name, value in attributes.items() if value is not None}
        get_current_span().set_attributes(given)


def fail(error_type: str) -> None:
    note({"error.type": error_type})
    get_current_span().set_status(StatusCode.ERROR)


def tool_ended(status: str, http_status: int | None = None) -> None:
    note({"http.response.status_code": http_status})
    if status != "ok":
        fail(status)
