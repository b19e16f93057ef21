import pytest

from tests.product import Held, eventually, ok
from tether.privacy.retention import BATCH

CLOCKS = dict.fromkeys(("messages", "turns", "actions", "events"), "created_at") | {
    "preferences": "updated_at"
}


@pytest.fixture(scope="module")
async def tether(stack):
    async with stack.run(retention_days=300) as product:
        yield product


@pytest.fixture
def age(sql, shop):
    async def age(days):
        for table, clock in CLOCKS.items():
            query = f"update {table} set {clock} = {clock} - make_interval(days => $2)"
            await sql.execute(f"{query} where tenant_id = $1", shop.id, days)

    return age


async def test_what_is_old_goes_even_from_a_conversation_that_goes_on(
    tether, shop, refund, holding, age
):
    await refund(shop.customer("gone"), "Thylacine")
    await refund(shop.visitor(), "Toolache")
    await refund(shop.customer("regular"), "Echidna", "s")
    await age(2)
    await shop.customer("regular").chat("Where is my order?", "s")
    await age(299)
    usage = ok(await shop.get("/v1/usage"))

    await tether.reconcile()

    assert await holding("Thylacine") == await holding("Toolache") == set()
    assert await holding("Echidna") == {"preferences"}
    [kept] = ok(await shop.get("/v1/conversations"))["conversations"]
    messages = ok(await shop.get(f"/v1/conversations/{kept['id']}"))["messages"]
    assert [message["number"] for message in messages] == [3, 4]
    assert ok(await shop.get("/v1/usage")) == usage
    assert (await shop.customer("regular").chat("And my other order?", "s"))["text"]


async def test_a_confirmed_write_finishes_first(tether, shop, host, refund, age):
    host.on("/refund_order", write := Held({"refunded": True}))
    [action] = (await refund(shop.customer(), "Bettong"))["actions"]
    ok(await shop.customer().post(f"/v1/actions/{action['id']}/confirm"))
    await write.reached.wait()
    await age(301)

    await tether.reconcile()
    write.release()

    assert (await shop.settled(action))["status"] == "succeeded"


async def test_a_backlog_goes_batch_by_batch(tether, shop, sql, holding):
    await sql.execute(
        """
        with made as (
            insert into conversations
                (id, tenant_id, session_id, owner_kind, owner_id, last_number, reply_language)
            select gen_random_uuid(), $1, n::text, 'customer', 'Diprotodon', 10, 'en'
            from generate_series(1, $2) n returning id
        )
        insert into messages
            (id, tenant_id, conversation_id, number, position, role, text, blocks, created_at)
        select gen_random_uuid(), $1, id, n, n, 'user', 'Diprotodon', '[]',
            now() - interval '400 days' + row_number() over (order by id) * interval '1 second'
        from made, generate_series(1, 10) n
        """,
        shop.id,
        BATCH // 10 + 5,
    )

    async def is_cleared():
        await tether.reconcile()
        return not await holding("Diprotodon")

    await eventually(is_cleared)
