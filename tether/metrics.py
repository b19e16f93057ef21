"""Prometheus metrics. Every label comes from a fixed set: none names a tenant or a tool."""

from prometheus_client import Counter, Gauge, Histogram, start_http_server

from tether.errors import Misconfigured

SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 60, 120)

requests = Counter("tether_requests", "HTTP requests", ["route", "status"])
turns = Counter("tether_turns", "Finished turns", ["outcome"])
turn_seconds = Histogram("tether_turn_seconds", "From acceptance to answer", buckets=SECONDS)
step_seconds = Histogram("tether_step_seconds", "Activity attempts", ["step"], buckets=SECONDS)
queue_seconds = Histogram("tether_queue_seconds", "A turn's wait for a worker", buckets=SECONDS)
open_turns = Gauge("tether_open_turns", "Turns accepted and not answered, over all tenants")
ceilings = Counter("tether_ceilings", "Turns that reached a ceiling", ["ceiling"])
tool_attempts = Counter("tether_tool_attempts", "Requests to tenants' tools", ["status"])
model_attempts = Counter("tether_model_attempts", "Requests to the provider", ["status"])
tokens = Counter("tether_tokens", "Tokens booked", ["direction"])
spend = Counter("tether_spend_usd", "Dollars booked", ["purpose"])
actions = Counter("tether_actions", "Actions that reached a status", ["status"])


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
