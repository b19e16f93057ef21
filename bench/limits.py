"""Passes each stated limit, on a real API and worker that each have a cap on their memory.

It prints the refusal, how long it took, and how far the processes grew. Linux only.
"""

import argparse
import asyncio
import gzip
import json
import sys
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import httpx2
import psutil
import uvloop
from starlette.responses import HTMLResponse, Response

from bench.rig.deployment import ADMIN_KEY, Deployment, deployment, tool
from bench.rig.load import client
from bench.rig.processes import peak_growth_mb, resident_mb, workspace
from tests.imports.documents import document
from tests.peers.host import PlayedHost, played_host
from tests.peers.provider import call, played_provider, say
from tests.product import Client, Held, eventually, ok
from tests.readers.files import docx, pdf, writing
from tether.plumbing.settings import MB


@dataclass
class Trials:
    http: httpx2.AsyncClient
    host: PlayedHost
    pids: list[int]
    missed: list[str] = field(default_factory=list)

    async def tenant(self, key: str = "secret_key", **limits: int) -> Client:
        admin = Client(self.http, {"X-Api-Key": ADMIN_KEY})
        body = {"name": "Bench", "plan": "scale", "limits": limits}
        keys = ok(await admin.post("/v1/admin/tenants", json=body))
        return Client(self.http, {"X-Api-Key": keys[key]})

    async def expect(self, name: str, wanted: str, attempt: Awaitable[Any]) -> None:
        """`wanted` is a part of what the attempt must end in."""
        with peak_growth_mb(self.pids) as grown:
            began = time.perf_counter()
            try:
                outcome = await attempt
            except httpx2.TransportError:
                sys.exit(f"The API died of: {name}")
            took = time.perf_counter() - began
        if isinstance(outcome, httpx2.Response):
            body = outcome.json()
            code = body.get("error") or body.get("meta", {}).get("outcome")
            outcome = f"{outcome.status_code} {code}"
        if wanted not in outcome:
            self.missed.append(name)
        shown = wanted if wanted in outcome else f"MISSED: {outcome[:200]}"
        print(f"{name:44}{1000 * took:8.0f}{grown():6.0f}  {shown}", flush=True)


async def endless() -> AsyncIterator[bytes]:
    """A body of 200 MB that declares no length."""
    for _ in range(200):
        yield b" " * MB


async def bodies(trials: Trials) -> None:
    tenant, url = await trials.tenant(), trials.host.url()
    tools = [tool(f"tool_{number}", url) for number in range(2_001)]
    sections = [{"name": f"s{number}", "url": url} for number in range(21)]
    for name, wanted, route, body in [
        ("prompt of 16,001 characters", "413", "POST chat", {"prompt": "a" * 16_001}),
        ("JSON of 2 MB and a byte", "413", "POST chat", b" " * (2 * MB + 1)),
        ("JSON of 200 MB, chunked", "413", "POST chat", endless()),
        ("JSON of 65 levels", "400 too_deep", "POST chat", b"[" * 65 + b"]" * 65),
        ("JSON of a million levels", "400", "POST chat", b"[" * MB + b"]" * MB),
        (
            "JSON of 600,000 wrong tools",
            "400",
            "PUT tools",
            b'{"tools":[%s{}]}' % (b"{}," * 600_000),
        ),
        (
            "JSON of 600,000 wrong sections",
            "400",
            "PUT context-sections",
            b'{"sections":[%s{}]}' % (b"{}," * 600_000),
        ),
        (
            "JSON of 600,000 wrong words",
            "400",
            "POST knowledge",
            b'{"text":"a","audience":[%s""]}' % (b'"",' * 600_000),
        ),
        ("JSON of 150,000 unknown fields", "400", "POST chat", dict.fromkeys(range(150_000), 0)),
        ("2,001 tools", "413 too_many_tools", "PUT tools", {"tools": tools}),
        ("21 context sections", "413", "PUT context-sections", {"sections": sections}),
        ("50,001 keywords", "400", "PUT domain-pack", {"lexicon": {"a": ["b"] * 50_001}}),
        ("crawl of 1,001 pages", "400", "POST preview", {"url": url, "max_pages": 1_001}),
    ]:
        method, path = route.split()
        content = json.dumps(body).encode() if isinstance(body, dict) else body
        await trials.expect(name, wanted, tenant.request(method, f"/v1/{path}", content=content))


