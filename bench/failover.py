"""Promotes a real standby while turns are open, and leaves the old sockets silent."""

import asyncio
import signal
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import asyncpg
import httpx2

from bench.rig.deployment import Deployment, deployment, tool
from cli.stack.postgres import SETTINGS, inside
from cli.stack.process import Server, kept_port, listening
from cli.stack.programs import SERVERS, programs
from tests.pausing import paused
from tests.peers.provider import played_provider, say
from tests.peers.proxy import proxied
from tests.product import Held

WORKERS = 2
OPEN_TURNS = 10
LISTENING = "select count(*) from pg_stat_activity where query like 'LISTEN%'"
PRESENT = "select count(*) from pg_locks where locktype = 'advisory' and classid = 32382"


@contextmanager
def standby(deployed: Deployment) -> Iterator[int]:
    """Its port."""
    folder, data = programs(*SERVERS), deployed.folder / "standby"
    data.mkdir(mode=0o700)
    copy = ["-d", deployed.postgres.superuser_url, "-D", ".", "-R", "--checkpoint=fast", "-N"]
    subprocess.run([folder / "pg_basebackup", *copy], check=True, **inside(data))
    port = kept_port(deployed.folder / "standby.port")
    with Server(
        "The standby",
        [folder / "postgres", "-p", str(port), *(f"--{k}={v}" for k, v in SETTINGS.items())],
        log=deployed.folder / "standby.log",
        ready=lambda: listening(port),
        stop_signal=signal.SIGQUIT,
        options=inside(data),
    ):
        yield port


async def until(what: str, since: float, holds: Callable[[], Awaitable[bool]]) -> None:
    async with asyncio.timeout(120):
        while not await holds():  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    print(f"{time.monotonic() - since:5.1f} s  {what}")


async def measure(deployed: Deployment, standby_port: int) -> None:
    async with proxied(deployed.postgres.url) as proxy, played_provider() as provider:
        provider.respond = held = Held(say("Shipped."))
        deployed.variables["TETHER_DATABASE_URL"] = proxy.url
        deployed.variables["TETHER_MODEL_BASE_URL"] = provider.url
        starts = [deployed.api, *[deployed.worker] * WORKERS]
        await asyncio.gather(*map(asyncio.to_thread, starts))
        tenant = await asyncio.to_thread(deployed.tenant, [tool("get_order", deployed.url)])
        headers = tenant.customer("7") | {"Prefer": "respond-async"}
        async with httpx2.AsyncClient(base_url=deployed.url, headers=headers, timeout=60) as http:
            send = partial(http.post, "/v1/chat", json={"prompt": "Where is my order 1042?"})
            turns = [(await send()).json()["turn_id"] for _ in range(OPEN_TURNS)]
            await held.reached.wait()
            await asyncio.sleep(3)  # For the standby to catch up, and to be older than a restart.
            sql = await asyncpg.connect(
                deployed.postgres.superuser_url, port=standby_port, host="127.0.0.1"
            )

            async def is_accepted() -> bool:
                return (await send()).is_success

            async def counts(query: str, wanted: int) -> bool:
                async with asking:
                    return bool(await sql.fetchval(query) == wanted)

            async def are_answered() -> bool:
                answers = [(await http.get(f"/v1/turns/{turn}")).json() for turn in turns]
                return all(answer.get("text") == "Shipped." for answer in answers)

            asking = asyncio.Lock()
            await sql.execute("select pg_promote()")
            with paused(deployed.postgres.server.pid):
                proxy.port, since = standby_port, time.monotonic()
                proxy.fail_over()
                held.release()
                await asyncio.gather(
                    until("a message is accepted", since, is_accepted),
                    until("every process listens", since, partial(counts, LISTENING, len(starts))),
                    until("every worker is present", since, partial(counts, PRESENT, WORKERS)),
                    until(f"the {OPEN_TURNS} open turns are answered", since, are_answered),
                )
            await sql.close()


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        deployment(Path(folder), None) as deployed,
        standby(deployed) as port,
    ):
        asyncio.run(measure(deployed, port))


if __name__ == "__main__":
    main()
