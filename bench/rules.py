"""What 20 rules and an allowance add to staging a write, beside its lookup."""

import asyncio
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from uuid import uuid4

from cli.stack.postgres import postgres
from models.migrate import migrate
from tether.actions import ruling
from tether.actions.writes import Write
from tether.plumbing.db import open_database
from tether.tenancy.owners import Owner
from tether.tools.tool import Tool

SAMPLES = 500
# None holds, so all are evaluated.
CONDITIONS = (
    "arguments.amount + facts.refunded > facts.total + {n}",
    "facts.status != 'delivered' && arguments.amount > {n}",
    "facts.delivered_on < now - duration('90000{n}h')",
    "facts.items.exists(item, item.final_sale && item.price > {n})",
)
FACTS = {
    "status": "delivered",
    "total": "180.00",
    "refunded": 0,
    "delivered_on": "2026-01-05",
    "items": [{"name": f"Item {n}", "price": 36.0, "final_sale": False} for n in range(5)],
}
TOOL = Tool.model_validate(
    {
        "name": "refund_order",
        "url": "https://shop.example",
        "kind": "write",
        "lookup": {"tool": "get_order"},
        "rules": [{"when": w.format(n=n), "then": "deny"} for n in range(5) for w in CONDITIONS],
        "allowances": [{"sum": "arguments.amount", "seconds": 86_400, "at_most": 150}],
        "summary": {"en": "Refund {money(arguments.amount)} for {facts.items.map(i, i.name)}"},
    }
)
WRITE = Write(TOOL, {"order_id": "1042", "amount": 45.5}, Owner("customer", "7"), "en")


async def measure(url: str) -> None:
    async with open_database(url, 1) as db:
        tenant_id = uuid4()

        async def rules() -> None:
            assert WRITE.examine(FACTS).verdict.then == "owner"

        async def whole() -> None:
            findings = WRITE.examine(FACTS)
            for _ in ("when it is called", "when the answer commits"):
                async with db.tenant(tenant_id) as tx:
                    await ruling.decide(tx, WRITE, findings, pending=True)

        await _report("20 rules and the summary", rules)
        await _report("With an allowance, asked twice", whole)


async def _report(name: str, work: Callable[[], Awaitable[None]]) -> None:
    times = []
    for _ in range(SAMPLES):
        began = time.perf_counter()
        await work()
        times.append((time.perf_counter() - began) * 1000)
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"{name}: median {statistics.median(times):.2f} ms, p95 {p95:.2f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, postgres(Path(folder)) as server:
        migrate(server.url)
        asyncio.run(measure(server.url))