async def imports(trials: Trials) -> None:
    tenant = await trials.tenant()
    aliases = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    paths = {f"/things{number}": {"get": {}} for number in range(2_001)}
    for name, wanted, content in [
        ("of 25 MB and a byte", "413 too_large", b" " * (25 * MB + 1)),
        ("of 200 MB, chunked", "413 too_large", endless()),
        ("of 2,001 operations", "413 too_many_tools", json.dumps(document(paths))),
        ("of a million levels", "400 invalid_document", b"a: " + b"[" * MB),
        ("whose aliases double 40 times", "400 invalid_document", f"a0: &a0 [x]\n{aliases}"),
        ("of 8 million values, JSON", "400", b'{"openapi":"3","a":[%s{}]}' % (b"{}," * 8 * MB)),
        ("of 8 million values, YAML", "400", b"openapi: 3\na:\n" + b"-\n" * 8 * MB),
    ]:
        query = {"base_url": trials.host.url()}
        sent = tenant.post("/v1/tools/import/openapi", content=content, params=query)
        await trials.expect(f"OpenAPI {name}", wanted, sent)


async def ended(tenant: Client, path: str, **options: Any) -> str:
    """What a document or a crawl comes to, once the worker has had it."""
    made = ok(await tenant.post(path, **options))

    async def finished() -> str | None:
        now = await tenant.get(f"{path}/{made['id']}")
        return (
            now.text if now.json()["status"] == "failed" or now.json().get("finished_at") else None
        )

    return await eventually(finished)


async def uploads(trials: Trials) -> None:
    tenant = await trials.tenant()
    large = {"file": ("a.txt", b"a" * (25 * MB + 1))}
    await trials.expect(
        "upload of 25 MB and a byte", "413", tenant.post("/v1/knowledge", files=large)
    )
    for name, wanted, filename, content in [
        ("DOCX that unpacks to 101 MB", "100 MB", "a.docx", docx(" " * 101 * MB)),
        ("PDF that unpacks to 101 MB", "unpacks", "a.pdf", pdf(b" " * 101 * MB)),
        ("PDF of 5,001 pages", "5,000 pages", "a.pdf", pdf(*[writing("a")] * 5_001)),
        ("HTML of a million levels", "2,000", "a.html", b"<div>" * MB),
        ("CSV of 1,001 columns", "1,000 columns", "a.csv", (b"a," * 1_000 + b"a\n") * 10_000),
    ]:
        files = {"file": (filename, content)}
        await trials.expect(name, wanted, ended(tenant, "/v1/knowledge", files=files))


async def answers(trials: Trials) -> None:
    tenant, host = await trials.tenant(), trials.host
    bomb = gzip.compress(b" " * 200 * MB, 1)
    huge = Response(bomb, headers={"content-encoding": "gzip"}, media_type="text/html")
    host.on("/get_order", huge)
    ok(
        await tenant.put(
            "/v1/tools", json={"tools": [tool("get_order", host.url(), audience=["visitor"])]}
        )
    )

    async def turn() -> str:
        return (await tenant.chat("Where is my order 1042?"))["text"]

    await trials.expect("tool result that unpacks to 200 MB", "262,144", turn())
    crawl = {"json": {"url": host.url("/")}}
    host.on("/", huge)
    await trials.expect(
        "page that unpacks to 200 MB", "5,242,880", ended(tenant, "/v1/preview", **crawl)
    )
    host.on("/", HTMLResponse("Home" + "".join(f"<a href=/{n}></a>" for n in range(40))))
    for number in range(40):
        host.on(f"/{number}", HTMLResponse(f"Page {number}<!--{' ' * 4 * MB}-->"))
    await trials.expect("site of 160 MB", '"bytes"', ended(tenant, "/v1/preview", **crawl))

    host.on("/robots.txt", held := Held(Response(status_code=404)))
    # Every 127.0.0.1 port is a site of its own.
    async with (
        played_host() as a,
        played_host() as b,
        played_host() as c,
        played_host() as d,
        played_host() as e,
    ):
        for site in (a, b, c, d, e):
            site.on("/robots.txt", held)
            ok(await tenant.post("/v1/preview", json={"url": site.url("/")}))
        await trials.expect(
            "6th crawl at once", "409 too_many_crawls", tenant.post("/v1/preview", **crawl)
        )
        held.release()


