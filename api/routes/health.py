import asyncio
from collections.abc import Awaitable

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from temporalio.service import RPCError

from api.context import Shared, Temporal
from tether.plumbing import metrics
from tether.plumbing.db import OUTAGES, Database
from tether.turns import store

PROBE_SECONDS = 2

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def alive() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/readyz")
async def ready(services: Shared, temporal: Temporal) -> JSONResponse:
    database, engine = await asyncio.gather(
        _answers(services.db.ping()), _answers(temporal.service_client.check_health())
    )
    checks = {"database": database, "temporal": engine}
    if silent := " and ".join(name for name, answers in checks.items() if not answers):
        return JSONResponse(
            {"error": "not_ready", "message": f"No answer from {silent}.", **checks}, 503
        )
    return JSONResponse({"status": "ok", **checks})


@router.get("/metrics")
async def scrape(services: Shared) -> Response:
    """For Prometheus. The backlog's gauges are left out while Postgres does not answer."""
    is_measured = await _answers(_measure_backlog(services.db))
    backlog = generate_latest(metrics.BACKLOG) if is_measured else b""
    return Response(generate_latest() + backlog, media_type=CONTENT_TYPE_LATEST)


async def _measure_backlog(db: Database) -> None:
    async with db.system() as tx:
        count, age = await store.backlog(tx)
    metrics.open_turns.set(count)
    metrics.oldest_turn.set(age.total_seconds())


async def _answers(probe: Awaitable[object]) -> bool:
    try:
        return await asyncio.wait_for(probe, PROBE_SECONDS) is not False
    except (*OUTAGES, RPCError):
        return False
