"""What the inbox adds to a conversation is exported, erased and forgotten with the rest."""

import pytest

from tests.conversations.desk import do, read, sessions
from tests.product import ok


@pytest.fixture(scope="module")
async def tether(stack):
    async with stack.run(retention_days=300) as product:
        yield product


@pytest.fixture
def worked(tenant):
    async def worked(word):
        body = {"customer_id": "7", "name": f"{word}name"}
        token = ok(await tenant.post("/v1/customer-tokens", json=body))["token"]
        await tenant.chat("Hello", "s", headers={"X-Tether-Customer-Token": token})
        await do(tenant.customer(), "email", email=f"{word}@mail.example")
        await do(tenant.customer(), "rating", score=2, comment=f"{word}comment")
        await do(tenant.staff("ana"), "handoff")
        await do(tenant.staff("ana"), "notes", text=f"{word}noted")
        await do(tenant.staff("ana"), "messages", text=f"{word}said")
        assert await sessions(tenant, search=f"{word}noted {word}said") == ["s"]

    return worked


async def test_it_is_exported_without_naming_staff_and_then_erased(tenant, worked, holding, sql):
    await worked("skillet")

    response = await tenant.get("/v1/customers/7/export")

    [exported] = ok(response)["conversations"]
    assert (exported["owner_name"], exported["email"]) == ("skilletname", "skillet@mail.example")
    assert exported["rating"] == {"score": 2, "comment": "skilletcomment"}
    assert [note["text"] for note in exported["private_notes"]] == ["skilletnoted"]
    assert '"ana"' not in response.text
    assert await holding("skillet") >= {"conversations", "private_notes", "term_postings"}

    ok(await tenant.delete("/v1/customers/7"))

    assert await holding("skillet") == set()
    assert await sql.fetch("select from reply_mail where tenant_id = $1", tenant.id) == []


async def test_what_is_old_goes_from_a_conversation_that_goes_on(
    tether, tenant, worked, holding, sql
):
    await worked("grater")
    clocks = {"messages": "created_at", "private_notes": "created_at", "conversations": "rated_at"}
    for table, clock in clocks.items():
        query = f"update {table} set {clock} = now() - interval '301 days' where tenant_id = $1"
        await sql.execute(query, tenant.id)
    await do(tenant.staff(), "messages", text="Recent")

    await tether.reconcile()

    for word in ("graternot", "gratersaid", "gratercomment"):
        assert await holding(word) == set(), word
    assert await sessions(tenant, search="recent") == ["s"]
    assert (await read(tenant))["rating"] == {"score": 2, "comment": None}
