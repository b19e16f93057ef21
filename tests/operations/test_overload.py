"""One tenant's flood neither shuts another out nor makes it wait."""

import asyncio

from tests.product import ok

FLOOD = 40


async def test_a_full_instance_turns_away_only_the_tenant_that_filled_it(start, provider):
    product = await start(max_open_turns=10, with_worker=False)
    flooding, quiet = await product.tenant(), await product.tenant()
    for _ in range(10):
        await flooding.send_async("Hello")

    turned_away = await flooding.send("Hello")

    assert (turned_away.status_code, turned_away.json()["meta"]["outcome"]) == (503, "busy")
    assert len(ok(await flooding.get("/v1/conversations"))["conversations"]) == 10
    assert (await quiet.send_async("Hello"))["status"] == "pending"
    for tenant in (flooding, quiet):  # Or a later test's reconciler would find their turns.
        ok(await product.admin.delete(f"/v1/admin/tenants/{tenant.id}"))


async def test_a_quiet_tenant_does_not_wait_behind_a_backlog(start, provider, sql):
    product = await start(with_worker=False, worker_concurrency=2, burst_seconds=0)
    flooding, quiet = await product.tenant(), await product.tenant()
    flood = await asyncio.gather(*(flooding.send_async("Hello") for _ in range(FLOOD)))
    last = await quiet.send_async("Hello")

    async with product.worker():
        await quiet.answer(last)
        for accepted in flood:
            await flooding.answer(accepted)

    ahead = await sql.fetchval(
        "select count(*) from turns where tenant_id = $1"
        " and finished_at < (select finished_at from turns where id = $2)",
        flooding.id,
        last["turn_id"],
    )
    assert ahead < FLOOD / 2
