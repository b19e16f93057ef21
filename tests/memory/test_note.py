"""A conversation's note outlives its last ten messages, and nothing else."""

from tests.peers.provider import call, say
from tests.product import ok
from tether.memory import note


async def test_an_early_id_and_lookup_are_still_known(shop, provider, host):
    host.on("/get_order", {"secret": "never-noted"})
    provider.script(call(("get_order", {"order_id": "A-77120"})), say("It has shipped."))
    customer = shop.customer()
    await customer.chat("I am nino_4471, nino@mail.example. Where is my order?", "s")

    for _ in range(7):
        await customer.chat("And when will the order come?", "s")

    last = provider.requests[-1]
    assert "nino_4471" not in str(last.messages)
    for known in ("nino_4471", "nino@mail.example", 'get_order {"order_id":"A-77120"}'):
        assert known in last.instructions
    assert "never-noted" not in last.text
    await shop.customer("8").chat("Where is my order?", "other")
    assert "nino_4471" not in provider.requests[-1].text
    [exported] = ok(await shop.get("/v1/customers/7/export"))["conversations"]
    assert "nino_4471" in [entry["text"] for entry in exported["note"]]


async def test_old_entries_expire_with_their_messages(start, provider, sql):
    product = await start(retention_days=30)
    tenant = await product.tenant()
    await tenant.register(tenant.tool())
    await tenant.customer().chat("Where is order 55501?", "s")
    await sql.execute(
        "with said as (update messages set created_at = '2020-01-01' where tenant_id = $1)"
        " update conversations set note = jsonb_set(note, '{0,at}', '\"2020-01-01T00:00:00Z\"')"
        " where tenant_id = $1",
        tenant.id,
    )

    await tenant.customer().chat("Where is order 55502?", "s")
    await product.reconcile()

    assert "55501" not in provider.requests[-1].text
    [exported] = ok(await tenant.get("/v1/customers/7/export"))["conversations"]
    assert [entry["text"] for entry in exported["note"]] == ["55502"]


def test_a_long_conversation_keeps_its_first_ids_and_its_latest_lookups():
    entries = []
    for number in range(1000, 1200):
        entries = note.extended(entries, f"order {number}", [("get_order", {"id": number})])

    texts = [entry.text for entry in entries]
    assert len(texts) == 60
    assert {"1000", "1199", 'get_order {"id":1199}'} <= set(texts)
