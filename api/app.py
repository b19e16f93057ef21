import asyncio
import importlib
import pkgutil
import socket
from importlib.metadata import version
from typing import cast

import uvicorn
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from temporalio.client import Client

from api import errors, routes
from api.counting import Counting
from api.screening import Screening
from api.tracing import Tracing
from tether.plumbing import traces
from tether.plumbing.settings import Settings
from tether.services import Services


def create_app(services: Services, temporal: Client) -> FastAPI:
    # No /docs page: it would load its scripts from another site.
    app = FastAPI(title="Tether", version=version("tether"), docs_url=None, redoc_url=None)
    app.state.services = services
    app.state.temporal = temporal
    app.state.stopping = asyncio.Event()
    errors.install(app)
    app.add_middleware(Screening, settings=services.settings)
    app.add_middleware(Counting)
    if traces.tracer:
        app.add_middleware(Tracing, db=services.db)
    # A preflight carries no key, so origins are held to the tenant's list by `api.auth` instead.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=["Retry-After", "Location"],
    )
    for module in pkgutil.iter_modules(routes.__path__):
        app.include_router(importlib.import_module(f"api.routes.{module.name}").router)
    return app


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Uvicorn waits for every response to end, and a stream ends only when it is told to."""
        cast(FastAPI, self.config.app).state.stopping.set()
        await super().shutdown(sockets)


def server(app: FastAPI, host: str, port: int, settings: Settings) -> uvicorn.Server:
    return _Server(
        uvicorn.Config(
            app,
            host=host,
            port=port,
            lifespan="off",
            log_config=None,
            access_log=False,  # A URL can hold a visitor's session id.
            server_header=False,
            timeout_keep_alive=75,  # Longer than a proxy's, so that the proxy closes first.
            timeout_graceful_shutdown=round(settings.shutdown_grace_seconds),
        )
    )
