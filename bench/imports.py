"""Imports a 3 MB document of 200 operations through the API, as JSON and as YAML.

python -m bench.imports
"""

import asyncio
import json
import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import yaml

from cli.stack.postgres import postgres
from cli.stack.temporal import temporal
from models.migrate import migrate
from tests.peers.host import played_host
from tests.peers.provider import played_provider
from tests.product import Stack, Tenant, ok

RESOURCES = 50  # Four operations each.
SCHEMAS = 700
FIELDS = 35
RUNS = 3
TICK_SECONDS = 0.005


def ref(number: int) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/Thing{number % SCHEMAS}"}


def schema(number: int) -> dict[str, Any]:
    """Each refers to five others, so every body reaches every schema, and itself."""
    fields = {
        f"field_{field}": {
            "type": "string",
            "maxLength": 200,
            "description": f"Field {field} of thing {number}, as the shop shows it.",
        }
        for field in range(FIELDS)
    }
    links = {f"link_{step}": ref(number * 3 + step) for step in range(5)}
    return {"allOf": [{"properties": fields, "required": ["field_0"]}, {"properties": links}]}


def document() -> dict[str, Any]:
    paths = {
        f"/things{number}/{{id}}": {
            "parameters": [{"name": "id", "in": "path", "schema": {"type": "integer"}}],
            **{
                method: {
                    "operationId": f"{method}Thing{number}",
                    "tags": [f"things{number}"],
                    "responses": {
                        "200": {"content": {"application/json": {"schema": ref(number)}}}
                    },
                    "requestBody": {"content": {"application/json": {"schema": ref(number)}}}
                    if method != "get"
                    else {},
                }
                for method in ("get", "post", "put", "patch")
            },
        }
        for number in range(RESOURCES)
    }
    schemas = {f"Thing{number}": schema(number) for number in range(SCHEMAS)}
    return {"openapi": "3.0.3", "paths": paths, "components": {"schemas": schemas}}


async def measure(tenant: Tenant, content: bytes) -> tuple[float, float, float]:
    """Seconds on the clock and of CPU, and the event loop's longest pause."""
    began, cpu, pause = time.perf_counter(), time.process_time(), 0.0
    query = {"base_url": "https://shop.example"}
    importing = asyncio.create_task(
        tenant.post("/v1/tools/import/openapi", content=content, params=query)
    )
    while not importing.done():
        before = time.perf_counter()
        await asyncio.sleep(TICK_SECONDS)
        pause = max(pause, time.perf_counter() - before - TICK_SECONDS)
    figures = time.perf_counter() - began, time.process_time() - cpu, pause
    assert len(ok(importing.result())["tools"]) == RESOURCES * 4
    return figures


async def run(database: object, engine: object) -> None:
    files = {
        "JSON": json.dumps(document()).encode(),
        "YAML": yaml.dump(document(), Dumper=yaml.CSafeDumper).encode(),
    }
    async with (
        played_provider() as provider,
        played_host() as host,
        Stack(database, engine, provider, host).run(with_worker=False) as tether,
    ):
        for name, content in files.items():
            runs = [await measure(await tether.tenant(), content) for _ in range(RUNS)]
            seconds, cpu, pause = sorted(runs)[RUNS // 2]
            print(
                f"{name}, {len(content) / 1e6:.1f} MB: {seconds:.2f} s ({cpu:.2f} s of CPU), "
                f"longest pause of the event loop {pause * 1000:.0f} ms"
            )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        f"Peak memory, API and client: {peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB"
    )


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as name,
        postgres(Path(name)) as database,
        temporal(Path(name)) as engine,
    ):
        migrate(database.url)
        asyncio.run(run(database, engine))
