"""The time of each query that the dashboard makes, with 100,000 turns stored.

It drives a real `tether up` over HTTP. All the turns are one tenant's and fall in the period asked
for, which is the worst case. They are written by SQL, with answers of a realistic size.
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from uuid import UUID

import asyncpg
import httpx2
from dotenv import dotenv_values

from tether.plumbing.db import Tx, open_database

TURNS = 100_000
TURNS_A_CONVERSATION = 4
DAYS = 29
REPEATS = 9  # More than the five after which Postgres may settle on a generic plan.

HISTORY = f"""
    select setseed(0.5);
    set local enable_seqscan = off; -- Or foreign keys are checked by plans made for empty tables.

    insert into conversations (id, tenant_id, created_at, updated_at, session_id, owner_kind,
        owner_id, last_number, language, reply_language, handed_off_at, filed_number,
        was_answered, rating_score, rated_at)
    select gen_random_uuid(), current_tenant(), at, at, 'session-' || n, 'customer', n::text,
        {2 * TURNS_A_CONVERSATION}, (array['ka', 'ka', 'ka-Latn', 'en', 'ru'])[1 + n % 5], 'en',
        case when n % 2500 = 0 then at end, {2 * TURNS_A_CONVERSATION}, n % 10 > 0,
        case when n % 7 = 0 then 1 + n % 5 end,
        case when n % 7 = 0 then at + interval '10 minutes' end
    from (
        select n, now() - interval '1 hour' - random() * interval '{DAYS - 1} days' as at
        from generate_series(1, {TURNS // TURNS_A_CONVERSATION}) n order by at
    ) begun;

    insert into turns (id, tenant_id, created_at, finished_at, conversation_id, number, deep,
        include_context, evaluation, delivery, catalog_version, pack_version, counted, outcome,
        language, ceiling, cost, answer)
    select gen_random_uuid(), tenant_id, at, at + (0.4 - ln(1 - random())) * interval '1 second',
        id, 2 * n - 1, false, true, false, 'wait', 0, 0, true,
        case when luck < 0.7 then 'answered' when luck < 0.85 then 'direct'
            when luck < 0.9 then 'greeting' when luck < 0.98 then 'out_of_scope'
            else 'no_answer' end,
        language, case when luck < 0.01 then 'tool_turns' end, 0.002,
        json_build_object('text', repeat(md5(luck::text), 40), 'meta', '{{}}'::json)
    from (
        select *, created_at + n * interval '1 minute' as at, random() as luck
        from conversations, generate_series(1, {TURNS_A_CONVERSATION}) n order by at
    ) asked;

    insert into messages (id, tenant_id, created_at, conversation_id, number, position, role, text,
        blocks, turn_id)
    select gen_random_uuid(), tenant_id, created_at, conversation_id, number + reply, number,
        (array['user', 'assistant'])[1 + reply], 'About order ' || floor(random() * 500), '[]', id
    from turns, generate_series(0, 1) reply;

    insert into ledger (id, tenant_id, created_at, turn_id, purpose, model, input_tokens,
        output_tokens, cost, estimated)
    select gen_random_uuid(), tenant_id, created_at, id, 'turn', 'model', 800, 40, 0.001, false
    from turns, generate_series(1, 2) where outcome = 'answered';
"""


async def store_history(tx: Tx) -> tuple[UUID, UUID]:
    """Gives one of the turns, and its conversation."""
    await tx.execute(HISTORY)
    [(turn_id, conversation_id)] = await tx.records("select id, conversation_id from turns limit 1")
    return turn_id, conversation_id


async def vacuum(database_url: str) -> None:
    """As autovacuum would have, long before a month's turns had gathered."""
    connection = await asyncpg.connect(database_url)
    await connection.execute("vacuum analyze")
    await connection.close()


async def measure(http: httpx2.AsyncClient, path: str, name: str) -> None:
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        (await http.get(f"/v1/{path}")).raise_for_status()
        times.append((time.perf_counter() - began) * 1000)
    print(f"{name:42} median {statistics.median(times):4.0f} ms, slowest {max(times):4.0f} ms")


@asynccontextmanager
async def signed_in() -> AsyncIterator[tuple[httpx2.AsyncClient, UUID, str]]:
    """A new `tether up` with one tenant: its sign-in, its id, and the database's address."""
    with tempfile.TemporaryDirectory(prefix="tether-bench-") as folder:
        process = await asyncio.create_subprocess_exec(
            *(Path(sys.executable).with_name("tether"), "up", "--port", "0", "--data-dir", folder),
            cwd=folder,
            env={k: v for k, v in os.environ.items() if not k.startswith(("TETHER", "OPENAI"))},
            stdout=asyncio.subprocess.PIPE,
        )
        try:
            assert process.stdout
            await process.stdout.readuntil(b"Tether is running")
            local = dotenv_values(Path(folder, "local.env"))
            url, key, db = (str(local[f"TETHER_{n}"]) for n in ("URL", "ADMIN_KEY", "DATABASE_URL"))
            async with httpx2.AsyncClient(base_url=url, timeout=60, trust_env=False) as http:
                new = {"name": "Benchmark", "plan": "scale"}
                made = await http.post("/v1/admin/tenants", json=new, headers={"X-Api-Key": key})
                secret = {"secret_key": made.json()["secret_key"]}
                (await http.post("/v1/sign-in", json=secret)).raise_for_status()
                yield http, UUID(made.json()["id"]), db
        finally:
            process.terminate()
            await process.wait()


async def main() -> None:
    async with signed_in() as (http, tenant_id, database_url):
        async with open_database(database_url, 1) as db, db.tenant(tenant_id) as tx:
            turn_id, conversation_id = await store_history(tx)
        await vacuum(database_url)
        print(f"{TURNS:,} turns in {DAYS} days, read through a sign-in:")
        for path in (
            "insights/turns?days=30",
            "insights/spend?days=30",
            "insights/unanswered?days=30",
            "insights/worth?days=30",
            "insights/waiting",
            "inbox",
            "usage",
            "turns",
            "turns?outcome=no_answer",
            "turns?outcome=busy",
            "turns/{turn}/inspection",
            "conversations?status=open",
            "conversations?status=handed_off",
            "conversations?resolved=true",
            "conversations/{conversation}",
        ):
            await measure(http, path.format(turn=turn_id, conversation=conversation_id), path)


if __name__ == "__main__":
    asyncio.run(main())