async def counts(trials: Trials) -> None:
    tenant = await trials.tenant()
    for number in range(200):
        ok(await tenant.post("/v1/staff", json={"email": f"{number}@shop.example"}))
    one_more = tenant.post("/v1/staff", json={"email": "more@shop.example"})
    await trials.expect("201st member of staff", "too_many", one_more)

    page = await trials.tenant("publishable_key")
    for _ in range(600):
        ok(await page.get("/v1/conversations"))
    await trials.expect("601st request in a minute", "429", page.get("/v1/conversations"))

    tenant = await trials.tenant(owner_turns_per_minute=1)
    session = (await tenant.chat("Hello"))["session_id"]
    await tenant.chat("Hello", session)
    await trials.expect("an owner's turn past the rate", "429", tenant.send("Hello", session))
    for limit, wanted in ("monthly_turns", "over_quota"), ("daily_spend_usd", "over_budget"):
        tenant = await trials.tenant(**{limit: 0})
        ok(await tenant.post("/v1/knowledge", json={"text": "Orders ship daily."}))
        ok(
            await tenant.put(
                "/v1/tools",
                json={"tools": [tool("get_order", trials.host.url(), audience=["visitor"])]},
            )
        )
        await trials.expect(f"turn past {limit}", wanted, tenant.send("Where is my order 1042?"))


async def open_turns(trials: Trials) -> None:
    """With no worker, so that every turn stays open."""

    async def fill(tenant: Client, turns: int, session: str | None = None) -> None:
        for _ in range(turns):
            await tenant.send_async("Hello", session)

    first, *others, last = [await trials.tenant() for _ in range(5)]
    session = (await first.send_async("Hello"))["session_id"]
    await fill(first, 49, session)
    await trials.expect("51st open turn of a conversation", "429", first.send("Hello", session))
    await fill(first, 200)
    await trials.expect("251st open turn of a tenant", "503 busy", first.send("Hello"))
    await asyncio.gather(*(fill(tenant, 246) for tenant in others), fill(last, 12))
    await trials.expect("open turn past 1,000 in all", "503 busy", last.send("Hello"))


async def run(deployed: Deployment, host: PlayedHost, cap_mb: int) -> list[str]:
    api, worker = deployed.api(), deployed.worker()
    for server in (api, worker):  # The worker's document readers inherit it.
        psutil.Process(server.pid).rlimit(psutil.RLIMIT_DATA, (cap_mb * MB, cap_mb * MB))
    print(f"At rest: API {resident_mb(api.pid):.0f} MB, worker {resident_mb(worker.pid):.0f} MB")
    print(f"{'':44}{'ms':>8}{'+MB':>6}")
    async with client(deployed.url) as http:
        trials = Trials(http, host, [api.pid, worker.pid])
        for group in (bodies, imports, uploads, answers, counts):
            await group(trials)
        worker.check()
        worker.stop()
        trials.pids.remove(worker.pid)
        await open_turns(trials)
    return trials.missed


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap-mb", type=int, default=768, help="of each process's data segment")
    cap_mb = parser.parse_args().cap_mb
    async with played_provider() as provider, played_host() as host:
        provider.respond = lambda asked: (
            say(asked.tool_results[0])
            if asked.tool_results
            else call(("get_order", {"order_id": "1042"}))
        )
        with workspace() as folder, ExitStack() as running:
            starting = deployment(folder, provider.url)  # It migrates on a loop of its own.
            deployed = await asyncio.to_thread(running.enter_context, starting)
            missed = await run(deployed, host, cap_mb)
    if missed:
        sys.exit(f"Not refused as stated: {', '.join(missed)}")


if __name__ == "__main__":
    uvloop.run(main())
