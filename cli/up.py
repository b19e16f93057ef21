"""`tether up` and `tether demo`: the servers, then the API and a worker in this one process."""

import asyncio
import os
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import typer
import uvloop

import worker
from cli.processes import (
    bind,
    freeze_heap,
    run_migrations,
    serving,
    set_up,
    stop_on_signal,
    stop_signals,
)
from cli.settings import load_settings
from cli.stack.local import LocalStack, claimed, fetch_servers, local_stack
from cli.stack.process import HOST
from tether.llm.prices import Prices
from tether.services import open_services
from workflows.client import connect


def run_stack(folder: Path, port: int, *, with_worker: bool, with_demo: bool) -> None:
    settings = load_settings()
    set_up(settings)
    Prices(settings)  # A model with no price stops us before any server starts.
    with claimed(folder), bind(HOST, port) as listener:
        # A download cannot be cancelled, and there is nothing to stop yet.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        fetch_servers(folder, settings, with_mail=with_demo)
        for number in stop_signals():
            signal.signal(number, signal.default_int_handler)
        url = f"http://{HOST}:{listener.getsockname()[1]}"
        with (
            suppress(KeyboardInterrupt),
            local_stack(folder, settings, url, with_mail=with_demo) as stack,
        ):
            run_migrations(stack.settings)
            stack.write_env()
            uvloop.run(_serve(stack, listener, with_worker=with_worker, with_demo=with_demo))


async def _serve(
    stack: LocalStack, listener: socket.socket, *, with_worker: bool, with_demo: bool
) -> None:
    stop = stop_on_signal()
    async with AsyncExitStack() as running:
        services = await running.enter_async_context(open_services(stack.settings))
        # With one client for both, Temporal hands a new turn straight to this worker.
        temporal = await connect(stack.settings)
        if with_worker:
            await running.enter_async_context(worker.running(services, temporal))
        await running.enter_async_context(serving(services, temporal, listener))
        shop_links = await _open_shop(stack, running) if with_demo else {}
        freeze_heap()
        _announce(stack, shop_links, with_worker=with_worker)
        while not stop.is_set():
            stack.check()
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 1)


async def _open_shop(stack: LocalStack, running: AsyncExitStack) -> dict[str, str]:
    from demo import launch

    assert stack.settings.admin_key
    admin_key = stack.settings.admin_key.get_secret_value()
    shop = await running.enter_async_context(
        launch.running(stack.settings.url, admin_key, stack.folder)
    )
    stack.write_env(shop.settings)
    if sys.stdout.isatty() and _has_display():
        page = next(iter(shop.links.values()))
        # Opening can block for as long as the browser runs.
        threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()
    return shop.links


def _has_display() -> bool:
    return sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _announce(stack: LocalStack, shop_links: dict[str, str], *, with_worker: bool) -> None:
    settings = stack.settings
    rows = shop_links | stack.links | shop_links  # The shop's come first, and win.
    rows["Model"] = settings.model if settings.has_model else "none (set TETHER_MODEL_API_KEY)"
    if not with_worker:
        rows["Worker"] = "none (load the settings, then run `tether worker`)"
    width = max(map(len, rows))
    table = "\n".join(f"  {label:<{width}}  {value}" for label, value in rows.items())
    typer.echo(f"\nTether is running. Ctrl-C stops it.\n\n{table}\n")
