"""Sockets that go silent are dropped. Those that are only stalled, or busy, are not."""

import asyncio
from uuid import uuid4

import pytest

from tests.peers.provider import say
from tests.peers.proxy import proxied
from tests.product import Held, eventually, ok
from tether.plumbing import connector, presence
from tether.plumbing.changes import announce, open_changes
from tether.plumbing.db import OUTAGES, open_database


@pytest.fixture
async def proxy(postgres, monkeypatch):
    monkeypatch.setattr(connector, "PULSE_SECONDS", 0.05)
    async with proxied(postgres.url) as proxy:
        yield proxy


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(connector, "PATIENCE_SECONDS", 0.3)


async def value(db, query, *args):
    async with db.statement() as tx:
        return await tx.value(query, *args)


async def test_a_turn_outlives_a_failover_and_its_call_is_bought_once(
    proxy, impatient, stack, provider, caplog
):
    provider.script(held := Held(say("Shipped.")), say("Tomorrow."))
    async with stack.run(database_url=proxy.url, burst_seconds=0) as product, product.worker():
        tenant = await product.tenant()
        await tenant.register(tenant.tool())
        accepted = await tenant.send_async("Where is my order 1042?")
        await held.reached.wait()

        proxy.fail_over()
        held.release()

        async def has_noticed():
            return "Postgres has failed over" in caplog.text

        await eventually(has_noticed)
        assert (await tenant.answer(accepted))["text"] == "Shipped."
        assert (await tenant.chat("When will it come?"))["text"] == "Tomorrow."
        entries = ok(await tenant.get("/v1/ledger"))["entries"]
    assert (len(provider.requests), [each["estimated"] for each in entries]) == (2, [False] * 2)


async def test_the_pool_recovers_and_a_lost_transaction_frees_its_locks(proxy, impatient):
    lock = f"select pg_advisory_xact_lock({uuid4().time_low}) is not null"
    async with open_database(proxy.url, 3) as db:
        await asyncio.gather(*(value(db, "select pg_sleep(0.05)") for _ in range(3)))
        with pytest.raises(OUTAGES):
            async with db.system() as tx:
                await tx.value(lock)
                proxy.fail_over()
                await tx.value("select")

        assert await asyncio.gather(*(value(db, lock) for _ in range(3))) == [True] * 3


async def test_notices_are_heard_again(proxy, impatient, tether):
    topic = uuid4()
    async with open_database(proxy.url, 1) as db, open_changes(db.connector) as changes:
        with changes.subscribed(topic) as changed:
            for act in (lambda: None, proxy.fail_over):
                act()
                await changed.wait()  # As it begins to listen.
                changed.clear()
            async with tether.services.db.system() as tx:
                await announce(tx, topic)

            assert await changed.wait()


async def test_a_worker_is_present_throughout_and_calls_nobody_dead_at_once(
    proxy, impatient, sql, monkeypatch
):
    monkeypatch.setattr(presence, "RETURN_SECONDS", 3600)
    holders = "select array(select pid from pg_locks where locktype = 'advisory' and objid = $1)"
    async with open_database(proxy.url, 1) as db, presence.open_presence(db.connector) as worker:

        async def knows_a_stranger_dead():
            async with db.statement() as tx:
                return await worker.knows_dead(tx, 0)

        async def has_returned():
            pids = await sql.fetchval(holders, worker.id)
            assert pids
            return pids != before

        await eventually(knows_a_stranger_dead)
        before = await sql.fetchval(holders, worker.id)
        proxy.fail_over()

        await eventually(has_returned)
        assert not await knows_a_stranger_dead()


async def test_neither_a_stall_nor_a_slow_statement_is_cut(proxy, stack, sql):
    lock = uuid4().time_low
    await sql.execute("select pg_advisory_lock($1)", lock)
    async with stack.run(database_url=proxy.url, with_worker=False) as product:
        query = "select pg_advisory_xact_lock($1) is not null"
        slow = asyncio.create_task(value(product.services.db, query, lock))
        await eventually(lambda: sql.fetchval("select true from pg_locks where not granted"))
        with proxy.stalled():
            assert (await product.http.get("/readyz")).status_code == 503  # It takes 2 s.
        await asyncio.sleep(0.3)
        await sql.execute("select pg_advisory_unlock_all()")

        assert await slow


async def test_a_stall_without_end_fails_whoever_waits(proxy, impatient, monkeypatch):
    monkeypatch.setattr(connector, "LONGEST_STALL_SECONDS", 0)
    async with open_database(proxy.url, 1) as db, db.statement() as tx:
        object.__setattr__(db.connector.url, "connect_seconds", 0.1)
        with proxy.stalled(), pytest.raises(OUTAGES):
            await tx.value("select")
