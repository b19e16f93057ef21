"""Prometheus metrics. Every label comes from a fixed set: none names a tenant or a tool."""

from collections.abc import Iterable
from typing import get_args

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    disable_created_metrics,
    start_http_server,
)

from models.contracts.turn import Ceiling, Outcome
from tether.plumbing.errors import Misconfigured

SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 60, 120)

disable_created_metrics()  # type: ignore[no-untyped-call]


def _counter(name: str, counts: str, label: str, values: Iterable[str]) -> Counter:
    """Each series starts at 0, or `increase` would miss its first event."""
    counter = Counter(f"tether_{name}", counts, [label])
    for value in values:
        counter.labels(value)
    return counter


requests = Counter("tether_requests", "HTTP requests", ["route", "status"])
turns = _counter("turns", "Finished turns", "outcome", get_args(Outcome))
turn_seconds = Histogram("tether_turn_seconds", "From acceptance to answer", buckets=SECONDS)
step_seconds = Histogram("tether_step_seconds", "Activity attempts", ["step"], buckets=SECONDS)
queue_seconds = Histogram("tether_queue_seconds", "A turn's wait for a worker", buckets=SECONDS)
ceilings = _counter("ceilings", "Turns that reached a ceiling", "ceiling", get_args(Ceiling))
tool_attempts = _counter(
    "tool_attempts",
    "Requests to tenants' tools and context sections",
    "status",
    ("ok", "refused", "failed", "timeout", "unreachable", "too_large", "blocked"),
)
model_attempts = _counter(
    "model_attempts",
    "Requests to the provider",
    "status",
    (
        "ok",
        "unavailable",
        "billing",
        "denied",
        "too_long",
        "thread_lost",
        "late_system",
        "against_policy",
        "rejected",
    ),
)
own_model_attempts = Counter(
    "tether_own_model_attempts", "Requests to tenants' own models", ["status"]
)
fallback_replies = Counter("tether_fallback_replies", "Replies by the instance's fallback models")
tokens = _counter("tokens", "Tokens booked", "direction", ("input", "output"))
spend = _counter(
    "spend_usd",
    "Dollars booked",
    "purpose",
    ("answer", "transcription", "embedding", "preferences"),
)
actions = _counter(
    "actions",
    "Actions that reached a status",
    "status",
    ("pending", "executing", "succeeded", "failed", "unknown", "rejected", "expired"),
)
webhook_attempts = _counter(
    "webhook_attempts", "Requests to tenants' webhooks", "status", ("delivered", "failed")
)
chore_failures = Counter("tether_chore_failures", "Failed chores of the reconciler", ["chore"])

# The API reads these from Postgres at each scrape, so they are true while no worker runs.
BACKLOG = CollectorRegistry()
open_turns = Gauge("tether_open_turns", "Turns accepted and not answered", registry=BACKLOG)
oldest_turn = Gauge("tether_oldest_turn_seconds", "The oldest open turn's age", registry=BACKLOG)


def serve(address: str) -> None:
    """For a worker, which has no API to serve them on."""
    host, _, port = address.rpartition(":")
    try:
        start_http_server(int(port), host or "127.0.0.1")
    except (OSError, ValueError, OverflowError) as error:
        raise Misconfigured(
            f"Cannot serve metrics on {address} ({error})."
            " Set TETHER_WORKER_METRICS_ADDRESS to a free host:port."
        ) from None
