import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from temporalio.service import RPCError

from api.context import Shared, Temporal
from tether.plumbing import metrics
from tether.plumbing.db import OUTAGES, Database
from tether.turns import store

PROBE_SECONDS = 2

T = TypeVar("T")

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def alive() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/readyz")
async def ready(services: Shared, temporal: Temporal) -> JSONResponse:
    takes_writes, engine = await asyncio.gather(
        _answer(services.db.takes_writes()), _answer(temporal.service_client.check_health())
    )
    checks = {"database": bool(takes_writes), "temporal": bool(engine)}
    if failing := " and ".join(name for name, is_well in checks.items() if not is_well):
        message = f"No answer from {failing}."
        if takes_writes is False:
            message = "The database is out of disk, or read-only."
        return JSONResponse({"error": "not_ready", "message": message, **checks}, 503)
    return JSONResponse({"status": "ok", **checks})


@router.get("/metrics")
async def scrape(services: Shared) -> Response:
    """For Prometheus. The backlog's gauges are left out while Postgres does not answer."""
    is_measured = await _answer(_measure_backlog(services.db))
    backlog = generate_latest(metrics.BACKLOG) if is_measured else b""
    return Response(generate_latest() + backlog, media_type=CONTENT_TYPE_LATEST)


async def _measure_backlog(db: Database) -> bool:
    async with db.system() as tx:
        count, age = await store.backlog(tx)
    metrics.open_turns.set(count)
    metrics.oldest_turn.set(age.total_seconds())
    return True


async def _answer(probe: Coroutine[Any, Any, T]) -> T | None:
    """None if there is none in time. Shielded, as a silent server holds up a cancellation too."""
    task = asyncio.create_task(probe)
    try:
        return await asyncio.wait_for(asyncio.shield(task), PROBE_SECONDS)
    except (*OUTAGES, RPCError):
        return None
    finally:
        task.cancel()
