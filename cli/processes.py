"""The API and the worker as processes that drain on a signal.

Each imports its own half of Tether alone, so a worker carries no web framework.
"""

import asyncio
import errno
import gc
import logging
import os
import signal
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import asyncpg
import uvloop
from sqlalchemy.exc import DBAPIError
from temporalio.client import Client
from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig

from cli.settings import load_settings
from models.migrate import migrate
from tether.plumbing import logs
from tether.plumbing.db import OUTAGES
from tether.plumbing.errors import Misconfigured
from tether.plumbing.settings import Settings
from tether.services import Services, database_url, open_services
from workflows.client import connect

log = logging.getLogger(__name__)


def run_api(host: str, port: int) -> None:
    settings = load_settings()
    set_up(settings)

    async def main(listener: socket.socket) -> None:
        async with open_services(settings) as services:
            temporal = await connect(settings)
            stop = stop_on_signal()
            async with serving(services, temporal, listener):
                log.info("API is listening on %s:%s", *listener.getsockname()[:2])
                freeze_heap()
                await stop.wait()

    with bind(host, port) as listener:
        uvloop.run(main(listener))


def run_worker() -> None:
    import worker

    settings = load_settings()
    set_up(settings)

    async def main() -> None:
        async with open_services(settings) as services:
            temporal = await connect(settings)
            stop = stop_on_signal()
            async with worker.running(services, temporal):
                log.info("Worker is running on the queue %s", settings.temporal_task_queue)
                freeze_heap()
                await stop.wait()

    uvloop.run(main())


def set_up(settings: Settings) -> None:
    """The logs and the Temporal SDK's core, which are the process's own."""
    logs.configure(settings.log_level)
    # Left alone, the Temporal SDK's native core prints coloured text between the JSON lines.
    core = LogForwardingConfig(logging.getLogger("temporalio.core"))
    forwarded = LoggingConfig(LoggingConfig.default.filter, forwarding=core)
    # The core serves one Python thread, so more threads of its own only add wake-ups.
    os.environ.setdefault("TOKIO_WORKER_THREADS", "1")
    Runtime.set_default(Runtime(telemetry=TelemetryConfig(logging=forwarded)))


def freeze_heap() -> None:
    """What start-up has loaded lives for good. Walking it would stall every turn for 0.4 s."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)  # Most of a turn's objects are gone by then.


def run_migrations(settings: Settings) -> None:
    try:
        migrate(database_url(settings))
    except (*OUTAGES, asyncpg.PostgresError, DBAPIError, ValueError) as error:
        cause = " ".join(str(error.orig if isinstance(error, DBAPIError) else error).split())
        raise Misconfigured(
            f"The database cannot be migrated ({cause}). Check that TETHER_DATABASE_URL names a "
            "database that its role owns, where a superuser has run `CREATE EXTENSION vector`."
        ) from None


def bind(host: str, port: int) -> socket.socket:
    """Claims the port before anything slow starts. It accepts nobody until the API is ready."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise Misconfigured(
                f"Port {port} is in use. Stop what listens there, or choose another with --port."
            ) from None
        raise Misconfigured(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from None
    return listener


@asynccontextmanager
async def serving(
    services: Services, temporal: Client, listener: socket.socket
) -> AsyncIterator[None]:
    """Entered once the API listens. On exit, requests in flight finish."""
    from api import app

    host, port = listener.getsockname()[:2]
    server = app.server(app.create_app(services, temporal), host, port, services.settings)
    served = asyncio.create_task(server.serve([listener]))
    try:
        while not server.started:
            if (await asyncio.wait([served], timeout=0.02))[0]:
                raise Misconfigured("The API did not start. The log above has the cause.")
        yield
    finally:
        server.should_exit = True
        await served


def stop_signals() -> list[signal.Signals]:
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    return [signal.SIGINT, signal.SIGTERM, *([] if under_nohup else [signal.SIGHUP])]


def stop_on_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in stop_signals():
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop
