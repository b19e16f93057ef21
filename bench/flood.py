"""One anonymous address floods a starter tenant: `python -m bench.flood`."""

import asyncio
import tempfile
import time
from collections import Counter
from pathlib import Path

import httpx2

from bench.rig.deployment import ADMIN_KEY, deployment, tool
from cli.stack.mailpit import mailpit

SESSIONS, QUESTIONS, HANDOFFS, STAFF = 20, 30, 60, 5
LONGEST_MAIL_WAIT_SECONDS = 150
NEVER_CALLED = "http://shop.example"


async def new_tenant(http: httpx2.AsyncClient) -> tuple[dict[str, str], dict[str, str]]:
    """The headers of its backend and of its page."""
    made = await http.post(
        "/v1/admin/tenants", json={"name": "Bench"}, headers={"X-Api-Key": ADMIN_KEY}
    )
    keys = made.raise_for_status().json()
    return {"X-Api-Key": keys["secret_key"]}, {"X-Api-Key": keys["publishable_key"]}


async def converse(
    http: httpx2.AsyncClient, page: dict[str, str], prompt: str, times: int
) -> list[int]:
    statuses, session = [], None
    for _ in range(times):
        body = {"prompt": prompt, "sessionId": session}
        response = await http.post("/v1/chat", json=body, headers=page)
        statuses.append(response.status_code)
        session = response.json().get("session_id", session)
    return statuses


async def flood(
    http: httpx2.AsyncClient, page: dict[str, str], prompt: str, sessions: int, times: int
) -> None:
    began = time.monotonic()
    sent = await asyncio.gather(*(converse(http, page, prompt, times) for _ in range(sessions)))
    statuses = Counter(status for each in sent for status in each)
    print(f"{prompt!r} for {time.monotonic() - began:.0f} s: {dict(statuses)}")


async def turns(http: httpx2.AsyncClient) -> None:
    backend, page = await new_tenant(http)
    await http.put("/v1/tools", json={"tools": [tool("get_order", NEVER_CALLED)]}, headers=backend)
    await flood(http, page, "Where is my order 1042?", SESSIONS, QUESTIONS)
    print("  counted turns:", (await http.get("/v1/usage", headers=backend)).json()["turns"])


async def mail(http: httpx2.AsyncClient, inbox_url: str) -> None:
    backend, page = await new_tenant(http)
    for number in range(STAFF):
        member = {"email": f"{number}@shop.example", "invite": False}
        await http.post("/v1/staff", json=member, headers=backend)
    await flood(http, page, "I want to talk to a person", HANDOFFS, 1)
    waited = 0
    for seconds in (15, LONGEST_MAIL_WAIT_SECONDS):
        await asyncio.sleep(seconds - waited)
        waited = seconds
        inbox = (await http.get(f"{inbox_url}/api/v1/messages")).json()
        print(f"  mails after {seconds} s:", inbox["total"])
        if inbox["total"] == HANDOFFS * STAFF:
            break


async def run(url: str, inbox_url: str) -> None:
    async with httpx2.AsyncClient(base_url=url, timeout=120, trust_env=False) as http:
        await turns(http)
        await mail(http, inbox_url)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        mailpit(Path(folder)) as inbox,
        deployment(Path(folder), None, smtp_url=inbox.smtp_url) as tether,
    ):
        tether.api()
        tether.worker()
        asyncio.run(run(tether.url, inbox.ui_url))


if __name__ == "__main__":
    main()
