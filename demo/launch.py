"""Serves the shop beside a running Tether, and registers it there."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
import uvicorn
from fastapi import FastAPI

from demo.account import dashboard_link, open_account, register
from demo.shop import create_app
from demo.store import DEMO_CUSTOMER

HOST = "127.0.0.1"


@dataclass(frozen=True)
class RunningShop:
    links: dict[str, str]  # What to open, the shop's page first.
    settings: dict[str, str]  # What `tether chat` needs to speak as the demo customer.


@asynccontextmanager
async def running(tether_url: str, admin_key: str, folder: Path) -> AsyncIterator[RunningShop]:
    file = folder / "demo-shop.json"
    async with httpx2.AsyncClient(base_url=tether_url, timeout=30, trust_env=False) as tether:
        account = await open_account(tether, admin_key, file)
        with _listen(account.port) as listener:
            account.port = listener.getsockname()[1]
            account.save(file)
            async with serving(create_app(account, tether_url), listener) as url:
                await register(tether, account, url, file)
                yield RunningShop(
                    links={"Shop": url, "Dashboard": await dashboard_link(tether, account)},
                    settings={
                        "TETHER_API_KEY": account.secret_key,
                        "TETHER_PUBLISHABLE_KEY": account.publishable_key,
                        "TETHER_CUSTOMER_ID": DEMO_CUSTOMER,
                    },
                )


def _listen(last_port: int) -> socket.socket:
    """Last run's port if it is free, so that open pages and staged actions still find the shop."""
    try:
        return socket.create_server((HOST, last_port))
    except OSError:
        return socket.create_server((HOST, 0))


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # Ctrl-C belongs to the program around the shop.


@asynccontextmanager
async def serving(app: FastAPI, listener: socket.socket) -> AsyncIterator[str]:
    """The socket already listens, so a request that comes early waits for the server."""
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app, lifespan="off", log_config=None, access_log=False, timeout_graceful_shutdown=1
    )
    server = _Server(config)
    url = f"http://{HOST}:{listener.getsockname()[1]}"
    served = asyncio.create_task(server.serve([listener]))
    try:
        yield url
    finally:
        server.should_exit = True
        await served
