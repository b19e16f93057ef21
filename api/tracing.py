"""A span for each request. It names the route's template: a URL can hold a visitor's session id."""

from contextlib import suppress

from opentelemetry.context import Context
from opentelemetry.trace import SpanKind
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tether.plumbing import traces
from tether.plumbing.db import OUTAGES, Database
from tether.tenancy import keys


class Tracing:
    def __init__(self, app: ASGIApp, db: Database) -> None:
        self.app = app
        self.db = db

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/v1/"):
            return await self.app(scope, receive, send)

        async def send_noted(message: Message) -> None:
            if message["type"] == "http.response.start":
                traces.note({"http.response.status_code": message["status"]})
                if message["status"] >= 500:
                    traces.fail(str(message["status"]))
            await send(message)

        method, parent = scope["method"], await self._parent(Headers(scope=scope))
        attributes = {"http.request.method": method, "url.scheme": scope["scheme"]}
        with traces.span(method, SpanKind.SERVER, attributes, parent) as span:
            try:
                await self.app(scope, receive, send_noted)
            finally:
                if route := getattr(scope.get("route"), "path", None):
                    span.update_name(f"{method} {route}")
                    traces.note({"http.route": route})
                if caller := scope.get("state", {}).get("caller"):
                    traces.note({"tether.tenant.id": str(caller.tenant.id)})

    async def _parent(self, headers: Headers) -> Context:
        """A stranger may not join a trace, or choose to be sampled.

        `tracestate` and `baggage` are free text, which would be kept in Temporal's history.
        """
        parent, key = headers.get("traceparent"), headers.get("x-api-key", "")
        if parent and await self._is_secret(key):
            return TraceContextTextMapPropagator().extract({"traceparent": parent}, Context())
        return Context()

    async def _is_secret(self, key: str) -> bool:
        if key.startswith(keys.PREFIXES["secret"]):
            with suppress(*OUTAGES):
                async with self.db.statement() as tx:
                    return await keys.find(tx, key) is not None
        return False
