import pytest

from tests.conversations.desk import PERSON, close_for_today, do
from tests.knowledge.shelf import add
from tests.peers.provider import say
from tests.product import ok, refusal

QUESTION = "Where is my order 1042?"
UNRELATED = "Who won the world cup?"


async def worth(client):
    return ok(await client.get("/v1/insights/worth"))


async def to_mend(client):
    questions = ok(await client.get("/v1/insights/unanswered"))["questions"]
    return [(each["prompt"], each["reason"], each["count"]) for each in questions]


@pytest.fixture
def an_hour_passes(sql):
    query = "update conversations set updated_at = now() - interval '61 min' where tenant_id = $1"
    return lambda tenant: sql.execute(query, tenant.id)


async def test_each_conversation_counts_by_how_it_ended(shop, sql, an_hour_passes):
    assert (await worth(shop))["resolution_rate"] is None
    customer = shop.customer()
    said = {"liked": QUESTION, "quiet": QUESTION, "disliked": QUESTION, "refused": UNRELATED}
    for session, prompt in (said | {"staffed": PERSON, "greeted": "Hello"}).items():
        await customer.chat(prompt, session)
    await customer.chat("Thank you", "quiet")
    await customer.chat(QUESTION, evaluation=True)
    await shop.staff().chat(QUESTION)
    await do(customer, "rating", "liked", score=5)
    await do(customer, "rating", "disliked", score=1)
    await sql.execute(
        "update conversations set first_due_at = first_due_at - interval '10 min'"
        " where tenant_id = $1",
        shop.id,
    )
    await do(shop.staff(), "messages", "staffed", text="Hello")
    await do(shop.staff(), "resolve", "staffed")
    await an_hour_passes(shop)
    await customer.chat(QUESTION, "fresh")

    measured = await worth(shop)

    endings = {"confirmed": 1, "assumed": 1, "with_staff": 1, "unresolved": 2, "in_progress": 1}
    assert measured["conversations"] == endings
    assert (measured["resolution_rate"], measured["satisfaction"]) == (0.4, 0.5)
    assert measured["ratings"] == {"1": 1, "2": 0, "3": 0, "4": 0, "5": 1}
    assert 600 <= measured["first_reply_seconds"] < 780
    spent = ok(await shop.get("/v1/usage"))["spend_usd"]
    assert measured["cost_per_resolution_usd"] == pytest.approx(spent / 2)
    ok(await shop.post("/v1/staff", json={"email": "ana@shop.example", "role": "agent"}))
    assert (await worth(shop.staff("ana@shop.example")))["cost_per_resolution_usd"] is None


async def test_hours_in_which_nobody_is_in_do_not_count_against_staff(shop):
    await close_for_today(shop)
    await shop.customer().chat(PERSON, "s")
    await do(shop.staff(), "messages", text="I came in early")

    assert (await worth(shop))["first_reply_seconds"] == 0


async def test_finding_nothing_is_neither_handled_nor_resolved(modelless, host, an_hour_passes):
    tenant = await modelless.tenant()
    await tenant.register(tenant.tool(direct=["statsu"]))
    host.on("/get_order", {"status": "shipped"})

    assert "found nothing" in (await tenant.customer().chat(QUESTION))["text"]
    await an_hour_passes(tenant)

    assert ok(await tenant.get("/v1/insights/turns"))["found_nothing"] == 1
    assert (await worth(tenant))["resolution_rate"] == 0
    assert await to_mend(tenant) == [(QUESTION, "found_nothing", 1)]


async def test_a_burst_is_listed_whole(start, provider):
    tenant = await (await start(burst_seconds=2, model_base_url=None)).tenant()
    burst = ["Do you have parking", "for bicycles?"]
    accepted = [await tenant.customer().send_async(text, "s") for text in burst]
    await tenant.customer().answer(accepted[-1])

    assert [prompt for prompt, *_ in await to_mend(tenant)] == ["\n".join(burst)]


async def test_a_question_leaves_the_list_however_it_is_mended(shop, provider):
    ok(await shop.put("/v1/domain-pack", json={"prompts": {"scope": "strict"}}))
    taught, written, marked = "Is there parking?", "Do you sell teapots?", UNRELATED
    turn_ids = [(await shop.chat(each))["turn_id"] for each in (marked, marked, taught, written)]
    assert len(await to_mend(shop)) == 3

    pack = {"lexicon": {"orders": ["parking"]}, "prompts": {"scope": "strict"}}
    ok(await shop.put("/v1/domain-pack", json=pack))
    await add(shop, written, "No.")
    ok(await shop.post(f"/v1/turns/{turn_ids[1]}/mend", json={}))
    assert await to_mend(shop) == []

    await shop.chat(marked)
    assert await to_mend(shop) == [(marked, "out_of_scope", 1)]


async def test_a_badly_rated_or_flagged_answer_becomes_an_instruction_once(shop, provider):
    ok(await shop.put("/v1/instructions", json={"text": "Be brief."}))
    disliked = await shop.customer().chat(QUESTION, "s")
    await shop.customer().chat("Thank you", "s")
    await do(shop.customer(), "rating", score=2, comment="No date")
    provider.respond = lambda request: say("Your parcel is ZX99120.")
    await shop.customer().chat("Where is my order 7?")
    assert await to_mend(shop) == [
        ("Where is my order 7?", "flagged", 1),
        (QUESTION, "badly_rated", 1),
    ]

    path = f"/v1/turns/{disliked['turn_id']}/mend"
    for _ in range(2):
        ok(await shop.post(path, json={"instruction": "Give the date."}))

    assert ok(await shop.get("/v1/instructions"))["text"] == "Be brief.\n\nGive the date."
    assert len(await to_mend(shop)) == 1
    ok(await shop.put("/v1/instructions", json={"text": "x" * 32_000}))
    assert refusal(await shop.post(path, json={"instruction": "No"})) == (409, "instructions_full")
