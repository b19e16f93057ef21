"""A turn and the list routes, on one tenant with N stored conversations and then with 10 N.

Each conversation has a turn, two messages, an action, an event, an audit entry and a charge.
What a filter looks for is rare and old, which is its worst case.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from itertools import count
from uuid import UUID

import asyncpg
import httpx2
import uvloop

from bench.rig.deployment import Deployment, Tenant, deployment, tool
from bench.rig.processes import peak_growth_mb, workspace
from bench.rig.stand_ins import stand_ins
from bench.rig.workloads import INSTANT, TOOLS, question

REPEATS = 15
RARE = 20  # The oldest conversations, each of its own customer, are those that filters find.

# Every hundredth conversation is one customer's, and the long one gets a tenth of the turns.
SEED = f"""
    create temporary table seed as select
        n, n <= {RARE} as rare, md5(n::text)::uuid as id, '{{tenant}}'::uuid as tenant_id,
        now() - interval '6 days' + n * interval '10 ms' as at,
        case when n > {RARE} and n % 100 = 0 then 'regular' else 'customer-' || n end as owner,
        case when n > {RARE} and n % 10 = 5 then md5('1')::uuid else md5(n::text)::uuid end as home
    from generate_series({{first}}, {{last}}) n;
    insert into conversations (id, tenant_id, created_at, updated_at, session_id, owner_kind,
        owner_id, last_number, reply_language, handed_off_at, filed_number)
    select id, tenant_id, at, at, 'session-' || n, 'customer', owner, 100 * n + 1, 'en',
        case when rare and n > 1 then at end, 100 * n + 1 from seed;
    update conversations set last_number = 100 * {{last}} + 1, filed_number = 100 * {{last}} + 1
    where id = md5('1')::uuid;
    insert into turns (id, tenant_id, created_at, finished_at, conversation_id, number, deep,
        include_context, evaluation, delivery, catalog_version, pack_version, counted, outcome,
        language, cost, answer)
    select id, tenant_id, at, at + interval '1 s', home, 100 * n, false, true, false, 'wait', 1, 0,
        true, case when rare then 'no_answer' else 'answered' end, 'en', 0.001,
        json_build_object('text', repeat('It has shipped. ', 30), 'meta', json_build_object())
    from seed;
    insert into messages (id, tenant_id, created_at, conversation_id, number, position, role,
        text, blocks, turn_id)
    select gen_random_uuid(), tenant_id, at, home, 100 * n + reply, 100 * n,
        (array['user', 'assistant'])[reply + 1], 'About order ' || n, '[]', id
    from seed, generate_series(0, 1) reply;
    insert into actions (id, tenant_id, created_at, conversation_id, turn_id, session_id,
        owner_kind, owner_id, tool, definition, arguments, summary, approval, expires_at, status)
    select id, tenant_id, at, id, id, 'session-' || n, 'customer', owner, 'refund', '{{{{}}}}',
        '{{{{}}}}', 'Refund', 'staff', now() + interval '1 day',
        case when rare then 'pending' else 'rejected' end from seed;
    insert into events (id, tenant_id, created_at, conversation_id, tries, type, data, status,
        attempts)
    select id, tenant_id, at, id, 1, 'turn.completed', '{{{{}}}}',
        case when rare then 'failed' else 'delivered' end, '[]' from seed;
    insert into audit (id, tenant_id, created_at, actor, event, subject)
    select id, tenant_id, at, 'admin', 'action.rejected', id from seed;
    insert into ledger (id, tenant_id, created_at, turn_id, purpose, model, input_tokens,
        output_tokens, cost, estimated)
    select id, tenant_id, at, id, 'turn', 'bench', 800, 40, 0.001, false from seed;
"""
LISTS = [
    "conversations",
    "conversations?status=handed_off",
    "conversations?owner_id=customer-2",
    "conversations/session-1",
    "actions",
    "actions?status=pending",
    "audit",
    "events",
    "events?status=failed",
    "turns",
    "turns?outcome=no_answer",
    "usage",
    "ledger",
    "insights/waiting",
    "customers/customer-2/export",
]
# These read every row that they sum up or hand over, so ten times is what the job needs.
WHOLE = ["insights/turns", "insights/spend", "customers/regular/export"]

Job = Callable[[], object]


async def store(deployed: Deployment, tenant: Tenant, first: int, last: int) -> None:
    connection = await asyncpg.connect(deployed.postgres.superuser_url)
    await connection.execute(SEED.format(tenant=UUID(tenant.id), first=first, last=last))
    await connection.execute("vacuum analyze")
    await connection.close()


def jobs(http: httpx2.Client, tenant: Tenant) -> dict[str, Job]:
    erased = count(101, 10)

    def get(path: str, customer: str | None = None) -> Job:
        headers = tenant.customer(customer) if customer else None
        return lambda: http.get(path, headers=headers).raise_for_status()

    def turn(customer: str, **fields: str) -> None:
        body = {"prompt": question(1042), **fields}
        answer = http.post("chat", json=body, headers=tenant.customer(customer))
        assert answer.json()["text"] == INSTANT.right_answer(1042), answer.text

    return {
        **{path: get(path) for path in LISTS},
        "a customer's conversations": get("conversations", "customer-2"),
        "a customer's actions": get("actions", "customer-2"),
        "a turn": lambda: turn("new"),
        "a turn in the long conversation": lambda: turn("customer-1", session_id="session-1"),
        "erase a customer": lambda: http.delete(
            f"customers/customer-{next(erased)}"
        ).raise_for_status(),
        **{f"{path} (reads all)": get(path) for path in WHOLE},
    }


def measure(job: Job, pids: list[int]) -> tuple[float, float]:
    """Its median milliseconds, and the megabytes that the API and the worker grew by."""
    times = []
    with peak_growth_mb(pids) as grown:
        for _ in range(REPEATS):
            began = time.perf_counter()
            job()
            times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times), grown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=10_000, help="N")
    few = parser.parse_args().conversations
    with (
        workspace() as folder,
        stand_ins(folder) as outside,
        deployment(folder / "tether", outside.provider_url) as deployed,
    ):
        pids = [deployed.api().pid, deployed.worker().pid]
        tenant = deployed.tenant([tool(name, outside.host_url) for name in TOOLS])
        headers = {"X-Api-Key": tenant.secret_key}
        with httpx2.Client(
            base_url=f"{deployed.url}/v1/", headers=headers, timeout=120, trust_env=False
        ) as http:
            named, rounds = jobs(http, tenant), []
            for first, last in ((1, few), (few + 1, 10 * few)):
                uvloop.run(store(deployed, tenant, first, last))
                rounds.append({name: measure(job, pids) for name, job in named.items()})
    print(f"{'':40}{'ms at N':>9}{'at 10 N':>9}{'times':>7}{'+MB at N':>10}{'at 10 N':>9}")
    for name in named:
        (ms, mb), (ms10, mb10) = (each[name] for each in rounds)
        print(f"{name:40}{ms:9.1f}{ms10:9.1f}{ms10 / ms:7.1f}{mb:10.0f}{mb10:9.0f}")


if __name__ == "__main__":
    main()
