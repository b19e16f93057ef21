"""What release 0.1.0 stored opens whole.

`0.1.0.json` is every row that it wrote for one test tenant, taken while a turn waited on the model.
"""

import asyncio
import json
from pathlib import Path

import asyncpg
import pytest

from models.migrate import migrate
from tests.databases import empty_database
from tests.peers.provider import say
from tests.product import Client, Tenant, ok

# As if it had all been written a minute ago.
REDATE = """
    update messages set created_at = created_at + (select now() - max(created_at) from messages)
        - interval '1 min';
    update turns set created_at = now() - interval '1 min';
    update actions set created_at = now(), expires_at = now() + interval '1 day';
    update reservations set expires_at = now();
    update meters set day = current_date
"""
# That tenant had no staff. These are the rows that 0.1.0 writes for a member who signs in.
A_MEMBER = """
    insert into staff (id, tenant_id, email, user_id)
    select gen_random_uuid(), id, 'nino@shop.example', 'nino' from tenants where name = '{name}';
    insert into sign_ins (id, tenant_id, digest, member_id, expires_at)
    select gen_random_uuid(), tenant_id, sha256('her-cookie'), id, now() + '1 day' from staff;
    insert into audit (id, tenant_id, actor, event, subject)
    select gen_random_uuid(), tenant_id, 'staff:nino', 'staff.signed_in', id from staff
"""


@pytest.fixture
async def upgraded(stack, provider, host):
    text = Path(__file__).with_name("0.1.0.json").read_text()
    stored = json.loads(text.replace("HOST_URL", host.url()))
    url = await empty_database(stack.postgres)
    await asyncio.to_thread(migrate, url, "0015")
    server = stack.postgres.superuser_url.rpartition("/")[0]
    sql = await asyncpg.connect(f"{server}/{url.rpartition('/')[2]}")
    await sql.execute("set session_replication_role = replica")  # Tables may come in any order.
    for table, rows in stored["tables"].items():
        query = f"insert into {table} select * from json_populate_recordset(null::{table}, $1)"
        await sql.execute(query, json.dumps(rows))
    await sql.execute(REDATE)
    await sql.execute(A_MEMBER.format(**stored["keys"]))
    await sql.close()
    await asyncio.to_thread(migrate, url)
    async with stack.run(database_url=url) as product:
        keys = stored["keys"]
        yield product, Tenant(product.http, {"X-Api-Key": keys["secret_key"]}, keys=keys, host=host)


async def test_it_is_all_there_and_goes_on(upgraded, provider, host):
    product, tenant = upgraded
    customer = tenant.customer()
    host.on("/refund_order", {"refunded": True})

    exported = ok(await tenant.get("/v1/customers/7/export"))["conversations"]
    assert [len(each["messages"]) for each in exported] == [4, 2, 2, 1]
    assert [each["status"] for each in exported] == ["open", "open", "handed_off", "open"]
    assert ok(await tenant.get("/v1/domain-pack"))["prompts"] == {"tone": "Warm."}
    found = ok(await tenant.post("/v1/knowledge/search", json={"query": "returned goods"}))
    assert [hit["title"] for hit in found["results"]] == ["Returns"]

    [action] = (await customer.chat("yes", "staged"))["actions"]
    assert (await customer.settled(action))["status"] == "succeeded"

    provider.script(say("It is packed."))
    await product.reconcile()
    assert (await customer.answer({"turn_id": exported[3]["turns"][0]["id"]}))[
        "text"
    ] == "It is packed."
    assert provider.requests[0].tool_results == ['{"status":"shipped"}']  # From its scratch.

    await customer.chat("And when will my order come?", "asked")
    assert ("assistant", "It has shipped.") in provider.requests[-1].messages


async def test_its_members_are_admins_and_its_audit_gains_names(upgraded):
    product, _ = upgraded
    nino = Client(product.http, {"Cookie": "tether_sign_in=her-cookie"})

    who = ok(await nino.get("/v1/sign-in"))
    assert who["role"] == who["staff"]["role"] == "admin"
    assert who["staff"]["signed_in_at"]
    entries = {entry["event"]: entry for entry in ok(await nino.get("/v1/audit"))["entries"]}
    assert entries["staff.signed_in"]["actor_name"] == "nino@shop.example"
    assert entries["document.added"]["subject_name"] == "Returns"
