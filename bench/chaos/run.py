"""One run: the errands, the blows among them, and a look at what is left."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from decimal import Decimal
from pathlib import Path

import asyncpg

from bench.chaos import script
from bench.chaos.blows import BLOWS, KILLS, LOSING_A_SENDER, Target
from bench.chaos.customers import Customer
from bench.chaos.messenger import Messenger
from bench.chaos.outside import Outside
from bench.chaos.script import IDEMPOTENT_WRITE, PLAIN_WRITE, READ, RULED_WRITE, Record, Shop
from bench.rig.deployment import Deployment, Tenant, deployment, tool
from bench.rig.load import client
from tests.peers.host import played_host
from tests.peers.provider import played_provider
from tests.peers.telegram import played_telegram

AT_ONCE = 32
AIMING_SECONDS = 3
KILLING_SECONDS = 0.5
SETTLING_SECONDS = 90
# Shorter than the defaults, so that a hung call or a missed start does not stretch the run.
SETTINGS = {"request_timeout_seconds": 30, "tool_timeout_seconds": 2, "reconcile_seconds": 2}
LEFTOVERS = {
    "open turns": "turns where finished_at is null",
    "running actions": "actions where status = 'executing'",
    "reservations": "reservations",
    "tenants with money held": "meters where reserved <> 0",
    "messages not taken": "arrivals where body is not null",
    "messages not sent": "departures where status <> 'sent'",
    "scratch rows": "scratch",
    "stream events": "stream_events",
}


async def run(folder: Path, seed: int, turns: int, most_between_blows: int) -> Record:
    record = script.write(seed, turns)
    outside = Outside(seed, record)
    async with AsyncExitStack() as running:
        provider = await running.enter_async_context(played_provider())
        host = await running.enter_async_context(played_host())
        outside.play_on(provider, host)
        deploying = deployment(folder, provider.url, **SETTINGS)
        deployed = await asyncio.to_thread(running.enter_context, deploying)
        deployed.variables["TETHER_URL"] = deployed.url
        target = await asyncio.to_thread(Target, deployed)
        tenants = {shop: _open(shop, deployed, host.url()) for shop in record.shops}
        http = await running.enter_async_context(client(deployed.url))
        customers = [Customer(http, tenants[each.shop], each) for each in record.errands.values()]
        messenger = Messenger(seed, record, await running.enter_async_context(played_telegram()))
        await messenger.connect(deployed, http, provider, host)

        await _storm(seed, most_between_blows, customers, messenger, target, outside, record)
        record.leftovers = await _leftovers(deployed)
        await _read_ledger(deployed, record)
        target.check()
        for customer in customers:
            await customer.look_back()
        await messenger.look_back()
        for shop, tenant in tenants.items():
            usage = await http.get("/v1/usage", headers={"X-Api-Key": tenant.secret_key})
            record.booked[shop] = usage.raise_for_status().json(parse_float=Decimal)["spend_usd"]
    return record


def _open(shop: Shop, deployed: Deployment, host_url: str) -> Tenant:
    tools = [
        tool(READ, host_url, guard="result.customer_id == owner.id"),
        tool(IDEMPOTENT_WRITE, host_url, kind="write", idempotent=True),
        tool(PLAIN_WRITE, host_url, kind="write"),
        tool(RULED_WRITE, host_url, kind="write", idempotent=True, **_rules(shop)),
    ]
    return deployed.tenant(
        tools,
        shop.plan,
        monthly_turns=shop.quota,
        monthly_spend_usd=float(shop.budget),
        daily_spend_usd=script.PLENTY,  # A run may cross midnight.
    )


def _rules(shop: Shop) -> dict[str, object]:
    allowance = {"sum": "arguments.amount", "seconds": 86_400, "at_most": str(shop.allowance)}
    return {
        "lookup": {"tool": READ, "arguments": {"order_id": "arguments.order_id"}},
        "rules": [{"when": f"arguments.amount > {script.LARGEST_CREDIT}", "then": "deny"}],
        "allowances": [allowance | {"per": "tenant", "then": "deny"}],
    }


async def _storm(
    seed: int,
    most_between_blows: int,
    customers: list[Customer],
    messenger: Messenger,
    target: Target,
    outside: Outside,
    record: Record,
) -> None:
    """Blows fall at fixed places among the errands, so a fast machine escapes none of them."""
    between = min(most_between_blows, max(len(customers) // (len(BLOWS) + 1), 1))
    blows = script.dealt(f"{seed} blows", list(BLOWS))
    aims = script.dealt(f"{seed} aims", ["provider", "write"])
    slots, one_blow = asyncio.Semaphore(AT_ONCE), asyncio.Lock()
    began = time.monotonic()

    async def strike(blow: str, aim: str, place: int) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(outside.next_request(aim), AIMING_SECONDS)
        target.check()
        print(f"{time.monotonic() - began:4.0f} s, turn {place}: {blow}", file=sys.stderr)
        record.faults[blow] += 1
        if blow in LOSING_A_SENDER:
            messenger.doubt_open_chats()
        striking = asyncio.create_task(asyncio.to_thread(BLOWS[blow], target))
        if blow in KILLS:
            await _note_kill(record)
        await striking
        one_blow.release()

    async with asyncio.TaskGroup() as tasks:
        for place, customer in enumerate(customers):
            if place and place % between == 0:
                await one_blow.acquire()
                tasks.create_task(strike(next(blows), next(aims), place))
            if place % script.TURNS_TO_A_CHAT == 0 and place // script.TURNS_TO_A_CHAT < len(
                record.chatters
            ):
                tasks.create_task(messenger.chat(record.chatters[place // script.TURNS_TO_A_CHAT]))
            await slots.acquire()
            tasks.create_task(customer.run()).add_done_callback(lambda _: slots.release())


async def _note_kill(record: Record) -> None:
    """Counts it against each question that was open as it fell."""
    errands = [e for e in record.errands.values() if not (e.messages and e.messages[0].answer)]
    await asyncio.sleep(KILLING_SECONDS)
    for errand in errands:
        errand.kills += bool(errand.messages)


async def _read_ledger(deployed: Deployment, record: Record) -> None:
    async with _sql(deployed) as sql:
        costs = dict(await sql.fetch("select turn_id::text, sum(cost) from ledger group by 1"))
    for errand in record.errands.values():
        turn_ids = {turn_id for message in errand.messages for turn_id in message.turn_ids}
        errand.booked = sum((costs.get(turn_id, 0) for turn_id in turn_ids), Decimal(0))


@asynccontextmanager
async def _sql(deployed: Deployment) -> AsyncIterator[asyncpg.Connection]:
    sql = await asyncpg.connect(deployed.postgres.superuser_url)
    try:
        yield sql
    finally:
        await sql.close()


async def _leftovers(deployed: Deployment) -> dict[str, int]:
    """What is still there once Tether has had time to finish."""
    give_up = time.monotonic() + SETTLING_SECONDS
    async with _sql(deployed) as sql:
        while True:
            left = {
                name: await sql.fetchval(f"select count(*) from {rows}")
                for name, rows in LEFTOVERS.items()
            }
            if not any(left.values()) or time.monotonic() > give_up:
                return left
            await asyncio.sleep(0.5)
