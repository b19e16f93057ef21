"""A running Tether, driven over HTTP as its users drive it."""

import asyncio
import json
import os
import socket
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from uuid import UUID, uuid4
from weakref import WeakSet

import httpx2
import jwt
from pydantic import SecretStr
from pydantic_core import to_json

import worker
from api.app import create_app, server
from tether.plumbing.settings import Settings
from tether.services import open_services
from workflows.client import connect

ADMIN_KEY = "test-admin-key"
PRICES = {
    "test-model": {"input": 1, "output": 5},
    "test-deep": {"input": 2, "output": 10},
    "test-embedding": {"input": 0.1},
}
EVERYONE = ["customer", "staff", "visitor"]


async def eventually(probe, seconds=60):
    """Awaits `probe()` until it gives something true, and returns that."""
    async with asyncio.timeout(seconds):
        while not (found := await probe()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return found


def ok(response):
    """The body of a response that must have succeeded."""
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json() if response.content else None


async def server_events(response):
    """(name, body, id) for each event of a streamed response."""
    async for event in httpx2.EventSource(response):
        yield event.event, json.loads(event.data), event.id


class Held:
    """An answer for the played provider or host, kept back until `release()`."""

    every = WeakSet()

    def __init__(self, answer):
        self.answer = answer
        self.reached = asyncio.Event()
        self._released = asyncio.Event()
        self.release = self._released.set
        self.every.add(self)

    async def __call__(self, request):
        self.reached.set()
        await self._released.wait()
        return self.answer


def refusal(response):
    return response.status_code, response.json()["error"]


def environment(settings):
    """For a process that is to have these settings."""
    variables = dict(os.environ)
    for name, value in settings.model_dump(exclude_defaults=True).items():
        plain = value.get_secret_value() if isinstance(value, SecretStr) else value
        variables[f"TETHER_{name.upper()}"] = (
            plain if isinstance(plain, str) else to_json(plain).decode()
        )
    return variables


@dataclass
class Stack:
    postgres: object
    temporal: object
    provider: object
    host: object

    def settings(self, **changes):
        defaults = {
            "admin_key": ADMIN_KEY,
            "encryption_key": "test-encryption-key",
            "database_url": self.postgres.url,
            "temporal_address": self.temporal.address,
            "temporal_task_queue": f"test-{uuid4()}",
            "allow_private_hosts": True,
            "model_base_url": self.provider.url,
            "model": "test-model",
            "deep_model": "test-deep",
            "model_prices": PRICES,
            "shutdown_grace_seconds": 0,
            "reconcile_seconds": 3600,  # Another Tether's reconciler would take a test's turns.
        }
        return Settings(_env_file=None, **defaults | changes)

    @asynccontextmanager
    async def run(self, with_worker=True, **changes):
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        settings = self.settings(url=url, **changes)
        async with AsyncExitStack() as running:
            services = await running.enter_async_context(open_services(settings))
            temporal = await connect(settings)
            if with_worker:
                await running.enter_async_context(worker.running(services, temporal))
            api = server(create_app(services, temporal), "127.0.0.1", 0, settings)
            serving = asyncio.create_task(api._serve([listener]))  # `serve` would take SIGINT.
            try:
                async with httpx2.AsyncClient(base_url=url, timeout=90, trust_env=False) as http:
                    yield Product(url, services, temporal, http, self.host)
            finally:
                api.should_exit = api.force_exit = True
                await serving
                for held in Held.every:  # A worker stops only once its paid calls have ended.
                    held.release()


@dataclass(frozen=True)
class Client:
    """Sends its headers with every request: `await client.post("/v1/keys", json={...})`."""

    http: httpx2.AsyncClient
    headers: dict
    params: dict = field(default_factory=dict)

    def request(self, method, path, headers=None, params=None, **options):
        headers, params = self.headers | (headers or {}), self.params | (params or {})
        return self.http.request(method, path, headers=headers, params=params or None, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def put(self, path, **options):
        return self.request("PUT", path, **options)

    def patch(self, path, **options):
        return self.request("PATCH", path, **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)

    def stream(self, method, path, headers=None, **options):
        headers = self.headers | {"Accept": "text/event-stream"} | (headers or {})
        return self.http.stream(method, path, headers=headers, **options)

    def send(self, prompt, session=None, headers=None, **fields):
        body = {"prompt": prompt, **({"sessionId": session} if session else {}), **fields}
        return self.post("/v1/chat", json=body, headers=headers)

    async def chat(self, prompt, session=None, **fields):
        return ok(await self.send(prompt, session, **fields))

    async def send_async(self, prompt, session=None, **fields):
        return ok(await self.send(prompt, session, {"Prefer": "respond-async"}, **fields))

    async def answer(self, accepted):
        """Waits for the answer to a turn that `send_async` began."""

        async def finished():
            is_visitor = self.headers["X-Api-Key"].startswith("tpk")
            proof = {"session_id": accepted["session_id"]} if is_visitor else None
            response = await self.get(f"/v1/turns/{accepted['turn_id']}", params=proof)
            return response.status_code != 202 and ok(response)

        return await eventually(finished)

    async def settled(self, action):
        """Waits for a confirmed action to finish."""

        async def finished():
            now = ok(await self.get(f"/v1/actions/{action['id']}"))
            return now["status"] not in ("pending", "executing") and now

        return await eventually(finished)


@dataclass(frozen=True, kw_only=True)
class Tenant(Client):
    """The tenant's backend, with its secret key."""

    keys: dict
    host: object

    @property
    def id(self):
        return UUID(self.keys["id"])

    def with_key(self, kind):
        return Client(self.http, {"X-Api-Key": self.keys[f"{kind}_key"]})

    def token(self, customer_id, seconds=3600):
        claims = {"sub": customer_id, "exp": time.time() + seconds}
        return jwt.encode(claims, self.keys["signing_secret"])

    def customer(self, customer_id="7", key="secret"):
        token = {"X-Tether-Customer-Token": self.token(customer_id)}
        return Client(self.http, self.with_key(key).headers | token)

    def staff(self, user_id="agent-1"):
        return replace(self, headers=self.headers | {"X-Tether-User-Id": user_id})

    def visitor(self):
        return self.with_key("publishable")

    def tool(self, name="get_order", **fields):
        """A tool on the played host at /<name>: by default a read of one order, open to all."""
        return {
            "name": name,
            "domain": "orders",
            "description": name.replace("_", " "),
            "parameters": {
                "type": "object",
                "properties": {"order_id": {"type": "string"}},
                "required": ["order_id"],
            },
            "url": self.host.url(f"/{name}"),
            "kind": "read",
            "audience": EVERYONE,
        } | fields

    def write_tool(self, name="refund_order", **fields):
        return self.tool(name, kind="write", **fields)

    async def register(self, *tools):
        return ok(await self.put("/v1/tools", json={"tools": list(tools)}))


@dataclass(frozen=True)
class Product:
    url: str
    services: object
    temporal: object
    http: httpx2.AsyncClient
    host: object

    @property
    def admin(self):
        return Client(self.http, {"X-Api-Key": ADMIN_KEY})

    @asynccontextmanager
    async def worker_process(self):
        """A real `tether worker` with these settings, for a test to kill."""
        process = await asyncio.create_subprocess_exec(
            Path(sys.executable).with_name("tether"),
            "worker",
            env=environment(self.services.settings),
        )
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    @asynccontextmanager
    async def worker(self):
        """With a client of its own, since one client may have only one worker for a queue."""
        async with worker.running(self.services, await connect(self.services.settings)):
            yield

    async def reconcile(self):
        assert await self.failed_chores() == []

    async def failed_chores(self):
        """Runs the reconciler once."""
        queue = self.services.settings.temporal_task_queue
        return await self.temporal.execute_workflow(
            "reconcile", id=f"reconcile-{uuid4()}", task_queue=queue
        )

    async def history(self, workflow_id):
        handle = self.temporal.get_workflow_handle(workflow_id)
        await handle.result()
        return await handle.fetch_history()

    async def tenant(self, plan="scale", **fields):
        body = {"name": "Test shop", "plan": plan, **fields}
        keys = ok(await self.admin.post("/v1/admin/tenants", json=body))
        return Tenant(self.http, {"X-Api-Key": keys["secret_key"]}, keys=keys, host=self.host)
