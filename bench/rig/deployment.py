"""Tether's real processes, on a Postgres and a Temporal server of their own."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import httpx2
import jwt

from bench.rig.processes import process
from bench.rig.stand_ins import MODEL
from cli.stack.postgres import Postgres, postgres
from cli.stack.process import HOST, Server, kept_port, listening
from cli.stack.temporal import Temporal, temporal
from models.migrate import migrate

ADMIN_KEY = "bench-admin-key"
PRICE = {"input": 1, "output": 5}  # Dollars per million tokens.
NEVER = 2**32  # A token's expiry.


@dataclass(frozen=True)
class Tenant:
    id: str
    secret_key: str
    signing_secret: str

    def customer(self, name: str) -> dict[str, str]:
        """The headers of this customer's requests."""
        token = jwt.encode({"sub": name, "exp": NEVER}, self.signing_secret)
        return {"X-Api-Key": self.secret_key, "X-Tether-Customer-Token": token}


def tool(name: str, host_url: str, **fields: object) -> dict[str, object]:
    return {
        "name": name,
        "domain": "orders",
        "description": name.replace("_", " "),
        "parameters": {
            "type": "object",
            "properties": {"order_id": {"type": "string"}},
            "required": ["order_id"],
        },
        "url": f"{host_url}/{name}",
        "kind": "read",
        "audience": ["customer"],
    } | fields


@dataclass
class Deployment:
    """`up`, `api` and `worker` return once the process serves. All end with the deployment."""

    folder: Path
    postgres: Postgres
    temporal: Temporal
    port: int
    variables: dict[str, str]
    running: ExitStack
    _numbers: Iterator[int] = field(default_factory=lambda: count(1))

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def up(self) -> Server:
        return self._run("up", "--port", str(self.port), ready=lambda _: listening(self.port))

    def api(self) -> Server:
        return self._run("api", "--port", str(self.port), ready=lambda _: listening(self.port))

    def worker(self) -> Server:
        return self._run("worker", ready=lambda log: "Worker is running" in log.read_text())

    def tenant(self, tools: list[dict[str, object]], plan: str = "scale", **limits: Any) -> Tenant:
        with httpx2.Client(base_url=self.url, timeout=60, trust_env=False) as http:
            body = {"name": "Bench", "plan": plan, "limits": limits}
            made = http.post("/v1/admin/tenants", json=body, headers={"X-Api-Key": ADMIN_KEY})
            keys = made.raise_for_status().json()
            headers = {"X-Api-Key": keys["secret_key"]}
            http.put("/v1/tools", json={"tools": tools}, headers=headers).raise_for_status()
        return Tenant(keys["id"], keys["secret_key"], keys["signing_secret"])

    def _run(self, command: str, *flags: str, ready: Callable[[Path], bool]) -> Server:
        log = self.folder / f"{command}-{next(self._numbers)}.log"
        program = [Path(sys.executable).with_name("tether"), command, *flags]
        return self.running.enter_context(process(log, program, lambda: ready(log), self.variables))


@contextmanager
def deployment(folder: Path, provider_url: str | None, **settings: object) -> Iterator[Deployment]:
    """Every setting that is not named here or by the caller keeps its default."""
    with ExitStack() as running:
        database = running.enter_context(postgres(folder))
        migrate(database.url)
        engine = running.enter_context(temporal(folder))
        settings |= {
            "admin_key": ADMIN_KEY,
            "encryption_key": "bench-encryption-key",
            "database_url": database.url,
            "temporal_address": engine.address,
            "allow_private_hosts": True,
            "model_base_url": provider_url,
            "model": MODEL,
            "model_prices": json.dumps({MODEL: PRICE}),
        }
        variables = {
            f"TETHER_{name.upper()}": str(value)
            for name, value in settings.items()
            if value is not None
        }
        port = kept_port(folder / "api.port")
        yield Deployment(folder, database, engine, port, variables, running)
